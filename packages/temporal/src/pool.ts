import { setMaxListeners } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { CoveyError } from "@covey/contracts";
import type { Pool, PoolOptions } from "@covey/core";
import { POOL_VERSION } from "@covey/internal";
import { MISMATCH } from "./codec.js";
import { openConnections } from "./connections.js";
import { deleteWorkflow } from "./executions.js";
import { firstReleaseRun } from "./first-release.js";
import type { Checkpoint } from "./git/packs.js";
import { WorktreeTransfer } from "./git/transfer.js";
import { ping } from "./ping.js";
import { type RunParts, remoteRun } from "./run.js";
import { StandIn } from "./stand-in.js";
import { Blobs } from "./storage/blobs.js";

const DEFAULT_WAIT_SECONDS = 30;
const READY_FOR_MS = 20_000;
/** Long enough for the rest of a batch to fail at once. */
const UNREADY_FOR_MS = 2000;
/** How long deletions may hold up the end of a session. What they leave expires. */
const CLEAN_UP_MS = 10_000;

/** Connects a session to the pool. Throws, saying what to do, if there is no server. */
export async function connectPool(options: PoolOptions): Promise<Pool> {
  const { codec, postgres, ...connections } = await openConnections(options);
  const standIn = new StandIn(connections.server, options.commandEnv);
  const server = { ...connections.server, needingWorker: standIn.needingWorker };
  const closed = new AbortController();
  const { signal } = closed;
  setMaxListeners(0, signal);
  const blobs = new Blobs({ server, codec, postgres });

  const deletions = new Set<Promise<void>>();
  const cleanUp: RunParts["cleanUp"] = (work) => {
    const done = work(signal)
      .then(() => {})
      .finally(() => deletions.delete(done));
    deletions.add(done);
    done.catch(() => {});
    return done;
  };
  const remove = (owner: string): void => void cleanUp(() => blobs.removeSnapshot(owner, signal));
  const transfer = new WorktreeTransfer(blobs, options, remove);
  const parts: RunParts = { server, codec, blobs, cleanUp, onExpired: (key) => transfer.expire(key) };
  const forgetPing = (id: string): void => void cleanUp(() => deleteWorkflow(server, id, signal));

  return {
    ready: remembered(() => ping(server, options.settings.waitSeconds ?? DEFAULT_WAIT_SECONDS, forgetPing)),
    errand(id, version = POOL_VERSION) {
      if (version > POOL_VERSION) throw new CoveyError("A later Covey began it. Install that version here.", MISMATCH);
      return version === 1 ? firstReleaseRun(parts, id) : remoteRun(parts, id, version);
    },
    async pack(worktree, pristine, isDenied) {
      const { snapshot, uploads } = await transfer.pack(worktree, pristine, isDenied);
      return { commit: snapshot.commit, parcel: snapshot, uploads };
    },
    unpack: (worktree, commit, checkpoints) => transfer.unpack(worktree, commit, checkpoints as Checkpoint[], signal),
    forget: (upload) => transfer.forget(upload),
    async close() {
      standIn.close();
      const deleted = transfer.close().then(() => Promise.allSettled(deletions));
      await Promise.race([deleted, sleep(CLEAN_UP_MS, undefined, { signal }).catch(() => {})]);
      closed.abort();
      await connections.close();
    },
  };
}

/** Siblings share one question, and its answer holds for a while. */
function remembered(ask: () => Promise<void>): () => Promise<void> {
  let last: { until: number; answer: Promise<void> } | undefined;
  return () => {
    if (last && Date.now() < last.until) return last.answer;
    const asked = { until: Number.POSITIVE_INFINITY, answer: ask() };
    const keepFor = (ms: number) => (): void => {
      asked.until = Date.now() + ms;
    };
    asked.answer.then(keepFor(READY_FOR_MS), keepFor(UNREADY_FOR_MS));
    last = asked;
    return asked.answer;
  };
}
