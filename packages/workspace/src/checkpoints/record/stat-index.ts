// In a large tree git finds the touched files several times faster than Node can. It is given an index of Covey's own,
// written from the stamps that Covey saw, so that no filter, setting or flag of the person's can hide a change.
import { createHash } from "node:crypto";
import { type BigIntStats, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { ProcessGit } from "@covey/internal/git";
import type { Environment } from "../../environment.js";
import { pathOf } from "../names.js";

const STAMP_BYTES = 40;
const INODE_AT = 20;
const NAME_AT = 62;
const BILLION = 1_000_000_000n;
const SETTLING_MS = 50;
const TIMEOUT_MS = 60_000;

const scratch = Buffer.alloc(STAMP_BYTES);

/** While it stays the same, so has the file. It is laid out as the start of an entry in git's index. */
export function stampOf(stats: BigIntStats): string {
  const { ctimeNs, mtimeNs, dev, ino, uid, gid, size } = stats;
  const mode = stats.isSymbolicLink() ? 0o120000n : stats.mode & 0o100n ? 0o100755n : 0o100644n;
  const times = [ctimeNs / BILLION, ctimeNs % BILLION, mtimeNs / BILLION, mtimeNs % BILLION];
  let at = 0;
  for (const field of [...times, dev, ino, mode, uid, gid, size])
    at = scratch.writeUInt32BE(Number(BigInt.asUintN(32, field)), at);
  return scratch.toString("latin1");
}

export function inodeIn(stamp: string): string {
  return stamp.slice(INODE_AT, INODE_AT + 4);
}

/** A `fresh` file may change again and keep its stamp. Only an `old` one can be left to git, which compares whole seconds. */
export type Age = "fresh" | "settled" | "old";

export function ageOf({ ctimeNs, ctimeMs }: BigIntStats): Age {
  const tick = ctimeNs % BILLION === 0n ? 2000 : SETTLING_MS;
  const age = Date.now() - Number(ctimeMs);
  return age <= tick ? "fresh" : age <= tick + 1000 ? "settled" : "old";
}

export class StatIndex {
  readonly #root: string;
  readonly #folder: string;
  readonly #git: ProcessGit;

  /** `folder` becomes its git folder. */
  constructor(root: string, folder: string, { PATH }: Environment) {
    this.#root = root;
    this.#folder = folder;
    const cwd = pathOf(root);
    const variables = { GIT_DIR: folder, GIT_WORK_TREE: cwd, GIT_CONFIG_NOSYSTEM: "1" };
    this.#git = new ProcessGit({ PATH }, { cwd, variables, timeoutMs: TIMEOUT_MS });
  }

  /** Each file is a full name, its stamp and its id. */
  write(files: [string, string, string][]): void {
    files.sort(([a], [b]) => (a < b ? -1 : 1));
    const skipped = this.#root.length + 1;
    const lengthOf = (name: string): number => (NAME_AT + name.length - skipped + 8) & ~7;
    const index = Buffer.alloc(files.reduce((sum, [name]) => sum + lengthOf(name), 12));
    index.write("DIRC");
    index.writeUInt32BE(2, 4);
    let at = index.writeUInt32BE(files.length, 8);
    for (const [name, stamp, id] of files) {
      index.write(stamp, at, "latin1");
      index.write(id, at + STAMP_BYTES, "hex");
      index.writeUInt16BE(Math.min(name.length - skipped, 0xfff), at + NAME_AT - 2);
      index.write(name.slice(skipped), at + NAME_AT, "latin1");
      at += lengthOf(name);
    }
    for (const name of ["objects", "refs"]) mkdirSync(join(this.#folder, name), { recursive: true });
    writeFileSync(join(this.#folder, "HEAD"), "ref: refs/heads/none\n");
    writeFileSync(join(this.#folder, "index"), Buffer.concat([index, createHash("sha1").update(index).digest()]));
  }

  /** The files whose stamp is no longer the one that was written. */
  async touched(): Promise<string[]> {
    const names = await buffer(this.#git.stream(["diff-files", "-z", "--name-only", "--no-renames"], ""));
    return names
      .toString("latin1")
      .split("\0")
      .flatMap((name) => (name ? `${this.#root}/${name}` : []));
  }
}
