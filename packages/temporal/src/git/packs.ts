import { CoveyError } from "@covey/contracts";
import type { ProcessGit } from "@covey/internal/git";
import { REMOTE } from "../server.js";
import type { Blob, Blobs, Target } from "../storage/blobs.js";

/**
 * A commit without its history. `shared` holds the files of `tree`, and is uploaded once for all siblings; `own` holds
 * the rest.
 */
export interface Snapshot {
  commit: string;
  tree: string;
  shared: Blob;
  own: Blob;
  /** Whether the child has worked before, and so may be resolving conflicts. */
  isResumed: boolean;
}

/**
 * `head` is the child's last commit. `files` is a commit of its working files, equal to `head` if nothing is
 * uncommitted.
 */
export interface Checkpoint {
  head: string;
  files: string;
  /** The objects that are new since the snapshot and earlier checkpoints. */
  pack: Blob;
  /** Files with a new time of change. Touching one resolves a conflict that has no markers. */
  touched?: string[];
}

export interface Sender {
  blobs: Blobs;
  target: Target;
  secrets(): readonly string[];
  signal: AbortSignal;
}

/** Sends the objects that these revisions name, and the single objects in `more`. */
export async function sendPack(
  git: ProcessGit,
  { blobs, target, secrets, signal }: Sender,
  revisions: readonly string[],
  more: readonly string[] = [],
): Promise<Blob> {
  const listed = revisions.length > 0 ? (await git.run("rev-list", "--objects", ...revisions, "--")).split("\n") : [];
  const objects = [...more, ...listed.filter(Boolean)];
  await assertNoKey(git, objects, secrets());
  return blobs.upload(target, git.stream(["pack-objects", "--stdout", "--quiet"], linesOf(objects)), signal);
}

/** Throws if any object (an id, perhaps followed by a path) holds a key. It bisects the list to name the file. */
async function assertNoKey(git: ProcessGit, objects: readonly string[], keys: readonly string[]): Promise<void> {
  if (keys.length === 0 || !(await holdsKey(git, objects, keys))) return;
  let suspects = objects;
  while (suspects.length > 1) {
    const half = suspects.slice(0, suspects.length >> 1);
    suspects = (await holdsKey(git, half, keys)) ? half : suspects.slice(half.length);
  }
  const name = suspects[0]?.replace(/^\S+ ?/, "") || "A commit";
  const advice = "Take the key out, or untrack the file and add it to .gitignore.";
  throw new CoveyError(`${name} holds a provider key, which must not reach the Temporal server. ${advice}`, REMOTE);
}

async function holdsKey(git: ProcessGit, objects: readonly string[], keys: readonly string[]): Promise<boolean> {
  const overlap = Math.max(...keys.map((key) => Buffer.byteLength(key)));
  const ids = objects.map((object) => object.replace(/ .*/s, ""));
  let tail = Buffer.alloc(0);
  for await (const chunk of git.stream(["cat-file", "--batch", "--buffer"], linesOf(ids))) {
    const window = Buffer.concat([tail, chunk]);
    if (keys.some((key) => window.includes(key))) return true;
    tail = window.subarray(-overlap);
  }
  return false;
}

function linesOf(lines: readonly string[]): string {
  return lines.map((line) => `${line}\n`).join("");
}
