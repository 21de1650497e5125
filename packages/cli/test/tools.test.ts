import { bash, call, delegate, together } from "@covey/testing";
import { expect, test } from "vitest";
import { BYPASS, daemon, read, running, uniqueSleep, until, workspace } from "./harness.js";

const edit = (old_string: string, new_string: string) =>
  call("Edit", { file_path: "src/a.ts", old_string, new_string });
const texts = (results: readonly { text: string }[]) => results.map(({ text }) => text);

test("a child finds, reads, edits and checks a file", async () => {
  const ws = workspace({ "src/a.ts": "const a = 41;\r\n" });
  const todos = [{ content: "Fix a", activeForm: "Fixing a", status: "in_progress" }];
  const run = await ws.run(
    {
      root: [delegate("a"), "done"],
      a: [
        together(call("Glob", { pattern: "*.ts" }), call("Grep", { pattern: "41" }), call("TodoWrite", { todos })),
        together(read("src/a.ts"), edit("41", "42"), edit("42", "43"), bash("cd src"), bash("cat a.ts")),
        "fixed",
      ],
    },
    BYPASS,
  );
  expect(texts(run.resultsOf("a", 0))).toEqual(["src/a.ts", "src/a.ts", expect.stringMatching(/0 of 1 done.*Fix a/)]);
  expect(texts(run.resultsOf("a", 1)).at(-1)).toBe("const a = 43;");
  expect(ws.read("src/a.ts")).toBe("const a = 43;\r\n");
});

test.each(["SIGKILL", "SIGINT", "SIGTERM"] as const)("no process outlives a Covey that gets %s", async (signal) => {
  const ws = workspace();
  const sleeps = [uniqueSleep(600), uniqueSleep(600), uniqueSleep(600)] as const;
  await ws.model({
    root: [call("Bash", { command: sleeps[0], run_in_background: true }), delegate("a")],
    a: [bash(daemon(sleeps[1])), bash(`nohup ${sleeps[2]}`)],
  });
  const { child, done } = ws.start(ws.headless(BYPASS));
  await until(() => sleeps.every(running), "the commands to start");
  child.kill(signal);
  await done;
  await until(() => !sleeps.some(running), "the commands to end");
  expect(sleeps.filter(running)).toEqual([]);
});
