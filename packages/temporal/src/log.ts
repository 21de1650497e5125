import { randomUUID } from "node:crypto";
import { CoveyError } from "@covey/contracts";
import { ApplicationFailure, type WorkflowHandle, WorkflowUpdateFailedError } from "@temporalio/client";
import { MISMATCH } from "./codec.js";
import { deleteSeries, missingWork, query, startOnce } from "./executions.js";
import { isNotFound, retrying, type Server } from "./server.js";
import { attachmentQuery, attachUpdate, LOG_FULL, type StorageName } from "./workflows.js";

/** How the server fails an update whose workflow was ended before it could answer. */
const ENDED_FIRST = "AcceptedUpdateCompletedWorkflow";

/** A run's series of `coveyLog` workflows. Whoever finds one full begins the next. */
export class Log {
  /** The start of the name of all that the run stores. */
  readonly owner: string;
  /** Where the run's bulk data goes. The log's first message says so. */
  storage: StorageName = "temporal";
  readonly #server: Server;
  /** The last part that is known to have begun. */
  #newest = 0;
  #lastAttached: Promise<unknown> = Promise.resolve();

  constructor(server: Server, runId: string) {
    this.owner = `covey/${runId}/`;
    this.#server = server;
  }

  idOf(part: number): string {
    return `${this.owner}messages/${part}`;
  }

  async begin(part: number, signal: AbortSignal, ...first: string[]): Promise<void> {
    await startOnce(this.#server, "coveyLog", this.idOf(part), first, signal);
    this.#newest = Math.max(this.#newest, part);
  }

  /** Gives undefined if that part is full. */
  async unlessFull<T>(
    part: number,
    signal: AbortSignal,
    update: (log: WorkflowHandle) => Promise<T>,
  ): Promise<T | undefined> {
    const log = this.#server.client.workflow.getHandle(this.idOf(part));
    try {
      return await retrying(this.#server, signal, () => update(log));
    } catch (error) {
      const cause = error instanceof WorkflowUpdateFailedError ? error.cause : undefined;
      const type = cause instanceof ApplicationFailure ? cause.type : undefined;
      if (type === LOG_FULL) return undefined;
      if (type === ENDED_FIRST || isNotFound(error)) throw missingWork(this.#server);
      if (!cause) throw error;
      // Any worker on the queue may run this workflow, so one that was left out of an upgrade can refuse.
      throw new CoveyError(`A worker may run another version of Covey, since it answered: ${cause.message}`, MISMATCH);
    }
  }

  /** Gives the key for `readAttachment`. One goes at a time, since a worker's answer to all that wait may hold 4 MB. */
  attach(bytes: Buffer, signal: AbortSignal): Promise<string> {
    const attached = this.#lastAttached.then(async () => {
      for (;;) {
        const part = this.#newest;
        const options = { args: [bytes] as [Uint8Array], updateId: randomUUID() };
        const index = await this.#server.needingWorker(
          this.unlessFull(part, signal, (log) => log.executeUpdate(attachUpdate, options)),
        );
        if (index !== undefined) return `${this.idOf(part)}#${index}`;
        await this.begin(part + 1, signal);
      }
    });
    this.#lastAttached = attached.catch(() => {});
    return attached;
  }

  delete(signal: AbortSignal): Promise<void> {
    return deleteSeries(this.#server, (part) => this.idOf(part), 1, signal);
  }
}

export function readAttachment(server: Server, key: string, signal: AbortSignal): Promise<Uint8Array> {
  const at = key.lastIndexOf("#");
  return query(server, key.slice(0, at), signal, (log) => log.query(attachmentQuery, Number(key.slice(at + 1))));
}
