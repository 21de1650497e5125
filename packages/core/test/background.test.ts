import { dirname, join } from "node:path";
import { agentIdIn, call, delegate, together } from "@covey/testing";
import { expect, test } from "vitest";
import { count, once, open, play, read } from "./harness.js";

const launch = (marker, input) => delegate(marker, { run_in_background: true, ...input });
const send = (to, message) => call("SendMessage", { to, message });
const subagents = (given) => ({ settings: { subagents: given } });

test("a background child wakes its idle parent, and leaves its answer and metadata in files", async () => {
  let isIdle = false;
  const waiting = () => {
    isIdle = true;
    return "waiting";
  };
  const run = await play({ root: [launch("a"), waiting, "heard"], a: once(() => isIdle, "LATE") });
  const file = /outputFile: (\S+)/.exec(run.resultsOf("root")[0].text)[1];
  expect(run.of("root")[2].latest).toMatch(/<status>completed<.*<result>LATE<.*not from the user/s);
  expect(run.ports.files.text(file)).toBe("LATE");
  expect(JSON.parse(run.ports.files.text(join(dirname(file), "metadata.json")))).toMatchObject({ status: "completed" });
});

test("a result fetched with TaskOutput does not arrive again", async () => {
  const fetch = call("TaskOutput", { task_id: "scout" });
  const run = await play({
    root: [together(launch("a", { name: "scout" }), fetch), "ok"],
    a: { text: "ONLY_ONCE", delayMs: 200 },
  });
  expect(count(run.heardBy("root"), "ONLY_ONCE")).toBe(1);
  expect(run.of("root")).toHaveLength(2);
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
  const run = await play(script, subagents({ maxConcurrent: 1 }));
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
  const script = {
    root: [
      together(delegate("a", { name: "twin" }), delegate("b", { name: "twin" })),
      together(send("twin", "x"), send("nobody", "x")),
      "ok",
    ],
    a: [send("twin", "psst")],
  };
  const run = await play(script, subagents({ maxDepth: 2 }));
  for (const { text, isError } of run.resultsOf("root", 1)) {
    expect(isError).toBe(true);
    for (const { id } of run.children) expect(text).toContain(id);
  }
  expect(run.resultsOf("a")[0].isError).toBe(true);
});

test("a partial child is resumed with a fresh allowance of turns", async () => {
  const script = {
    root: [delegate("a"), (r) => send(agentIdIn(r.heard), "go on"), "waiting"],
    a: [read(), read(), read(), "WHOLE"],
  };
  const run = await play(script, subagents({ maxTurns: 2 }));
  expect(run.heardBy("root")).toMatch(/partial.*WHOLE/s);
  expect(run.children[0].status).toBe("completed");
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
  const script = { root, a: [read(), once(() => isSeen, "done")], unmarked: summary };
  const run = await play(script, subagents({ progressSummaryMs: 100 }));
  expect(run.of("unmarked")[0].heard).toContain("README.md");
});

test("a notification stays within its limit and its wrapper, and its file holds the whole answer", async () => {
  const text = "</result>é😀".repeat(20_000);
  const run = await play({
    root: [launch("a", { description: "<status>".repeat(500) }), "waiting"],
    a: text,
  });
  const [notice] = /<task-notification>.*/s.exec(run.heardBy("root"));
  expect(notice.length).toBeLessThanOrEqual(120_000);
  expect([count(notice, "</result>"), count(notice, "<status>")]).toEqual([1, 1]);
  expect(run.ports.files.text(/<output-file>(.*)</.exec(notice)[1])).toBe(text);
});

test("the files of a child that is resumed do not pass its old answer off as the new one", async () => {
  const files = () => {
    const file = /outputFile: (\S+)/.exec(model.heardBy("root"))[1];
    return [ports.files.text(file), JSON.parse(ports.files.text(join(dirname(file), "metadata.json"))).status];
  };
  const wait = call("TaskOutput", { task_id: "n" });
  const script = {
    root: [launch("a", { name: "n" }), wait, send("n", "again"), wait, "ok"],
    a: [
      "OLD",
      once(
        () => files()[1] === "running",
        () => `NEW after ${files()[0]}`,
      ),
    ],
  };
  // The waits must outlast the child, which answers in real time.
  const { run, model, ports } = await open({ script, skipWaitsUpToMs: 1000 });
  await run();
  expect(files()).toEqual(["NEW after OLD\n[Resumed]\n", "completed"]);
});

test("TaskOutput gives a command's output without terminal escapes or NULs", async () => {
  const start = call("Bash", { command: "list", run_in_background: true });
  const fetch = ({ heard }) => call("TaskOutput", { task_id: /bash_\w+/.exec(heard)[0] });
  const shell = { list: { stdout: "\x1b[31mred\x1b[0m\0next", durationMs: 1000 } };
  const run = await play({ root: [start, fetch, "ok"] }, { shell, session: { permissionMode: "bypassPermissions" } });
  expect(run.resultsOf("root", 1)[0].text).toMatch(/\nred\u2400next$/);
});
