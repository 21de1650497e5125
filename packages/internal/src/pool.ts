import { defineService, type Service } from "@covey/contracts";

export interface RemotePoolService {
  /** Waits a while for a worker. */
  ready(signal?: AbortSignal): Promise<void>;
  /** Rejects, with what to mend, unless this session can read what its unfinished children have done. */
  assertReadable(): Promise<void>;
}

export const REMOTE_POOL: Service<RemotePoolService> = defineService("covey.remote.pool", { passive: true });

/** Of all that passes between a session and the workers of its remote children. Raise it when any of that changes. */
export const POOL_VERSION = 3;

export function versionMismatch(session: number, worker: number, workerName?: string): string {
  const who = workerName ? `The worker ${workerName}` : "A worker";
  const age = worker < session ? "an earlier" : "a later";
  const versions = `pool protocol ${worker}, not ${session}`;
  return `${who} runs ${age} Covey than the session (${versions}). Install the same version on both.`;
}
