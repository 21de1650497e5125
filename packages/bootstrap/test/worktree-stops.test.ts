// A large checkout takes long. Here a filter makes one never end, so a stop that waited for it would never end either.
import { existsSync, readdirSync, rmSync } from "node:fs";
import type { Session } from "@covey/contracts";
import { call, delegate, together } from "@covey/testing";
import { runWorkflow } from "@covey/workflows";
import { expect, test } from "vitest";
import { script } from "../../workflows/test/harness.js";
import { type App, BYPASS, project, range, running, uniqueSleep, until } from "./app.js";

const isolated = (name: string) => delegate(name, { isolation: "worktree" });
const WORK = [call("Write", { file_path: "new.txt", content: "work\n" })];

/** A `clean` filter holds up the snapshot of the parent's files, and a `smudge` filter the checkout. */
function stalling(files = {}, filter = "smudge") {
  const app = project({ ".gitattributes": "*.slow filter=slow\n", "file.slow": "text\n", ...files });
  const sleep = uniqueSleep(600);
  app.write("~/filter.sh", `if [ -e ~/stall ]; then ${sleep}; fi; cat`);
  app.write("~/stall", "");
  app.git("config", `filter.slow.${filter}`, "sh ~/filter.sh");
  app.write("untracked.slow", "the parent's\n");
  return {
    app,
    stalled: () => until(() => running(sleep), "the checkout"),
    isStalled: () => running(sleep),
    free: () => rmSync(app.path("~/stall")),
  };
}

/** The status of a turn that is interrupted once it has stalled. */
async function interrupted(session: Session, stalled: () => Promise<unknown>) {
  const stop = new AbortController();
  const sent = session.send("[[root]] begin", { signal: stop.signal });
  await stalled();
  stop.abort();
  return (await sent).status;
}

function leftIn(app: App): string[] {
  const branches = app.git("branch", "--list", "covey/*").split("\n").filter(Boolean);
  const entries = app.has("~/.covey/worktrees") ? readdirSync(app.path("~/.covey/worktrees")) : [];
  return [...branches, ...entries.filter((name) => !name.startsWith("."))];
}

test.each([
  ["small", 0],
  ["large", 1200],
])("an interrupt ends the checkouts of a %s repository, and those that wait, and leaves nothing", async (_, count) => {
  const { app, stalled, isStalled } = stalling(Object.fromEntries(range(count).map((n) => [`src/${n}.txt`, ""])));
  const names = count > 0 ? ["a"] : ["a", "b", "c", "d", "e", "f"];
  await app.model({ root: [together(...names.map(isolated))] });
  const { session, close } = await app.open(BYPASS);
  expect(await interrupted(session, stalled)).toBe("stopped");
  await close();
  expect([isStalled(), leftIn(app)]).toEqual([false, []]);
});

test.each(["clean", "smudge"])(
  "a caller that stops during a %s gets a stopped child, which can be sent on",
  async (filter) => {
    const { app, stalled, free } = stalling({}, filter);
    const model = await app.model({ a: WORK });
    const { session, close } = await app.open(BYPASS);
    const stop = new AbortController();
    const ended = session.delegate({ prompt: "[[a]]", isolation: "worktree", signal: stop.signal });
    await stalled();
    stop.abort();
    const { status, agentId, warnings } = await ended;
    expect([status, warnings, leftIn(app), model.of("a")]).toEqual(["stopped", undefined, [], []]);

    await close();
    free();
    const { session: later } = await app.open({ ...BYPASS, resume: true });
    await later.message(agentId, "Go on.");
    await until(() => later.agent(agentId)?.status === "completed", "the child");
    const files = ["new.txt", "untracked.slow"].map((name) => app.git("show", `covey/${agentId}:${name}`));
    expect([...files, app.has("new.txt")]).toEqual(["work\n", "the parent's\n", false]);
  },
);

test("after a close meanwhile, a resume makes the worktree and runs the child", async () => {
  const { app, stalled, free } = stalling();
  const steps = { root: [isolated("a"), "ok"], a: WORK };
  await app.model(steps);
  const { session, close } = await app.open(BYPASS);
  session.send("[[root]] begin").catch(() => {});
  await stalled();
  await close();
  free();
  const model = await app.run(steps, { ...BYPASS, resume: true, prompt: null });
  expect(model.of("root").at(-1)?.latest).toContain("added new.txt");
});

test("a close ends the checkout for a caller that gave no signal, as a batch is", async () => {
  const { app, stalled } = stalling();
  await app.model({});
  const { session, close } = await app.open(BYPASS);
  const ended = session.delegate({ prompt: "[[a]]", isolation: "worktree" }).catch((error) => error.code);
  await stalled();
  await close();
  expect([await ended, leftIn(app)]).toEqual(["closed", []]);
});

test("a stop while a worktree is made again leaves the work on its branch, and no half-written folder", async () => {
  const { app, stalled, free } = stalling();
  free();
  await app.model({ a: WORK });
  const { session } = await app.open(BYPASS);
  const { agentId, facts } = await session.delegate({ prompt: "[[a]]", isolation: "worktree" });
  const path = String(facts?.worktreePath);
  rmSync(path, { recursive: true });
  app.write("~/stall", "");
  await session.message(agentId, "Go on.");
  await stalled();
  await session.stop(agentId);
  expect([existsSync(path), app.git("show", `covey/${agentId}:new.txt`)]).toEqual([false, "work\n"]);
});

test("a close ends a workflow's checkout too", async () => {
  const { app, stalled } = stalling({ "w.js": script(`return agent("[[a]]", { isolation: "worktree" });`) });
  await app.model({});
  const { session, close } = await app.open(BYPASS);
  runWorkflow(session, { workflow: "w.js" }).catch(() => {});
  await stalled();
  await close();
  expect(leftIn(app)).toEqual([]);
});

test.each([
  ["a new folder", []],
  ["a folder that is used again", [isolated("idle")]],
])("an interrupt ends a check's checkout in %s, and the child's work stays", async (_, others) => {
  const { app, stalled, free } = stalling();
  free();
  function land() {
    app.write("~/stall", "");
    return call("Land", { agents: ["a"], check: "true" });
  }
  const a = [...WORK, call("Write", { file_path: "new.slow", content: "" })];
  await app.model({ root: [delegate("a", { isolation: "worktree", name: "a" }), ...others, land], a });
  const { session, close } = await app.open(BYPASS);
  expect(await interrupted(session, stalled)).toBe("stopped");
  const id = session.agents()[1]?.id;
  await close();
  expect([app.has("new.txt"), app.git("show", `covey/${id}:new.txt`)]).toEqual([false, "work\n"]);
});
