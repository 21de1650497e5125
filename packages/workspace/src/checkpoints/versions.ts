import { createHash } from "node:crypto";
import { type BigIntStats, closeSync, constants, lstatSync, openSync, readFileSync, readlinkSync } from "node:fs";
import { unlessMissing } from "../files/real-path.js";
import { onDisk } from "./names.js";

/** What a path holds. Null stands for nothing. */
export interface Version {
  kind: "file" | "link" | "folder";
  mode: number;
  /** Git's id of the very bytes, with no filter. For a file that was not read, `large:` or `unread:` and its stamp. */
  id: string;
}

export interface Read {
  version: Version;
  bytes?: Buffer;
}

export function idOf(bytes: Uint8Array): string {
  return createHash("sha1").update(`blob ${bytes.length}\0`).update(bytes).digest("hex");
}

export function wasRead({ id }: Version): boolean {
  return id !== "" && !id.includes(":");
}

export function isSame(a: Version | null, b: Version | null): boolean {
  return a && b ? a.kind === b.kind && a.mode === b.mode && a.id === b.id : a === b;
}

/** Undefined if nothing is there. A link is not followed. */
export function statOf(name: string): BigIntStats | undefined {
  return unlessMissing(() => lstatSync(onDisk(name), { bigint: true, throwIfNoEntry: false }));
}

/** Undefined for a pipe, socket or device. Without `mayRead`, a file is only described. */
export function readVersion(name: string, stats: BigIntStats, maxBytes: number, mayRead = true): Read | undefined {
  const mode = Number(stats.mode) & 0o7777;
  if (stats.isDirectory()) return { version: { kind: "folder", mode, id: "" } };
  if (!stats.isFile() && !stats.isSymbolicLink()) return undefined;
  const base = stats.isFile() ? ({ kind: "file", mode } as const) : ({ kind: "link", mode: 0o777 } as const);
  const isLarge = stats.isFile() && stats.size > maxBytes;
  const bytes = isLarge || !mayRead ? undefined : bytesOf(name, stats);
  if (bytes) return { version: { ...base, id: idOf(bytes) }, bytes };
  return { version: { ...base, id: `${isLarge ? "large" : "unread"}:${stats.size}:${stats.mtimeNs}` } };
}

function bytesOf(name: string, stats: BigIntStats): Buffer | undefined {
  let file: number | undefined;
  try {
    if (stats.isSymbolicLink()) return readlinkSync(onDisk(name), "buffer");
    // A command that is still at work may have put a pipe or a link there since.
    file = openSync(onDisk(name), constants.O_RDONLY | constants.O_NONBLOCK | constants.O_NOFOLLOW);
    return readFileSync(file);
  } catch {
    return undefined;
  } finally {
    if (file !== undefined) closeSync(file);
  }
}
