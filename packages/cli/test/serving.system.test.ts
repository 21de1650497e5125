import { execFile } from "node:child_process";
import { join } from "node:path";
import { runFiles } from "@covey/internal/run-files";
import { bash, call, delegate } from "@covey/testing";
import { expect, test } from "vitest";
import { faultsOf } from "../../acp/test/editor.js";
import { COVEY, until, workspace } from "./harness.js";

const ID = "0b5e7a3c-1111-4222-8333-444455556666";
const LATER = "1b5e7a3c-1111-4222-8333-444455556666";
const MODEL = ["--model", "anthropic/claude-sonnet-4-5"];

test("a sandboxed command reaches no session's socket, even one made later in a folder that it may write", async () => {
  const ws = workspace();
  const home = join(ws.root, "shown", "covey");
  ws.env.COVEY_HOME = home;
  ws.write("../shown/covey/settings.json", { sandbox: { writable: [join(ws.root, "shown")] } });
  ws.write(
    "knock.cjs",
    `for (const path of process.argv.slice(2))
    net = require("net").connect(path).on("connect", function () { console.log("REACH" + "ED"); this.destroy(); }).on("error", () => console.log("SH" + "UT"));`,
  );
  const knock = `node knock.cjs ${[ID, LATER].map((id) => runFiles(home, id).socket).join(" ")}`;
  const inside = bash("touch begun; until [ -e go ]; do sleep 0.05; done; sh knock.sh");
  ws.write("knock.sh", knock);
  const model = await ws.model({
    root: [inside, bash("sh knock.sh"), "ok"],
    other: [{ hang: true }],
    free: [bash("sh knock.sh"), "ok"],
  });
  const run = ws.start(ws.headless({ args: ["--permission-mode", "auto", "--session-id", ID] }));
  await until(() => ws.has("begun"), "the command");
  await ws.covey("-p", "[[other]] wait", ...MODEL, "--session-id", LATER, "--detach");
  ws.stopAtEnd(LATER);
  await ws.covey("-p", "[[free]] try", ...MODEL, "--permission-mode", "bypassPermissions");
  ws.write("go", "");

  expect((await run.done).code).toBe(0);
  expect(model.of("free")[1]?.latest).toContain("REACHED\nREACHED");
  for (const step of [1, 2]) expect(model.of("root")[step]?.latest).toContain("SHUT\nSHUT");
});

test("acpx prompts, approves, denies, and reloads the session in a new process", async () => {
  const ws = workspace();
  const write = (file_path: string) => call("Write", { file_path, content: "x" });
  const model = await ws.model({
    first: [delegate("a"), "FIRST_ANSWER"],
    a: [write("allowed")],
    second: [write("denied"), "SECOND_ANSWER"],
  });
  const agent = [process.execPath, COVEY, "acp", ...MODEL].join(" ");
  const acpx = (...args: string[]) =>
    new Promise<{ error: Error | null; messages: Record<string, never>[] }>((resolve) =>
      execFile(
        "acpx",
        ["--cwd", ws.cwd, "--agent", agent, "--format", "json", "--ttl", "1", ...args],
        { env: ws.env },
        (error, stdout) =>
          resolve({
            error,
            messages: stdout
              .split("\n")
              .filter(Boolean)
              .map((line) => JSON.parse(line)),
          }),
      ).stdin?.end(),
    );
  const sessions = async () => JSON.parse((await ws.covey("sessions", "list", "--json")).stdout).sessions;
  const gone = () =>
    until(async () => !(await sessions()).some(({ live }: { live: boolean }) => live), "its process to end");

  expect((await acpx("sessions", "new")).error).toBeNull();
  const first = await acpx("--approve-all", "prompt", "[[first]] go");
  await gone();
  const second = await acpx("--deny-all", "prompt", "[[second]] go");
  await gone();

  expect([first.error, ws.has("allowed"), ws.has("denied"), (await sessions()).length]).toEqual([null, true, false, 1]);
  expect(JSON.stringify(second.messages)).toMatch(/session\/(load|resume).*session\/request_permission.*end_turn/s);
  expect(JSON.stringify(model.of("second")[0]?.body)).toContain("FIRST_ANSWER");
  const sent = [...first.messages, ...second.messages].filter(({ method }) => method);
  expect(sent.flatMap(({ method, params }) => faultsOf(method, false, params))).toEqual([]);
});
