import { mkdtemp } from "node:fs/promises";
import { join } from "node:path";
import { codeOf, messageOf } from "@covey/contracts";
import type { AssignmentEnd, WorkerOptions } from "@covey/core";
import { redact } from "@covey/internal";
import { ApplicationFailure, Context } from "@temporalio/activity";
import { LogChannel, ownerOf } from "./channel.js";
import { MISMATCH } from "./codec.js";
import type { Connections } from "./connections.js";
import type { Checkouts } from "./git/checkouts.js";
import type { Checkpoint, Snapshot } from "./git/packs.js";
import { REMOTE } from "./server.js";
import { Blobs } from "./storage/blobs.js";
import { WorkflowStorage } from "./storage/workflow-storage.js";
import { removeFolder } from "./worker-folder.js";
import type { Activities, RunInput } from "./workflows.js";

const HEARTBEAT_MS = 1000;
/** A fault may be one worker's own, such as a full disk, so a few others get to try. */
const MAX_FAULTY_ATTEMPTS = 5;
const MAX_FAULT_CHARS = 4000;

interface WorkerContext {
  connections: Connections;
  checkouts: Checkouts;
  folder: string;
  name: string;
  options: WorkerOptions;
}

export function answerPing(draining: AbortSignal): Activities["coveyAnswer"] {
  return async () => {
    if (draining.aborted) throw ApplicationFailure.create({ message: "This worker takes no more children." });
  };
}

export function workOnChild(worker: WorkerContext): Activities["coveyWork"] {
  return async (input) => {
    const { log } = worker.options;
    const context = Context.current();
    const { attempt } = context.info;
    const heartbeat = setInterval(() => context.heartbeat(), HEARTBEAT_MS);
    log(`${input.id}: ${attempt === 1 ? "taken" : `taken over (attempt ${attempt})`}`);
    const end = await take(worker, input, context)
      .catch(async (error): Promise<AssignmentEnd> => {
        if (context.cancellationSignal.aborted) return "released";
        log(`${input.id}: ${messageOf(error)}`);
        throw await failureOf(error, attempt, worker);
      })
      .finally(() => clearInterval(heartbeat));
    log(`${input.id}: ${end === "ended" ? "ended" : "handed over"}`);
    if (end === "released") throw ApplicationFailure.create({ message: "Its worker let go.", nextRetryDelay: 1 });
  };
}

/** The server stores a failure's message as it is, and this one may quote the child's work. So it goes in the details. */
async function failureOf(error: unknown, attempt: number, worker: WorkerContext): Promise<ApplicationFailure> {
  const cause = redact(messageOf(error), worker.options.secrets()).slice(0, MAX_FAULT_CHARS);
  const message = `${cause} (on the worker ${worker.name})`;
  const nonRetryable = codeOf(error) === REMOTE.code || attempt >= MAX_FAULTY_ATTEMPTS;
  if (codeOf(error) === MISMATCH.code) return ApplicationFailure.create({ message, nonRetryable });
  const details = [await worker.connections.codec.encode(Buffer.from(message))];
  return ApplicationFailure.create({ message: `The worker ${worker.name} failed.`, details, nonRetryable });
}

async function take(
  { connections: { server, codec, postgres }, checkouts, folder, name, options }: WorkerContext,
  { id, storage, order }: RunInput,
  context: Context,
): Promise<AssignmentEnd> {
  const signal = context.cancellationSignal;
  const blobs = new Blobs(codec, { temporal: new WorkflowStorage(server), postgres }, storage);
  const sender = { blobs, owner: ownerOf(id), secrets: options.secrets, signal };
  const own = await mkdtemp(join(folder, "agent-"));
  try {
    return await options.take({
      order: await blobs.fromMessage(order, signal),
      epoch: context.info.attempt,
      worker: name,
      signal,
      draining: options.draining,
      openChannel: (listener, over) => new LogChannel(server, blobs, id, listener, over),
      checkOut: (branch, snapshot, checkpoints) =>
        checkouts.checkOut(own, branch, snapshot as Snapshot, checkpoints as Checkpoint[], sender),
    });
  } finally {
    await removeFolder(own);
  }
}
