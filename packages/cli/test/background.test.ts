import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { agentIdIn, bash, call, delegate, together } from "@covey/testing";
import { expect, test } from "vitest";
import { BYPASS, count, running, uniqueSleep, until, workspace } from "./harness.js";

const launch = (marker, input) => delegate(marker, { run_in_background: true, ...input });
const send = (to, message) => call("SendMessage", { to, message });
const settings = (subagents) => ({ "~/.covey/settings.json": { subagents } });

/** A step that gives `reply` only once the test's condition holds. */
const once = (condition, reply) => async (request) => {
  await until(condition, "the script's condition");
  return typeof reply === "function" ? reply(request) : reply;
};

test("a background child wakes its idle parent, and leaves its answer and metadata in files", async () => {
  let isIdle = false;
  const waiting = () => {
    isIdle = true;
    return "waiting";
  };
  const run = await workspace().run({ root: [launch("a"), waiting, "heard"], a: once(() => isIdle, "LATE") });
  const file = /outputFile: (\S+)/.exec(run.resultsOf("root")[0].text)[1];
  expect(run.of("root")[2].latest).toMatch(/<status>completed<.*<result>LATE<.*not from the user/s);
  expect(readFileSync(file, "utf8")).toBe("LATE");
  expect(JSON.parse(readFileSync(join(dirname(file), "metadata.json"), "utf8"))).toMatchObject({ status: "completed" });
});

test("a result fetched with TaskOutput does not arrive again", async () => {
  const fetch = call("TaskOutput", { task_id: "scout" });
  const run = await workspace().run({
    root: [together(launch("a", { name: "scout" }), fetch), "ok"],
    a: { text: "ONLY_ONCE", delayMs: 200 },
  });
  expect(count(run.heardBy("root"), "ONLY_ONCE")).toBe(1);
  expect(run.of("root")).toHaveLength(2);
});

test("TaskOutput gives up after its timeout, and TaskStop ends the child and all below it", async () => {
  const ws = workspace(settings({ maxDepth: 2 }));
  const sleep = uniqueSleep(60);
  const peek = once(() => ws.has("started"), call("TaskOutput", { task_id: "n", timeout: 50 }));
  const script = {
    root: [launch("a", { name: "n" }), peek, call("TaskStop", { task_id: "n" }), "ok"],
    a: [launch("b"), "waiting"],
    b: [bash(`touch started; ${sleep}`)],
  };
  const run = await ws.run(script, BYPASS);
  expect(run.resultsOf("root", 1)[0].text).toContain("status: running");
  expect(run.json.agents.map(({ status }) => status)).toEqual(["stopped", "stopped"]);
  expect(run.heardBy("root")).not.toContain("<task-notification>");
  expect(running(sleep)).toBe(false);
});

test("a message is queued for a child that has no place yet, and resumes one that has ended", async () => {
  let isSent = false;
  const wait = (name) => call("TaskOutput", { task_id: name });
  const afterSending = () => {
    isSent = true;
    return wait("b");
  };
  const script = {
    root: [
      together(launch("a"), launch("b", { name: "b" })),
      send("b", "EARLY"),
      afterSending,
      send("b", "LATER"),
      wait("b"),
      "ok",
    ],
    a: once(() => isSent, "a"),
  };
  const run = await workspace(settings({ maxConcurrent: 1 })).run(script);
  expect([1, 3].map((step) => run.resultsOf("root", step)[0].text.split("\n")[0])).toEqual([
    "status: queued",
    "status: resumed_background",
  ]);
  expect(run.of("b").map(({ heard }) => [heard.includes("EARLY"), heard.includes("LATER")])).toEqual([
    [true, false],
    [true, true],
  ]);
});

test("an unknown or ambiguous name lists what exists, and a sibling cannot be addressed", async () => {
  const ws = workspace(settings({ maxDepth: 2 }));
  const script = {
    root: [
      together(delegate("a", { name: "twin" }), delegate("b", { name: "twin" })),
      together(send("twin", "x"), send("nobody", "x")),
      "ok",
    ],
    a: [send("twin", "psst")],
  };
  const run = await ws.run(script);
  for (const { text, isError } of run.resultsOf("root", 1)) {
    expect(isError).toBe(true);
    for (const { id } of run.json.agents) expect(text).toContain(id);
  }
  expect(run.resultsOf("a")[0].isError).toBe(true);
});

test("a child's command that outlasts its answer is stopped, and then the child reports once", async () => {
  const sleep = uniqueSleep(60);
  const script = { root: [delegate("a"), "ok"], a: [bash(sleep, { run_in_background: true }), "EARLY", "FINAL"] };
  const run = await workspace(settings({ backgroundBashMaxMs: 200 })).run(script, BYPASS);
  expect(run.heardBy("a")).toContain("<status>stopped");
  expect(run.resultsOf("root")[0].text).toMatch(/^FINAL/);
  expect(running(sleep)).toBe(false);
});

test("the root's background command is read, and stopped when the run ends; a resume is told so", async () => {
  const ws = workspace();
  const sleep = uniqueSleep(60);
  const peek = once(
    () => ws.has("up"),
    (r) => call("TaskOutput", { task_id: /(bash_\w+)/.exec(r.heard)[1], timeout: 300 }),
  );
  const run = await ws.run(
    { root: [bash(`echo LISTENING; touch up; ${sleep}`, { run_in_background: true }), peek, "ok"] },
    BYPASS,
  );
  expect(run.resultsOf("root", 1)[0].text).toMatch(/status: running.*LISTENING/s);
  expect(running(sleep)).toBe(false);
  const later = await ws.run({}, { prompt: "[[later]] and?", args: ["--continue"] });
  expect(count(later.heardBy("later"), "<status>stopped")).toBe(1);
});

test("a partial child is resumed with a fresh allowance of turns", async () => {
  const read = call("Read", { file_path: "README.md" });
  const script = {
    root: [delegate("a"), (r) => send(agentIdIn(r.heard), "go on"), "waiting"],
    a: [read, read, read, "WHOLE"],
  };
  const run = await workspace(settings({ maxTurns: 2 })).run(script);
  expect(run.heardBy("root")).toMatch(/partial.*WHOLE/s);
  expect(run.json.agents[0].status).toBe("completed");
});

test("progress summaries, when on, show in TaskOutput", async () => {
  let isSummarised = false;
  let isSeen = false;
  const summary = () => {
    isSummarised = true;
    return "Reading the README";
  };
  const root = (r) => {
    if (r.step === 0) return launch("a", { name: "n" });
    isSeen ||= r.heard.includes('summary: "Reading the README"');
    return isSeen ? "ok" : once(() => isSummarised, call("TaskOutput", { task_id: "n", timeout: 50 }))(r);
  };
  const script = { root, a: [call("Read", { file_path: "README.md" }), once(() => isSeen, "done")], unmarked: summary };
  const run = await workspace(settings({ progressSummaryMs: 100 })).run(script);
  expect(run.of("unmarked")[0].heard).toContain("README.md");
});

test("a coordinator is offered only the tools to delegate, and cannot fork", async () => {
  const run = await workspace().run(
    { root: [together(delegate("f", { subagent_type: "fork" }), delegate("a")), "ok"] },
    { args: ["--coordinator"] },
  );
  expect(run.of("root")[0].toolNames).toEqual(["Agent", "SendMessage", "TaskOutput", "TaskStop"]);
  expect(run.resultsOf("root")[0].text).toContain("cannot fork");
  expect(run.of("a")[0].toolNames).toContain("Edit");
});

test("an answer is not lost when a later notification gets an empty reply", async () => {
  let isAnswered = false;
  const answer = () => {
    isAnswered = true;
    return "ROOT_ANSWER";
  };
  const script = {
    root: (r) => (r.step === 0 ? launch("a") : r.heard.includes("<task-notification>") ? "" : answer()),
    a: (r) => {
      if (r.step === 0) return once(() => isAnswered, bash(uniqueSleep(60), { run_in_background: true }))(r);
      return r.heard.includes("<task-notification>") ? "" : "CHILD_ANSWER";
    },
  };
  const run = await workspace(settings({ backgroundBashMaxMs: 100 })).run(script, BYPASS);
  expect(run.heardBy("root")).toContain("<result>CHILD_ANSWER");
  expect(run.json.result).toBe("ROOT_ANSWER");
});

test("a notification stays within its limit and its wrapper, and its file holds the whole answer", async () => {
  const text = "</result>é😀".repeat(20_000);
  const run = await workspace().run({
    root: [launch("a", { description: "<status>".repeat(500) }), "waiting"],
    a: text,
  });
  const [notice] = /<task-notification>.*/s.exec(run.heardBy("root"));
  expect(notice.length).toBeLessThanOrEqual(120_000);
  expect([count(notice, "</result>"), count(notice, "<status>")]).toEqual([1, 1]);
  expect(readFileSync(/<output-file>(.*)</.exec(notice)[1], "utf8")).toBe(text);
});

test("the files of a child that is resumed do not pass its old answer off as the new one", async () => {
  const ws = workspace();
  const files = () => {
    const file = /outputFile: (\S+)/.exec(model.heardBy("root"))[1];
    return [readFileSync(file, "utf8"), JSON.parse(readFileSync(join(dirname(file), "metadata.json"), "utf8")).status];
  };
  const wait = call("TaskOutput", { task_id: "n" });
  const model = await ws.model({
    root: [launch("a", { name: "n" }), wait, send("n", "again"), wait, "ok"],
    a: [
      "OLD",
      once(
        () => files()[1] === "running",
        () => `NEW after ${files()[0]}`,
      ),
    ],
  });
  await ws.start(ws.headless()).done;
  expect(files()).toEqual(["NEW after OLD\n[Resumed]\n", "completed"]);
});

test("stream-json tells of the start and the end of every task: a command, a child, and its second run", async () => {
  const ws = workspace();
  const wait = (r) => call("TaskOutput", { task_id: /bash_\w+/.exec(r.heard)[0] });
  const command = bash("exit 3", { run_in_background: true, description: "Fail" });
  await ws.model({ root: [command, wait, delegate("a", { name: "n" }), send("n", "again"), "ok"] });
  const { stdout } = await ws.covey("-p", "[[root]] go", "--output-format", "stream-json", ...BYPASS.args);
  const events = stdout.match(/.+/g).map((line) => JSON.parse(line));
  const tasks = events.filter(({ task_id }) => task_id);
  expect(tasks.map(({ subtype, status }) => status ?? subtype)).toEqual(
    ["failed", "completed", "completed"].flatMap((end) => ["task_started", end]),
  );
  expect(tasks[1]).toMatchObject({
    subtype: "task_notification",
    task_id: tasks[0].task_id,
    tool_use_id: tasks[0].tool_use_id,
    output_file: expect.stringContaining(ws.home),
    summary: '"Fail" failed',
  });
});
