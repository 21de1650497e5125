// The parent's side of remote children, against a pool in memory. Each test plays the workers.
import { CoveyError, DEFAULT_SETTINGS, type Entry } from "@covey/contracts";
import { expect, test } from "vitest";
import { type Pool, remotePlugin } from "../src/index.js";
import type { Frame, FromWorker } from "../src/plugins/remote/protocol.js";
import { open, until } from "./harness.js";

class Run {
  readonly frames: Frame[] = [];
  readonly listeners = new Set<(frame: Frame) => void>();
  isDiscarded = false;
  /** What a parent that opens the channel gets in place of its frames. */
  fault: Error | undefined;

  add(frame: Frame): void {
    this.frames.push(frame);
    for (const listener of this.listeners) listener(frame);
  }

  say(...items: FromWorker[]): void {
    this.add({ by: "worker", epoch: 1, items });
  }

  end(): void {
    const entries: Entry[] = [
      { type: "delivered" },
      { type: "settled", outcome: { status: "completed", text: "Finished." } },
    ];
    for (const [seq, entry] of entries.entries())
      this.say({ kind: "record", record: { agentId: "", seq, key: "", at: 0, entry } });
  }

  reserve(id: string, maxOutputTokens: number): void {
    const quote = { inputUsd: 0, perOutputTokenUsd: 0.001 };
    this.say({ kind: "request", id, request: { for: "budget", model: "m", quote, maxOutputTokens } });
  }

  answerTo(id: string) {
    return this.frames.flatMap(({ items }) => [...items]).find((item) => item.kind === "answer" && item.id === id);
  }
}

async function withPool(configuration: object = {}) {
  const byId = new Map<string, Run>();
  const runs: Run[] = [];
  const forgotten: string[] = [];
  const pool: Pool = {
    async ready() {},
    errand(id) {
      const run = byId.get(id) ?? new Run();
      byId.set(id, run);
      return {
        start: async () => void runs.push(run),
        openChannel(listener, signal) {
          const broken = new Promise<never>((_, reject) => run.fault && reject(run.fault));
          if (run.fault) return { broken, send: () => broken };
          for (const frame of run.frames) listener(frame);
          run.listeners.add(listener);
          signal.addEventListener("abort", () => run.listeners.delete(listener));
          return { broken, send: async (frame) => run.add(frame as Frame) };
        },
        failure: () => new Promise(() => {}),
        async discard() {
          run.isDiscarded = true;
        },
      };
    },
    pack: async () => ({ commit: "c", parcel: null, uploads: ["snapshot"] }),
    forget: (upload) => void forgotten.push(upload),
    async unpack() {},
    async close() {},
  };
  const covey = await open({ plugins: [remotePlugin({ connect: async () => pool })], configuration });
  const delegate = (key: string) => covey.session.delegate({ prompt: "go", isolation: "remote", key });
  /** Gives the child's run once its parent follows it. */
  async function begin(key: string): Promise<Run> {
    const index = runs.length;
    delegate(key).catch(() => {});
    await until(() => runs[index]?.frames.length, "the run");
    return runs[index];
  }
  return { covey, pool, runs, forgotten, delegate, begin };
}

test("a snapshot is kept while any child needs it, across a restart, and then deleted", async () => {
  const { covey, forgotten, delegate, begin } = await withPool();
  const [first, second] = [await begin("a"), await begin("b")];
  first.end();
  await delegate("a");
  await covey.restart();
  expect([forgotten, first.isDiscarded, second.isDiscarded]).toEqual([[], true, false]);
  second.end();
  await delegate("b");
  await covey.restart();
  expect([forgotten, second.isDiscarded]).toEqual([["snapshot"], true]);
});

test("a session that stays open deletes a snapshot some minutes after its last use", async () => {
  const { covey, forgotten, delegate, begin } = await withPool();
  (await begin("a")).end();
  await delegate("a");
  expect(forgotten).toEqual([]);
  await covey.ports.clock.advance(600_000);
  expect(forgotten).toEqual(["snapshot"]);
});

test("changes that were still on their way when the session closed are fetched on resuming", async () => {
  const { covey, pool, delegate, begin } = await withPool();
  const unpacked: unknown[] = [];
  pool.unpack = (_worktree, _commit, checkpoints) =>
    unpacked.push(checkpoints) === 1 ? new Promise(() => {}) : Promise.resolve();
  const run = await begin("a");
  run.say({ kind: "checkpoint", parcel: "files" });
  run.end();
  await until(() => unpacked.length === 1, "the download");
  await covey.restart();
  expect(run.isDiscarded).toBe(false);
  expect((await delegate("a")).warnings).toBeUndefined();
  expect(unpacked).toEqual([["files"], ["files"]]);
});

test("changes that cannot be put in the worktree stay in the pool until they can", async () => {
  const { covey, pool, delegate, begin } = await withPool();
  pool.unpack = () => Promise.reject(new Error("The disk is full."));
  const run = await begin("a");
  run.say({ kind: "checkpoint", parcel: "files" });
  run.end();
  await until(() => JSON.stringify(covey.events).includes("tried again"), "the warning");
  expect(run.isDiscarded).toBe(false);
  pool.unpack = async () => {};
  await covey.ports.clock.advance(30_000);
  const { status, warnings } = await delegate("a");
  expect([status, warnings, run.isDiscarded]).toEqual(["completed", undefined, true]);
});

test("a resumed child whose run cannot be read says that its files may lack its work", async () => {
  const { covey, delegate, begin } = await withPool();
  (await begin("a")).fault = new CoveyError("Gone.");
  await covey.restart();
  expect(await delegate("a")).toMatchObject({ status: "failed", warnings: [expect.stringContaining("may lack")] });
});

test("a resume with the wrong key waits, and loses nothing", async () => {
  const { covey, delegate, begin } = await withPool();
  const run = await begin("a");
  run.fault = new CoveyError("Wrong key.", { code: "remote_mismatch" });
  await covey.restart();
  delegate("a").catch(() => {});
  await until(() => JSON.stringify(covey.events).includes("Wrong key."), "the warning");
  run.fault = undefined;
  run.end();
  await covey.restart();
  expect((await delegate("a")).text).toBe("Finished.");
});

test("a child whose run an earlier version began goes on in a new one", async () => {
  const { covey, runs, delegate, begin } = await withPool();
  (await begin("a")).fault = new CoveyError("Earlier.", { code: "remote_restart" });
  await covey.restart();
  const child = delegate("a");
  await until(() => runs.length === 2, "the second run");
  runs[1].end();
  expect([(await child).status, runs[0].isDiscarded]).toEqual(["completed", true]);
});

test("with fewer slots after a resume, no child waits for the budget that a queued one holds", async () => {
  const settings = { ...structuredClone(DEFAULT_SETTINGS), model: "scripted/model", maxBudgetUsd: 1 };
  const { covey, delegate, begin } = await withPool({ settings });
  const [first, second] = [await begin("a"), await begin("b")];
  second.reserve("1.1", 750);
  await until(() => second.answerTo("1.1"), "the reservation");
  settings.subagents.maxConcurrent = 1;
  await covey.restart();
  const children = Promise.all([delegate("a"), delegate("b")]);
  first.reserve("1.1", 700);
  await until(() => first.answerTo("1.1"), "the second reservation");
  expect(first.answerTo("1.1")).toMatchObject({ value: 250 });
  first.say({ kind: "repay", id: "1.1", end: "used" });
  first.end();
  second.say({ kind: "repay", id: "1.1", end: "used" });
  second.reserve("1.2", 900);
  await until(() => second.answerTo("1.2"), "the third reservation");
  expect(second.answerTo("1.2")).toMatchObject({ value: 900 });
  second.end();
  await children;
});
