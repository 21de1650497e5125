import { mkdtemp } from "node:fs/promises";
import { join } from "node:path";
import { codeOf, messageOf } from "@covey/contracts";
import type { AssignmentEnd, WorkerOptions } from "@covey/core";
import { ApplicationFailure, Context } from "@temporalio/activity";
import type { Checkouts } from "./git/checkouts.js";
import type { Checkpoint, Snapshot } from "./git/packs.js";
import { fromPayload, type Payload } from "./history/blobs.js";
import { HistoryChannel } from "./history/channel.js";
import { REMOTE, type Server } from "./server.js";
import { removeFolder } from "./worker-folder.js";
import type { Activities, RunInput } from "./workflows.js";

const HEARTBEAT_MS = 1000;
/** A fault may be one worker's own, such as a full disk, so a few others get to try. */
const MAX_FAULTY_ATTEMPTS = 5;

interface WorkerContext {
  server: Server;
  checkouts: Checkouts;
  folder: string;
  name: string;
  options: WorkerOptions;
}

export function childActivities(worker: WorkerContext): Activities {
  return {
    async coveyRunChild(input) {
      const { log } = worker.options;
      const context = Context.current();
      const { attempt } = context.info;
      const heartbeat = setInterval(() => context.heartbeat(), HEARTBEAT_MS);
      log(`${input.id}: ${attempt === 1 ? "taken" : `taken over (attempt ${attempt})`}`);
      const end = await take(worker, input, context)
        .catch((error): AssignmentEnd => {
          if (context.cancellationSignal.aborted) return "released";
          log(`${input.id}: ${messageOf(error)}`);
          const nonRetryable = codeOf(error) === REMOTE.code || attempt >= MAX_FAULTY_ATTEMPTS;
          throw ApplicationFailure.create({
            message: `${messageOf(error)} (on the worker ${worker.name})`,
            nonRetryable,
          });
        })
        .finally(() => clearInterval(heartbeat));
      log(`${input.id}: ${end === "ended" ? "ended" : "handed over"}`);
      if (end === "released") throw ApplicationFailure.create({ message: "Its worker let go.", nextRetryDelay: 1 });
    },
  };
}

async function take(
  { server, checkouts, folder, name, options }: WorkerContext,
  { id, order }: RunInput,
  context: Context,
): Promise<AssignmentEnd> {
  const signal = context.cancellationSignal;
  const own = await mkdtemp(join(folder, "agent-"));
  try {
    return await options.take({
      order: await fromPayload(server, order as Payload, signal),
      epoch: context.info.attempt,
      worker: name,
      signal,
      draining: options.draining,
      openChannel: (listener, over) => new HistoryChannel(server, id, listener, over),
      checkOut: (branch, snapshot, checkpoints) =>
        checkouts.checkOut(own, branch, snapshot as Snapshot, checkpoints as Checkpoint[], signal),
    });
  } finally {
    await removeFolder(own);
  }
}
