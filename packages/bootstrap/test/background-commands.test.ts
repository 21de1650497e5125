import { bash, call, delegate } from "@covey/testing";
import { expect, test } from "vitest";
import { BYPASS, count, once, project, running, uniqueSleep } from "./app.js";

const launch = (marker, input) => delegate(marker, { run_in_background: true, ...input });
const settings = (subagents) => ({ "~/.covey/settings.json": { subagents } });

test("TaskOutput gives up after its timeout, and TaskStop ends the child and all below it", async () => {
  const app = project(settings({ maxDepth: 2 }));
  const sleep = uniqueSleep(60);
  const peek = once(() => app.has("started"), call("TaskOutput", { task_id: "n", timeout: 50 }));
  const script = {
    root: [launch("a", { name: "n" }), peek, call("TaskStop", { task_id: "n" }), "ok"],
    a: [launch("b"), "waiting"],
    b: [bash(`touch started; ${sleep}`)],
  };
  const run = await app.run(script, BYPASS);
  expect(run.resultsOf("root", 1)[0].text).toContain("status: running");
  expect(run.children.map(({ status }) => status)).toEqual(["stopped", "stopped"]);
  expect(run.heardBy("root")).not.toContain("<task-notification>");
  expect(running(sleep)).toBe(false);
});

test("a child's command that outlasts its answer is stopped, and then the child reports once", async () => {
  const sleep = uniqueSleep(60);
  const script = { root: [delegate("a"), "ok"], a: [bash(sleep, { run_in_background: true }), "EARLY", "FINAL"] };
  const run = await project(settings({ backgroundBashMaxMs: 200 })).run(script, BYPASS);
  expect(run.heardBy("a")).toContain("<status>stopped");
  expect(run.resultsOf("root")[0].text).toMatch(/^EARLY\n\nFINAL/);
  expect(running(sleep)).toBe(false);
});

test("the root's background command is read, and stopped when the run ends; a resume is told so", async () => {
  const app = project();
  const sleep = uniqueSleep(60);
  const peek = once(
    () => app.has("up"),
    (r) => call("TaskOutput", { task_id: /(bash_\w+)/.exec(r.heard)[1], timeout: 300 }),
  );
  const run = await app.run(
    { root: [bash(`echo LISTENING; touch up; ${sleep}`, { run_in_background: true }), peek, "ok"] },
    BYPASS,
  );
  expect(run.resultsOf("root", 1)[0].text).toMatch(/status: running.*LISTENING/s);
  expect(running(sleep)).toBe(false);
  const later = await app.run({}, { prompt: "[[later]] and?", resume: true });
  expect(count(later.heardBy("later"), "<status>stopped")).toBe(1);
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
  const run = await project(settings({ backgroundBashMaxMs: 100 })).run(script, BYPASS);
  expect(run.heardBy("root")).toContain("<result>CHILD_ANSWER");
  expect(run.result.text).toBe("ROOT_ANSWER");
});

test("a child hears how its background command ended", async () => {
  const background = call("Bash", { command: "sleep 0.3; echo BUILT; exit 7", run_in_background: true });
  const run = await project().run({ root: [delegate("a"), "done"], a: [background, "waiting", "heard"] }, BYPASS);
  expect(run.heardBy("a")).toMatch(/<task-notification>.*failed.*BUILT\n\[Exit code 7\]/s);
});
