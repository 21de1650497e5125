import { setTimeout as sleep } from "node:timers/promises";
import { CoveyError, messageOf } from "@covey/contracts";
import type { RemoteRun } from "@covey/core";
import { POOL_VERSION } from "@covey/internal";
import { ApplicationFailure } from "@temporalio/client";
import { LogChannel, startLog } from "./channel.js";
import type { Codec } from "./codec.js";
import { deleteWorkflow, missingWork, RESTART, startOnce, terminate } from "./executions.js";
import { Log } from "./log.js";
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
  cleanUp(work: (signal: AbortSignal) => Promise<unknown>): Promise<void>;
  /** Hears of a snapshot's chunk that the server no longer has. */
  onExpired(key: string): void;
}

/** A run is a workflow with one activity, the log of its messages, and its bulk data. */
export function remoteRun(parts: RunParts, id: string, version: number): RemoteRun {
  const { server, blobs, cleanUp } = parts;
  const log = new Log(server, id);
  const workflowId = `${log.owner}run`;
  return {
    async start(manifest, signal) {
      await startLog(log, blobs, signal);
      const input: RunInput = { version, id, queue: server.queue, order: await blobs.toMessage(log, manifest, signal) };
      await startOnce(server, "coveyRun", workflowId, [input], signal);
    },
    openChannel: (listener, signal) => new LogChannel(server, blobs, log, listener, signal),
    async failure(signal) {
      if (version < POOL_VERSION) {
        await terminate(server, workflowId, signal);
        throw new CoveyError("An earlier Covey began this run.", RESTART);
      }
      try {
        await retrying(server, signal, () => server.client.workflow.getHandle(workflowId).result());
      } catch (error) {
        if (!isNotFound(error)) throw await failureOf(firstCause(error), parts);
      }
      // No worker will take it again, so if its log holds no outcome, none will come.
      await sleep(OUTCOME_MS, undefined, { signal });
      throw missingWork(server);
    },
    discard: () =>
      cleanUp(async (signal) => {
        await deleteWorkflow(server, workflowId, signal);
        await blobs.removeRun(log, signal);
      }),
  };
}

async function failureOf(cause: unknown, { codec, onExpired }: RunParts): Promise<CoveyError> {
  const failure = cause instanceof ApplicationFailure ? cause : undefined;
  const [detail] = failure?.details ?? [];
  if (failure?.type === RESTART.code) {
    onExpired(String(detail));
    return new CoveyError(failure.message, RESTART);
  }
  const decoded = detail instanceof Uint8Array && (await codec.decode(Buffer.from(detail)).then(String, () => ""));
  return new CoveyError(`The pool gave up on it: ${decoded || messageOf(cause)}`, REMOTE);
}
