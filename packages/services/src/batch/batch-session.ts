import { randomUUID } from "node:crypto";
import { type Covey, CoveyError, type SessionOptions } from "@covey/contracts";
import { type EarlierChildren, earlierChildren } from "./earlier-runs.js";
import type { ItemSource } from "./items.js";
import { type BatchTask, taskDigest } from "./run-batch.js";

/**
 * The session of a batch: the latest one of the same task, source and folder, or else a new one.
 * Its id is a UUID that starts with their digest, so nothing but the store is needed to find it.
 */
export async function batchSession(
  { ports, configuration }: Pick<Covey, "ports" | "configuration">,
  batch: BatchTask & ItemSource & { fresh?: boolean },
): Promise<Pick<SessionOptions, "id" | "resume">> {
  const { idPrefix, sessions } = await sessionsOf({ ports, configuration }, batch);
  const [latest] = sessions;
  if (latest?.live) throw new CoveyError("This batch is already running in another process.", { code: "session_busy" });
  return latest && !batch.fresh ? { resume: latest.id } : { id: idPrefix + randomUUID().slice(idPrefix.length) };
}

/** For `runBatch`'s `earlier`: the children of the stored runs of this batch. Ask before the new session is opened. */
export async function earlierBatch(
  covey: Pick<Covey, "ports" | "configuration">,
  batch: BatchTask & ItemSource,
): Promise<EarlierChildren> {
  const { sessions } = await sessionsOf(covey, batch);
  const ids = sessions.map(({ id }) => id);
  return earlierChildren(covey.ports.store, ids);
}

/** Newest first. */
async function sessionsOf(
  { ports, configuration }: Pick<Covey, "ports" | "configuration">,
  batch: BatchTask & ItemSource,
) {
  const digest = taskDigest(batch, [configuration.paths.cwd, batch.each, batch.itemsFile]);
  const idPrefix = digest.replace(/^(.{8})(.{4})(.{3})(.{3}).*/, "$1-$2-8$3-8$4-");
  return { idPrefix, sessions: (await ports.store.list({ idPrefix })).sort((a, b) => b.createdAt - a.createdAt) };
}

/** Random UUIDs are of version 4, and those that are made above of version 8. */
export function isBatchId(sessionId: string): boolean {
  return /^[\da-f]{8}-[\da-f]{4}-8[\da-f]{3}-8[\da-f]{3}-/.test(sessionId);
}
