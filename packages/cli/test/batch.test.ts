import { rmSync } from "node:fs";
import { call, type ScriptedRequest } from "@covey/testing";
import { expect, test } from "vitest";
import { profile, until, workspace } from "./harness.js";

const TASK = ["--prompt", "[[item]] do <{item}>", "--model", "anthropic/claude-sonnet-4-5"];
const FROM_FILE = ["batch", "--items", "items.txt", ...TASK];
const numbers = (length: number): string[] => Array.from({ length }, (_, index) => `n${index}`);
const itemOf = ({ heard }: ScriptedRequest): string => /do <(.*)>/.exec(heard)?.[1] ?? "";
const rowsOf = (stdout: string): Record<string, unknown>[] =>
  stdout.split("\n").flatMap((line) => (line ? JSON.parse(line) : []));

test("runs a child for each match, and a finished batch only prints again unless it is --fresh", async () => {
  const ws = workspace({ "src/a b.ts": "", "src/[id].ts": "", "src/a.test.ts": "", "node_modules/x/i.ts": "" });
  const model = await ws.model({ item: (request) => `saw ${itemOf(request)}` });
  const args = ["batch", "--each", "**/*.ts", "!**/*.test.ts", ...TASK];
  const first = await ws.covey(...args);
  expect(
    rowsOf(first.stdout)
      .map(({ item, status, result }) => [item, status, result])
      .sort(),
  ).toEqual([
    ["src/[id].ts", "completed", "saw src/[id].ts"],
    ["src/a b.ts", "completed", "saw src/a b.ts"],
  ]);
  expect(first).toMatchObject({ code: 0, stderr: expect.stringMatching(/2\/2 · \$0\.\d+/) });

  const again = await ws.covey(...args);
  expect([again.code, model.requests.length, rowsOf(again.stdout).map((row) => row.earlier)]).toEqual([
    0,
    2,
    [true, true],
  ]);
  ws.write("src/new.ts", "");
  await ws.covey(...args);
  expect(model.requests).toHaveLength(3);
  await ws.covey(...args, "--fresh");
  await ws.covey(...args);
  expect(model.requests).toHaveLength(6);
});

test.each([
  ["SIGKILL", 1000],
  ["SIGINT", 100],
] as const)("after %s half-way through %i items, each is done once", async (signal, length) => {
  const items = numbers(length);
  const ws = workspace({ "items.txt": items.join("\n") });
  const answered: string[] = [];
  let limit = length / 2;
  const model = await ws.model({
    item: (request) => (answered.length < limit ? String(answered.push(itemOf(request))) : { hang: true }),
  });
  const first = ws.start(FROM_FILE);
  await until(() => model.requests.length === limit + 32, "a full window");
  expect((await ws.covey(...FROM_FILE)).stderr).toContain("already running");
  first.child.kill(signal);
  expect((await first.done).code).toBe(signal === "SIGINT" ? 130 : null);

  limit = Number.POSITIVE_INFINITY;
  const second = await ws.covey(...FROM_FILE);
  expect(second.code, second.stderr).toBe(0);
  expect(answered.sort()).toEqual(items.sort());
  expect(
    rowsOf(second.stdout)
      .map(({ item }) => item)
      .sort(),
  ).toEqual(items);
});

test("a child that was at work finishes, even if its file no longer matches", async () => {
  const ws = workspace({ "a.js": "", "b.js": "" });
  const write = { ...call("Write", { file_path: "a.ts", content: "" }), delayMs: 500 };
  const model = await ws.model({
    item: [(request) => (request.attempt < 2 ? { hang: true } : itemOf(request) === "a.js" ? write : "ok")],
  });
  const args = ["batch", "--each", "*.js", ...TASK, "--permission-mode", "acceptEdits"];
  const first = ws.start(args);
  await until(() => model.requests.length === 2, "both children");
  first.child.kill("SIGKILL");
  await first.done;
  rmSync(ws.path("a.js"));
  expect([(await ws.covey(...args)).code, ws.has("a.ts")]).toEqual([0, true]);
});

test("failures are summed up, and they alone are tried again", async () => {
  const ws = workspace({ "items.txt": "good\nbad\ngood\n" });
  let isMended = false;
  const model = await ws.model({
    item: (request) => (itemOf(request) === "bad" && !isMended ? { status: 400, message: "NOPE" } : "ok"),
  });
  expect(await ws.covey(...FROM_FILE)).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/1 item did not complete:\n {2}bad: .*NOPE/),
  });
  expect((await ws.covey(...FROM_FILE)).code).toBe(1);
  isMended = true;
  expect((await ws.covey(...FROM_FILE)).code).toBe(0);
  expect(model.requests.map(itemOf).sort()).toEqual(["bad", "bad", "bad", "good", "good"]);
});

test("a wrong key or a spent budget starts no more items", async () => {
  const ws = workspace({ "items.txt": numbers(300).join("\n") });
  const model = await ws.model({ item: { status: 401 } });
  expect(await ws.covey(...FROM_FILE)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("No more were started"),
  });
  expect(model.requests.length).toBeLessThan(100);

  await ws.model({ item: "ok" });
  const short = await ws.covey(...FROM_FILE, "--max-budget-usd", "0.05");
  const costs = rowsOf(short.stdout).map(({ cost_usd }) => Number(cost_usd));
  expect([short.code, costs.length < 300, costs.reduce((a, b) => a + b) <= 0.05]).toEqual([1, true, true]);
  expect((await ws.covey(...FROM_FILE, "--max-budget-usd", "50")).code).toBe(0);
});

test("takes JSON Lines on standard input, a profile, a schema and worktrees", async () => {
  const schema = { type: "object", properties: { ok: { type: "boolean" } }, required: ["ok"] };
  const ws = workspace({ "schema.json": schema, ".covey/agents/fixer.md": profile("fixer") });
  const model = await ws.model({
    item: [call("Write", { file_path: "fix.txt", content: "x" }), call("submit_result", { ok: true })],
  });
  const flags = ["--agent", "fixer", "--schema", "schema.json", "--worktree", "--permission-mode", "acceptEdits"];
  const args = ["batch", "--items", "-", ...TASK, "--prompt", "[[item]] do <{item.bug.id}>", ...flags];
  const { stdout, stderr } = await ws.start(args, { stdin: '{"bug": {"id": 7}}\n' }).done;
  expect(rowsOf(stdout), stderr).toMatchObject([
    { item: { bug: { id: 7 } }, result: { ok: true }, worktree_branch: expect.stringMatching(/^covey\//) },
  ]);
  expect([model.requests.map(itemOf), model.requests[0]?.system]).toEqual([
    ["7", "7"],
    expect.stringContaining("You are fixer."),
  ]);
  expect(ws.has("fix.txt")).toBe(false);
});

test("bad input is a plain error before any model call, and stores no session", async () => {
  const ws = workspace({ "items.txt": "a\nb\n" });
  rmSync(ws.path(".git"), { recursive: true });
  const model = await ws.model({});
  const cases: [args: string[], code: number, message: string][] = [
    [["batch", ...TASK], 2, "--each GLOB or --items FILE"],
    [["batch", "--each", "*.nothing", ...TASK], 1, "matches *.nothing"],
    [["batch", "--each", "items.txt", "!*.txt", ...TASK], 1, "Nothing is left"],
    [[...FROM_FILE, "--prompt", "the same for all"], 2, "no {item}"],
    [[...FROM_FILE, "--prompt", "{item.name}"], 1, "no such column. Its line 1 has: a"],
    [[...FROM_FILE, "--schema", '{"type": "thing"}'], 1, "not valid JSON Schema"],
    [[...FROM_FILE, "--schema", "missing.json"], 1, "no schema file"],
    [[...FROM_FILE, "--agent", "nobody"], 1, "nobody"],
    [[...FROM_FILE, "--worktree"], 1, "not in a git repository"],
  ];
  for (const [args, code, message] of cases)
    expect(await ws.covey(...args)).toMatchObject({ code, stdout: "", stderr: expect.stringContaining(message) });
  expect([model.requests, (await ws.covey("sessions", "list")).stdout]).toEqual([[], "No sessions are stored yet.\n"]);
});

test("an item that was refused calls runs again when more is permitted, and only then", async () => {
  const ws = workspace({ "items.txt": "writer\nreader" });
  const write = call("Write", { file_path: "out.txt", content: "x\n" });
  const model = await ws.model({
    item: (request) => (request.step === 0 && itemOf(request) === "writer" ? write : "done"),
  });
  const run = async (...flags: string[]) => {
    const { stdout, stderr } = await ws.covey(...FROM_FILE, ...flags);
    const row = rowsOf(stdout).find(({ item }) => item === "writer");
    return [row?.receipt, /denied in 1 item/.test(stderr), model.requests.length];
  };
  const refused = [{ files: [], check: null, denied: 1 }, true, 3];
  const done = [
    { files: [{ path: "out.txt", status: "added", added: 1, removed: 0 }], check: null, denied: 0 },
    false,
    5,
  ];
  expect(await run()).toEqual(refused);
  expect(await run("--disallowedTools", "WebFetch")).toEqual(refused);
  expect(await run("--allowedTools", "Write")).toEqual(done);
  expect(await run()).toEqual(done);
});

test("--check and --writes take each item as text, whatever quotes are around it", async () => {
  const items = ["plain", 'it\'s $(touch hacked) "x" `id`', "{a,b}*"];
  const ws = workspace({ "items.txt": items.join("\n") });
  const write = (file_path: string) => ({ name: "Write", input: { file_path, content: "x" } });
  await ws.model({
    item: (request) => (request.step === 0 ? { calls: [write(`${itemOf(request)}.txt`), write("a.txt")] } : "done"),
  });
  const check = `test -f {item}.txt && test -f "./{item}.txt" && test -f './{item}.txt'`;
  const exit = await ws.covey(
    ...FROM_FILE,
    "--check",
    check,
    "--writes",
    "{item}.txt",
    "--permission-mode",
    "bypassPermissions",
  );
  expect(rowsOf(exit.stdout)).toMatchObject(
    items.map(() => ({ status: "completed", receipt: { check: { passed: true }, denied: 1 } })),
  );
  expect([exit.code, ws.has("hacked"), ws.has("a.txt")]).toEqual([0, false, false]);
});
