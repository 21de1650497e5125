// A session with more ended children than it keeps in memory.
import { definePlugin, type Host, type Store } from "@covey/contracts";
import { call, delegate, together } from "@covey/testing";
import { describe, expect, test, vi } from "vitest";
import { readTree, totalsOf } from "../src/index.js";
import { open, range, read, until } from "./harness.js";

const MANY = 100;
const READER = [read("README.md"), "FIRST_ANSWER", "SECOND_ANSWER"];

/** The children `first` and then `MANY` others have ended, so `first` is out of memory. */
async function crowded(options: Parameters<typeof open>[0] = {}) {
  const seen = {} as { host: Host };
  const spy = definePlugin({ name: "spy", setup: (host) => void Object.assign(seen, { host }) });
  const covey = await open({ ...options, script: { first: READER, ...options.script }, plugins: [spy] });
  const { agentId } = await covey.session.delegate({ prompt: "[[first]] go", key: "first" });
  const first = () => seen.host.agent(agentId) ?? expect.unreachable();
  const before = { state: first().state, fields: { ...first().state }, summary: covey.session.agent(agentId) };
  for (const n of range(MANY)) await covey.session.delegate({ prompt: `[[other]] ${n}` });
  await until(() => first().state !== before.state, "the first child to be unloaded");
  return Object.assign(covey, { agentId, first, before });
}

function comparable(state: object): object {
  const fields = Object.entries(state).map(([name, value]) => [name, value instanceof Map ? [...value] : value]);
  return Object.fromEntries(fields);
}

function logsRead(store: Store): () => number {
  const spy = vi.spyOn(store, "read");
  return () => spy.mock.calls.length;
}

test("a child has the same state and summary out of memory, and after a resume that reads few logs", async () => {
  const covey = await crowded();
  const { agentId, first, before, ports } = covey;
  const [agents, totals] = [JSON.parse(JSON.stringify(covey.session.agents())), covey.session.totals()];
  expect(comparable(first().state)).toEqual(comparable(before.fields));
  expect(covey.session.agent(agentId)).toEqual(before.summary);
  expect(totals.usage).toEqual(totalsOf(agents).usage);

  const reads = logsRead(ports.store);
  await covey.restart();
  expect(reads()).toBeLessThan(70);
  expect(comparable(first().state)).toEqual(comparable(before.fields));
  expect(covey.session.agents()).toEqual(agents);
  expect(covey.session.totals().usage).toEqual(totals.usage);
  expect(await readTree(ports.store, covey.session.id)).toEqual(agents);
  expect(reads()).toBeLessThan(140);
});

test("a message wakes it with its conversation, and a state that was kept meanwhile follows", async () => {
  const covey = await crowded();
  const { agentId, first, before, model } = covey;
  const view = first().state;
  const { notes } = view;
  await covey.session.message(agentId, "MORE");
  await first().until(() => before.state.runs === 2);
  await first().note("later", 1);
  expect(model.heardBy("first")).toMatch(/# scratch.*MORE/s);
  expect([view.outcome?.text, before.state.outcome?.text, notes.get("later")]).toEqual([
    "SECOND_ANSWER",
    "SECOND_ANSWER",
    1,
  ]);
  const { usage } = totalsOf(covey.session.agents());
  expect(covey.session.totals().usage).toEqual(usage);

  await covey.restart();
  expect(covey.session.agent(agentId)?.outcome?.text).toBe("SECOND_ANSWER");
});

test("mail that it has had is still dropped, and its key still finds it", async () => {
  const covey = await crowded();
  await covey.restart();
  const { seq } = covey.first().state;
  await covey.first().post({ id: "task", kind: "prompt", content: [{ type: "text", text: "twice" }] });
  expect(covey.first().state.seq).toBe(seq);
  const found = await covey.session.delegate({ prompt: "[[first]] go", key: "first" });
  expect(found).toMatchObject({ agentId: covey.agentId, text: "FIRST_ANSWER" });
});

test("its parent can name it, and read its result", async () => {
  const others = range(MANY).map((n) => delegate(`c${n}`));
  const root = [
    delegate("first", { name: "scout" }),
    together(...others),
    call("SendMessage", { to: "scout", message: "MORE", summary: "more" }),
  ];
  const { run, model } = await open({ script: { root, first: READER } });
  await run();
  expect(model.heardBy("root")).toMatch(/FIRST_ANSWER.*SECOND_ANSWER/s);
});

test.each([
  ["has no snapshots", () => undefined],
  [
    "gives damaged ones",
    ({ readSnapshots }: Store): Store["readSnapshots"] =>
      async (...args) =>
        ((await readSnapshots?.(...args)) ?? []).map((each) => ({
          ...each,
          text: each.text.replace("ANSWER", "answer"),
        })),
  ],
])("with a store that %s, the logs give the same", async (_, replace) => {
  const covey = await crowded();
  const agents = JSON.parse(JSON.stringify(covey.session.agents()));
  covey.ports.store.readSnapshots = replace({ ...covey.ports.store });
  await covey.restart();
  expect(covey.session.agents()).toEqual(agents);
});

test("a store that cannot keep snapshots gets one warning, and the work goes on", async () => {
  const covey = await open();
  await covey.session.delegate({ prompt: "[[other]] go" });
  const { store } = covey.ports;
  const { acquire } = store;
  store.acquire = async (id) => ({ ...(await acquire(id)), saveSnapshots: () => Promise.reject(new Error("no room")) });
  await covey.restart();
  for (const n of range(2 * MANY)) await covey.session.delegate({ prompt: `[[other]] ${n}` });
  const warnings = covey.events.flatMap((event) => (event.type === "diagnostic" ? event.diagnostic.message : []));
  expect(warnings).toEqual([expect.stringMatching(/resume will be slower: no room/)]);
});

test("a child that was being stopped at a crash is stopped inside its middleware, once plugins are set up", async () => {
  const ended: string[] = [];
  const slow = definePlugin({
    name: "slow",
    async setup(host) {
      await new Promise<void>((resolve) => host.ports.clock.after(5, resolve));
      return {
        middleware: [{ name: "slow", run: (run, next) => next(run).finally(() => ended.push(run.agent.id)) }],
      };
    },
  });
  const covey = await open({ script: { hung: { hang: true } }, plugins: [slow] });
  covey.session.delegate({ prompt: "[[hung]] go" }).catch(() => {});
  await until(() => covey.model.requests.length === 1, "the child's call");
  const { id } = covey.session;
  const agentId = covey.session.agents()[1]?.id ?? "";
  await covey.close();
  const lease = await covey.ports.store.acquire(id);
  const seq = (await covey.ports.store.read(id, agentId)).length + 1;
  await lease.commit([{ agentId, seq, key: `#${seq}`, at: 0, entry: { type: "stop", reason: "Enough." } }]);
  await lease.release();

  ended.length = 0;
  await covey.restart();
  await until(() => covey.session.agent(agentId)?.status === "stopped", "the stop");
  expect(ended).toEqual([agentId]);
});

/** How many entries each read of an agent's log gives from now on. */
function entriesRead(store: Store, agentId: string): number[] {
  const { read } = store;
  const counts: number[] = [];
  store.read = async (...args) => {
    const records = await read(...args);
    if (args[1] === agentId) counts.push(records.length);
    return records;
  };
  return counts;
}

test("a long child's log is not read at a resume, even if it is the only child", async () => {
  const covey = await open({
    script: { long: [{ ...read("README.md"), text: "word ".repeat(60_000) }, "ONE", "TWO"] },
  });
  const { agentId } = await covey.session.delegate({ prompt: "[[long]] go" });
  const { store } = covey.ports;
  await expect.poll(() => store.readSnapshots?.(covey.session.id, [agentId])).toHaveLength(1);
  const counts = entriesRead(store, agentId);
  await covey.restart();
  expect([counts, covey.session.agent(agentId)?.outcome?.text]).toEqual([[1], "ONE"]);
  await covey.session.message(agentId, "MORE");
  await until(() => covey.session.agent(agentId)?.outcome?.text === "TWO", "its second answer");
});

test("a long log is read in pages, and gives the same state and keys", async () => {
  const seen = {} as { host: Host };
  const spy = definePlugin({ name: "spy", setup: (host) => void Object.assign(seen, { host }) });
  const covey = await open({ plugins: [spy] });
  const post = (n: number) => seen.host.root.post({ id: `m${n}`, kind: "notice", quiet: true, content: [] });
  await Promise.all(range(500).map(post));
  const before = comparable(seen.host.root.state);
  const counts = entriesRead(covey.ports.store, "root");
  await covey.restart();
  await Promise.all(range(500).map(post));
  expect(comparable(seen.host.root.state)).toEqual(before);
  expect(Math.max(...counts)).toBeLessThan(500);
});

describe("a resume with another model", () => {
  /** `resume` opens the session again, with that model. */
  async function resumable(script = {}) {
    const session: { model?: string } = {};
    const covey = await open({ script, session, settings: { subagents: { maxDepth: 2 } } });
    const resume = (model?: string) => Object.assign(session, { model }) && covey.restart();
    const modelOnWaking = async (agentId: string) => {
      await covey.session.message(agentId, "MORE");
      await until(() => covey.session.agent(agentId)?.status === "completed", "the child to end");
      return covey.session.agent(agentId)?.model;
    };
    return Object.assign(covey, { resume, modelOnWaking });
  }

  test("leaves an ended child as it is until it runs again, though that is several resumes later", async () => {
    const covey = await resumable();
    const { agentId } = await covey.session.delegate({ prompt: "[[a]] go" });
    const log = await covey.session.log(agentId);
    for (const model of ["scripted/second", "scripted/third", undefined]) await covey.resume(model);
    expect(await covey.session.log(agentId)).toEqual(log);
    expect(await covey.modelOnWaking(agentId)).toBe("scripted/third");
    expect(covey.model.of("a").map(({ raw }) => raw.model.id)).toEqual(["model", "third"]);
  });

  test("does not move a later child that was given the old model by name", async () => {
    const covey = await resumable();
    await covey.session.delegate({ prompt: "[[a]] go" });
    await covey.resume("scripted/second");
    const { agentId } = await covey.session.delegate({ prompt: "[[b]] go", model: "scripted/model" });
    await covey.resume("scripted/third");
    expect(await covey.modelOnWaking(agentId)).toBe("scripted/model");
  });

  test.each(["before", "after"])("reaches a grandchild that runs again %s its parent", async (when) => {
    const covey = await resumable({ a: [delegate("b"), "ok"] });
    await covey.session.delegate({ prompt: "[[a]] go" });
    const [, child, grandchild] = covey.session.agents().map(({ id }) => id);
    await covey.resume("scripted/second");
    if (when === "after") await covey.modelOnWaking(child);
    await covey.resume("scripted/third");
    expect(await covey.modelOnWaking(grandchild)).toBe("scripted/third");
  });
});
