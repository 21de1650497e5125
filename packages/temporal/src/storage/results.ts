// A snapshot's chunks, each the result of a workflow that ends at once. Temporal keeps those for its retention period.
import { CoveyError } from "@covey/contracts";
import { RESTART, startOnce } from "../executions.js";
import { isNotFound, retrying, type Server } from "../server.js";

/** The session still has the files, and can send them again. */
export class SnapshotExpired extends CoveyError {
  readonly key: string;

  constructor(key: string) {
    super("The server no longer has the files that it started from.", RESTART);
    this.key = key;
  }
}

export function putResult(server: Server, key: string, bytes: Buffer, signal: AbortSignal): Promise<void> {
  return startOnce(server, "coveyBytes", key, [bytes], signal);
}

export function getResult(server: Server, key: string, signal: AbortSignal): Promise<Uint8Array> {
  return retrying<Uint8Array>(server, signal, () => server.client.workflow.getHandle(key).result()).catch((error) => {
    throw isNotFound(error) ? new SnapshotExpired(key) : error;
  });
}
