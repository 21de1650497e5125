// Each agent notes what it has seen of a file, so that it cannot overwrite a change that it does not know of.
import { hash } from "node:crypto";
import { type Agent, CoveyError, type FileInfo, type Files } from "@covey/contracts";
import { hasTool } from "@covey/internal";
import { FILES_SEEN, noteWithResult } from "../notes.js";

/** A larger file is never held in memory whole, so it cannot be edited. */
export const MAX_WHOLE_BYTES = 16 * 1024 * 1024;
export const PIECE_BYTES = 256 * 1024;

export interface Snapshot {
  /** The content, or just its start if it is not `whole`. */
  bytes: Uint8Array;
  whole: boolean;
  fingerprint: string;
}

/** A hash of the content. Size and modification time would miss a same-size change within one clock tick. */
export function fingerprintOf(bytes: Uint8Array): string {
  return hash("sha256", bytes, "base64url").slice(0, 22);
}

export async function takeSnapshot(files: Files, path: string, info: FileInfo): Promise<Snapshot> {
  if (info.size <= MAX_WHOLE_BYTES) {
    // Files such as those of /proc claim to be empty, and some never end.
    const bytes = await files.read(path, info.size === 0 ? { start: 0, length: MAX_WHOLE_BYTES } : undefined);
    return { bytes, whole: true, fingerprint: fingerprintOf(bytes) };
  }
  const bytes = await files.read(path, { start: 0, length: PIECE_BYTES });
  return { bytes, whole: false, fingerprint: `${fingerprintOf(bytes)}:${info.size}:${info.modifiedAt}` };
}

export function noteSeen(agent: Agent, realPath: string, fingerprint: string): void {
  noteWithResult(agent, FILES_SEEN.at(realPath), fingerprint);
}

export function requireSeen(agent: Agent, realPath: string, { fingerprint }: Snapshot): void {
  const seen = FILES_SEEN.at(realPath).get(agent);
  if (seen === fingerprint) return;
  if (!hasTool(agent, "Read"))
    throw new CoveyError(`${realPath} exists, and you have no tool to read it with, so you cannot change it.`);
  throw new CoveyError(
    seen === undefined
      ? `You have not read ${realPath}. Read it first, then try again.`
      : `${realPath} has changed since you read it. Read it again, then redo your change.`,
  );
}
