import { setTimeout as sleep } from "node:timers/promises";
import { CoveyError, messageOf } from "@covey/contracts";
import type { RemoteRun } from "@covey/core";
import { ApplicationFailure } from "@temporalio/client";
import { LogChannel, logId, ownerOf, startLog } from "./channel.js";
import type { Codec } from "./codec.js";
import { deleteWorkflows, missingWork, startOnce } from "./executions.js";
import { firstCause, isNotFound, REMOTE, retrying, type Server } from "./server.js";
import type { Blobs } from "./storage/blobs.js";
import type { RunInput } from "./workflows.js";

/** Long enough for the outcome to come the usual way. */
const OUTCOME_MS = 5000;

export interface RunParts {
  server: Server;
  codec: Codec;
  blobs: Blobs;
  /** Runs a deletion for as long as the pool is open, and a little longer. */
  cleanUp(work: (signal: AbortSignal) => Promise<void>): Promise<void>;
}

/** A run is a workflow with one activity, the logs of its messages, and its bulk data. */
export function remoteRun({ server, codec, blobs, cleanUp }: RunParts, id: string): RemoteRun {
  const owner = ownerOf(id);
  const workflowId = `${owner}run`;
  let isStartedHere = false;
  let channel: LogChannel | undefined;
  return {
    async start(manifest, signal) {
      isStartedHere = true;
      const order = await blobs.toMessage(owner, manifest, signal);
      await startLog(server, blobs, id, signal);
      const input: RunInput = { id, queue: server.queue, storage: blobs.storage, order };
      await startOnce(server, "coveyRun", workflowId, [input], signal);
    },
    openChannel(listener, signal) {
      channel = new LogChannel(server, blobs, id, listener, signal);
      return channel;
    },
    async failure(signal) {
      try {
        await retrying(server, signal, () => server.client.workflow.getHandle(workflowId).result());
      } catch (error) {
        if (!isNotFound(error)) throw new CoveyError(`The pool gave up on it: ${await reasonIn(error, codec)}`, REMOTE);
      }
      // No worker will take it again, so if its log holds no outcome, none will come.
      await sleep(OUTCOME_MS, undefined, { signal });
      throw missingWork(server);
    },
    discard: (hasEnded, hasMoved = true) =>
      cleanUp(async (signal) => {
        // One more than was read, which a worker may have begun.
        const logs = Array.from({ length: (channel?.part ?? 0) + 2 }, (_, part) => logId(id, part));
        await deleteWorkflows(server, [workflowId, ...logs], signal);
        await blobs.remove(owner, isStartedHere && hasEnded && !hasMoved, signal);
      }),
  };
}

async function reasonIn(error: unknown, codec: Codec): Promise<string> {
  const cause = firstCause(error);
  const [encoded] = (cause instanceof ApplicationFailure && cause.details) || [];
  if (!(encoded instanceof Uint8Array)) return messageOf(cause);
  return codec.decode(Buffer.from(encoded)).then(String, () => messageOf(cause));
}
