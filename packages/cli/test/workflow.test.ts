import { attempts, call } from "@covey/testing";
import { expect, test } from "vitest";
import { script } from "../../workflows/test/harness.js";
import { read, until, workspace } from "./harness.js";

const MODEL = ["--model", "anthropic/claude-sonnet-4-5"];

test("workflow run shows phases, survives kill -9, and says what it reused", async () => {
  const body = `phase("Find"); log("looking at " + args.name); return [await agent("[[a]]"), await agent("[[b]]")];`;
  const ws = workspace({ ".covey/workflows/w.js": script(body).replaceAll("\n", "\r\n") });
  const model = await ws.model({ b: [read("README.md"), attempts({ hang: true }, "B")] });
  const id = "11111111-1111-4111-8111-111111111111";
  const first = ws.start(["workflow", "run", "w", "--args", '{"name": "x"}', "--session-id", id, ...MODEL]);
  await until(() => model.of("b").length === 2, "the second child");
  first.child.kill("SIGKILL");
  expect((await first.done).stderr).toContain("w: phase Find\nw: looking at x\n");

  const { code, stdout, stderr } = await ws.covey("workflow", "run", "w", "--resume", id, "--json");
  expect([code, JSON.parse(stdout)]).toMatchObject([
    0,
    { session_id: id, status: "completed", result: ["a done", "B"], ran: 1, reused: 1 },
  ]);
  expect(stderr).toMatch(/Agents: 1 ran · 1 reused, saving .* tokens and \$/);
  expect(model.requests).toHaveLength(4);
  expect((await ws.covey("workflow", "list")).stdout).toMatch(/^w +project +For a test\n(.*\n)*review +built-in/m);
});

test("/name works under -p, which shows its phases, and the root answers from its result", async () => {
  const body = `phase("Find"); return "GOT " + args + " " + (await agent("[[a]]"));`;
  const ws = workspace({ ".claude/workflows/w.js": script(body) });
  const root = ({ heard }: { heard: string }) => /GOT .*/.exec(heard)?.[0] ?? "It is running.";
  const { json, stderr, requests } = await ws.run({ unmarked: root }, { prompt: "/w the api", args: ["--verbose"] });
  expect(json.result).toBe("GOT the api a done");
  expect(stderr).toContain("w: phase Find");
  expect(requests.at(-1)?.heard).toMatch(/total_tokens: [1-9]/);
});

test("bad input is a plain error", async () => {
  const ws = workspace({ "w.js": script("\nlet x = ;") });
  await ws.model({});
  const exits = [
    await ws.covey("workflow", "run", "none", ...MODEL),
    await ws.covey("workflow", "run", "w.js", "--args", "{a: 1}", ...MODEL),
    await ws.covey("workflow", "run", "w.js", "--json", ...MODEL),
  ];
  expect(exits).toMatchObject([
    { code: 2, stderr: expect.stringContaining('There is no workflow "none". These are saved: review, best-of.') },
    { code: 2, stderr: expect.stringContaining("--args must be JSON") },
    { code: 1, stdout: expect.stringMatching(/"status":"failed".*w\.js:3: SyntaxError/) },
  ]);
});

test("--json prints a result even if the run never began", async () => {
  const ws = workspace({ "w.js": script("return 1;"), ".covey/settings.json": "{" });
  const { code, stdout } = await ws.covey("workflow", "run", "w.js", "--json", ...MODEL);
  const failed = { session_id: null, status: "failed", error: expect.stringContaining("settings.json") };
  expect([code, JSON.parse(stdout)]).toMatchObject([1, failed]);
});

test("--allowedTools is advised only for a call that an allow rule would let run", async () => {
  const ws = workspace({ "w.js": script(`return agent("[[a]]");`) });
  await ws.model({ a: [call("Write", { file_path: "x", content: "x" })] });
  const runs = [
    ["workflow", "run", "w.js"],
    ["-p", "[[a]]"],
    ["batch", "--each", "w.js", "--prompt", "[[a]] {item}"],
  ];
  for (const run of runs) {
    const { stderr } = await ws.covey(...run, ...MODEL, "--disallowedTools", "Edit(x)");
    expect(stderr).toContain("Edit(x)");
    expect(stderr).not.toContain("--allowedTools");
  }
  expect((await ws.covey(...runs[0], ...MODEL)).stderr).toContain("Denied: 1 call of Write. See --allowedTools");
});

test("batch --changed pays only for the items whose files changed", async () => {
  const ws = workspace({ "src/a": "a\n", "src/b": "b\n", "items.txt": "a\nb\n" });
  const model = await ws.model({ "*": [({ agent }) => read(`src/${agent}`)] });
  const batch = ["batch", "--items", "items.txt", "--prompt", "[[{item}]]", "--changed", ...MODEL];
  await ws.covey(...batch);
  ws.write("src/b", "other\n");
  const { stdout, stderr } = await ws.covey(...batch);
  const rows = stdout
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  expect(rows.filter(({ reused }) => reused)).toMatchObject([{ item: "a", result: "a done", cost_usd: 0 }]);
  expect(stderr).toMatch(/1 reused, .* saved .* tokens and \$/);
  await ws.covey(...batch);
  expect([model.of("a").length, model.of("b").length]).toEqual([2, 4]);
});
