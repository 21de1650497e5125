import { mkdtemp } from "node:fs/promises";
import { join } from "node:path";
import { CoveyError, codeOf, messageOf } from "@covey/contracts";
import type { AssignmentEnd, WorkerOptions } from "@covey/core";
import { POOL_VERSION, redact, versionMismatch } from "@covey/internal";
import { ApplicationFailure, Context } from "@temporalio/activity";
import { Attempts, MAX_LOST } from "./attempts.js";
import { LogChannel } from "./channel.js";
import { MISMATCH } from "./codec.js";
import type { Connections } from "./connections.js";
import type { Checkouts } from "./git/checkouts.js";
import type { Checkpoint, Snapshot } from "./git/packs.js";
import { Log } from "./log.js";
import { REMOTE } from "./server.js";
import { Blobs } from "./storage/blobs.js";
import { SnapshotExpired } from "./storage/results.js";
import { removeFolder } from "./worker-folder.js";
import type { Activities, RunInput } from "./workflows.js";

const HEARTBEAT_MS = 1000;
const MAX_FAULT_CHARS = 4000;

interface WorkerContext {
  connections: Connections;
  checkouts: Checkouts;
  folder: string;
  name: string;
  options: WorkerOptions;
}

export function answerPing(worker: string, draining: AbortSignal): Activities["coveyAnswer"] {
  return async () => {
    if (draining.aborted) throw ApplicationFailure.create({ message: "This worker takes no more children." });
    return { worker, version: POOL_VERSION };
  };
}

export function workOnChild(worker: WorkerContext): Activities["coveyWork"] {
  return async (input) => {
    const { log } = worker.options;
    const context = Context.current();
    const { attempt } = context.info;
    const attempts = new Attempts(context.info);
    if (attempts.areLost) throw ApplicationFailure.nonRetryable(`It has lost its worker ${MAX_LOST} times.`);
    const beat = (): void => context.heartbeat(attempts.counts);
    const heartbeat = setInterval(beat, HEARTBEAT_MS);
    log(`${input.id}: ${attempt === 1 ? "taken" : `taken over (attempt ${attempt})`}`);
    const end = await take(worker, input, context)
      .catch(async (error): Promise<AssignmentEnd> => {
        if (context.cancellationSignal.aborted) return "released";
        log(`${input.id}: ${messageOf(error)}`);
        const isLast = attempts.fail();
        beat();
        throw await failureOf(error, isLast, worker);
      })
      .finally(() => clearInterval(heartbeat));
    log(`${input.id}: ${end === "ended" ? "ended" : "handed over"}`);
    if (end === "ended") return;
    attempts.handOver();
    beat();
    throw ApplicationFailure.create({ message: "Its worker let go.", nextRetryDelay: 1 });
  };
}

/** The server stores a failure's message as it is, and this one may quote the child's work. So it goes in the details. */
async function failureOf(error: unknown, isLast: boolean, worker: WorkerContext): Promise<ApplicationFailure> {
  if (error instanceof SnapshotExpired) return ApplicationFailure.nonRetryable(error.message, error.code, error.key);
  const cause = redact(messageOf(error), worker.options.secrets()).slice(0, MAX_FAULT_CHARS);
  const message = `${cause} (on the worker ${worker.name})`;
  const nonRetryable = codeOf(error) === REMOTE.code || isLast;
  if (codeOf(error) === MISMATCH.code) return ApplicationFailure.create({ message, nonRetryable });
  const details = [await worker.connections.codec.encode(Buffer.from(message))];
  return ApplicationFailure.create({ message: `The worker ${worker.name} failed.`, details, nonRetryable });
}

async function take(
  { connections, checkouts, folder, name, options }: WorkerContext,
  { version = 2, id, order }: RunInput,
  context: Context,
): Promise<AssignmentEnd> {
  const signal = context.cancellationSignal;
  if (version !== POOL_VERSION) throw new CoveyError(versionMismatch(version, POOL_VERSION), MISMATCH);
  const { server } = connections;
  const blobs = new Blobs(connections);
  const log = new Log(server, id);
  const own = await mkdtemp(join(folder, "agent-"));
  try {
    return await options.take({
      order: await blobs.fromMessage(order, signal),
      epoch: context.info.attempt,
      worker: name,
      signal,
      draining: options.draining,
      openChannel: (listener, over) => new LogChannel(server, blobs, log, listener, over),
      checkOut: (branch, snapshot, checkpoints) =>
        checkouts.checkOut(own, branch, snapshot as Snapshot, checkpoints as Checkpoint[], {
          blobs,
          target: blobs.ofRun(log),
          secrets: options.secrets,
          signal,
        }),
    });
  } finally {
    await removeFolder(own);
  }
}
