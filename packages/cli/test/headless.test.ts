import { randomUUID } from "node:crypto";
import { renameSync } from "node:fs";
import { createServer } from "node:net";
import { bash, call, delegate } from "@covey/testing";
import { describe, expect, test } from "vitest";
import { BYPASS, running, uniqueSleep, until, workspace } from "./harness.js";

const read = call("Read", { file_path: "README.md" });
const STACK = /\n\s+at .*:\d+/;

test("text goes to standard output alone, with control characters made visible", async () => {
  const ws = workspace();
  await ws.model({ root: "red \x1b[31m\x07" });
  expect(await ws.covey("-p", "[[root]] go")).toMatchObject({ code: 0, stdout: "red ␛[31m␇\n", stderr: "" });
});

test("the task comes from the argument, standard input, or both", async () => {
  const ws = workspace();
  const model = await ws.model({});
  await ws.start(["-p"], { stdin: "\uFEFF[[one]] piped\r\n" }).done;
  await ws.start(["-p", "[[two]] review"], { stdin: "a diff" }).done;
  expect([model.heardBy("one"), model.heardBy("two")]).toEqual(["[[one]] piped", "[[two]] review\n\na diff"]);
});

test("the task can name a file with @, and what is piped beside it cannot", async () => {
  const ws = workspace({ "a.txt": "NAMED", "b.txt": "CANARY" });
  const model = await ws.model({});
  await ws.start(["-p", "[[root]] see @a.txt"], { stdin: "log: @b.txt" }).done;
  expect(["NAMED", "log: @b.txt", "CANARY"].map((text) => model.heardBy("root").includes(text))).toEqual([
    true,
    true,
    false,
  ]);
});

test("a task may begin with a dash", async () => {
  const ws = workspace();
  const model = await ws.model({});
  const task = "---\ntitle: x\n---\n- [[root]] a=b";
  expect((await ws.covey("-p", task, "--max-turns=2")).code).toBe(0);
  expect(model.heardBy("root")).toBe(task);
});

test("the person hears of a subagent model that cannot be resolved", async () => {
  const run = await workspace().run({ root: [delegate("a"), "ok"] }, { args: ["--subagent-model", "nonesuch"] });
  expect(run.stderr).toMatch(/^warning: .*"nonesuch"/);
  expect(run.resultsOf("root")[0]).toMatchObject({ isError: true, text: expect.stringContaining("nonesuch") });
});

test("standard input that is left open does not hang the run", async () => {
  const ws = workspace();
  await ws.model({});
  const { stdout, stderr } = await ws.start(["-p", "[[root]] go"], { stdin: null }).done;
  expect([stdout, stderr]).toEqual(["root done\n", expect.stringContaining("nothing came on standard input")]);
});

test.each([
  [["-p", "x", "--nonsense"], "--nonsense"],
  [["-p"], "Give a task"],
  [["-p", "x", "--max-turns", "0"], "--max-turns"],
  [["-p", "x", "--max-budget-usd", "lots"], "--max-budget-usd"],
  [["-p", "x", "--output-format", "xml"], "stream-json"],
  [["-p", "x", "--session-id", "../up"], "UUID"],
  [["-p", "x", "--resume", "a", "--continue"], "--continue"],
  [["--trust", "agents"], "command first"],
  [["hello"], "-p"],
])("%j is wrong usage", async (args, message) => {
  expect(await workspace().covey(...args)).toMatchObject({
    code: 2,
    stdout: "",
    stderr: expect.stringContaining(message),
  });
});

describe("a run that cannot work says why, without a stack", () => {
  const expectFailure = ({ code, stderr }, pattern) => {
    expect([code, stderr]).toEqual([1, expect.stringMatching(pattern)]);
    expect(stderr).not.toMatch(STACK);
  };

  test("no key", async () => {
    const ws = workspace();
    expectFailure(await ws.covey("-p", "x"), /ANTHROPIC_API_KEY.*demo/s);
    expectFailure(await ws.covey("-p", "x", "--model", "openai/gpt-5"), /OPENAI_API_KEY/);
    expect((await ws.covey("sessions", "list", "--json")).stdout).not.toContain('"id"');
  });

  test("an endpoint where nothing listens", async () => {
    const server = createServer();
    await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
    const { port } = server.address();
    await new Promise((resolve) => server.close(resolve));
    const env = { ANTHROPIC_API_KEY: "some-test-key", ANTHROPIC_BASE_URL: `http://127.0.0.1:${port}` };
    expectFailure(await workspace().start(["-p", "x"], { env }).done, new RegExp(`${port}.*3 attempts`));
  });

  test("a home that is not a folder", async () => {
    const ws = workspace({ "~/file": "" });
    await ws.model({});
    expectFailure(await ws.start(["-p", "x"], { env: { COVEY_HOME: ws.path("~/file") } }).done, /home\/file/);
  });

  test("as JSON too", async () => {
    const { stdout } = await workspace().covey("-p", "x", "--output-format", "json");
    expect(JSON.parse(stdout)).toMatchObject({ is_error: true, subtype: "error_during_execution" });
  });
});

test("--max-turns ends the run as error_max_turns, and a resume keeps that limit until it is dropped", async () => {
  const ws = workspace();
  await ws.model({ root: [read, read, read, "END"] });
  const first = await ws.start(ws.headless({ args: ["--max-turns", "1"] })).done;
  expect([first.code, JSON.parse(first.stdout)]).toMatchObject([1, { subtype: "error_max_turns", num_turns: 1 }]);
  const again = await ws.covey("-p", "--continue", "--output-format", "json");
  expect(JSON.parse(again.stdout)).toMatchObject({ subtype: "error_max_turns", num_turns: 1 });
  expect((await ws.covey("-p", "--continue", "--drop", "max-turns")).stdout).toBe("END\n");
});

test("resuming a finished session prints its answer and calls no model", async () => {
  const ws = workspace();
  const id = randomUUID();
  const run = await ws.run({ root: "ANSWER" }, { args: ["--session-id", id] });
  expect((await ws.covey("-p", "--resume", id.slice(0, 8))).stdout).toBe("ANSWER\n");
  expect(run.requests).toHaveLength(1);
  expect((await ws.covey("-p", "again", "--session-id", id)).code).toBe(1);
});

test("on resume the prompt and tools are as first sent, though the project has changed", async () => {
  const ws = workspace({ "AGENTS.md": "OLD" });
  const first = await ws.run({ root: { text: "one", thinking: "bound" } });
  ws.write("AGENTS.md", "NEW");
  const second = await ws.run({}, { prompt: "[[later]] more", args: ["--continue"] });
  const [[was], [now]] = [first.requests, second.requests];
  expect([now.system, now.tools]).toEqual([was.system, was.tools]);
  expect(JSON.stringify(now.body)).toContain("bound");
});

test("a session resumed from elsewhere works in its own folder, under that project's rules", async () => {
  const ws = workspace({
    "secret.txt": "HIDDEN",
    ".covey/settings.json": { permissions: { deny: ["Read(secret.txt)"] } },
  });
  const { json } = await ws.run({});
  const script = { later: [read, call("Read", { file_path: "secret.txt" })] };
  const run = await ws.run(script, {
    prompt: "[[later]]",
    cwd: "~/",
    args: ["--resume", json.session_id, ...BYPASS.args],
  });
  expect(run.heardBy("later")).toContain("# scratch");
  expect(run.heardBy("later")).not.toContain("HIDDEN");
});

test("a session follows its project when that is moved", async () => {
  const ws = workspace();
  const { json } = await ws.run({});
  renameSync(ws.cwd, ws.path("~/moved"));
  const run = await ws.run(
    { later: [read] },
    { prompt: "[[later]]", cwd: "~/moved", args: ["--resume", json.session_id] },
  );
  expect(run.heardBy("later")).toContain("# scratch");
});

test("a model that Covey does not know works, at an unknown cost", async () => {
  const run = await workspace().run({}, { args: ["--model", "anthropic/some-future-model"] });
  expect(run.json).toMatchObject({ result: "root done", total_cost_usd: null });
});

test("stream-json begins with init, marks a child's events, and ends with the result", async () => {
  const ws = workspace();
  await ws.model({ root: [delegate("a"), "ok"], a: [read, "found"] });
  const { stdout } = await ws.covey(
    "-p",
    "[[root]] go",
    "--output-format",
    "stream-json",
    "--include-partial-messages",
  );
  const events = stdout
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  const callId = events.find(({ type }) => type === "assistant").message.content[0].id;
  const ofChild = events.filter((event) => event.parent_tool_use_id === callId && event.type !== "stream_event");
  expect(events[0]).toMatchObject({
    subtype: "init",
    permissionMode: "default",
    tools: expect.arrayContaining(["Agent"]),
  });
  expect(ofChild.map(({ type, subtype }) => subtype ?? type)).toEqual([
    "task_started",
    "user",
    "assistant",
    "user",
    "assistant",
    "task_notification",
  ]);
  expect(events.some(({ event }) => event?.delta?.text === "found")).toBe(true);
  expect(events.at(-1)).toMatchObject({ type: "result", result: "ok", uuid: expect.any(String) });
});

test.each([
  ["SIGINT", "stopped"],
  ["SIGTERM", "running"],
])("%s ends the processes, leaves the child %s, and the session can go on", async (signal, status) => {
  const ws = workspace();
  const sleep = uniqueSleep(60);
  const model = await ws.model({ root: [delegate("a"), "AFTER"], a: [bash(`touch started; ${sleep}`)] });
  const { child, done } = ws.start(ws.headless(BYPASS));
  await until(() => ws.has("started"), "the command");
  child.kill(signal);
  const { code, stdout } = await done;
  expect([code, JSON.parse(stdout).agents[0].status]).toEqual([130, status]);
  expect(running(sleep)).toBe(false);
  expect((await ws.covey("-p", "--continue")).stdout).toBe("AFTER\n");
  expect(model.refused).toEqual([]);
});

describe("covey demo", () => {
  test("its figures come from the files, whatever they are called", async () => {
    const ws = workspace({
      "packages/it's $(odd)/a.py": "# TODO one\nx\ny\n",
      "packages/-b/package.json": '{\n"description": "The second part"\n}\n',
      ".gitignore": "build/\n",
      "build/out.js": "1\n".repeat(99),
    });
    const { code, stdout, stderr } = await ws.covey("demo");
    expect(code, stderr).toBe(0);
    expect(stdout).toMatch(
      /rule-based stand-in.*4 text files and 8 lines in 3 parts, with 1 open to-do.*ANTHROPIC_API_KEY/s,
    );
    expect(stdout).toMatch(/packages\/-b +1 +3 +0 +\.json +The second part/);
    expect(stderr).toContain("3 children");
    expect([ws.git("status", "--porcelain"), ws.has("~/.covey")]).toEqual(["", false]);
  });

  test("it counts every file of a part too large for one result", async () => {
    const ws = workspace();
    for (let n = 0; n < 2000; n++) ws.write(`big/a-file-with-quite-a-long-name-${n}.txt`, "a\nb\n");
    expect((await ws.covey("demo")).stdout).toContain("2,001 text files and 4,001 lines");
  });

  test("a missing folder is wrong usage", async () => {
    expect(await workspace().covey("demo", "nowhere")).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("nowhere"),
    });
  });
});
