// In a large tree git finds the touched files several times faster than Node can. It is given an index of Covey's own,
// written from the stamps that Covey saw, so that no filter, setting or flag of the person's can hide a change.
import { type BigIntStats, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { ProcessGit } from "@covey/internal/git";
import type { Environment } from "../../environment.js";
import { type IndexEntry, indexOf } from "../../files/git-index.js";
import { pathOf } from "../names.js";

const BILLION = 1_000_000_000n;
const SETTLING_MS = 50;
const TIMEOUT_MS = 60_000;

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
  write(files: IndexEntry[]): void {
    files.sort(([a], [b]) => (a < b ? -1 : 1));
    const skipped = this.#root.length + 1;
    const index = indexOf(files.map(([name, stamp, id]) => [name.slice(skipped), stamp, id]));
    for (const name of ["objects", "refs"]) mkdirSync(join(this.#folder, name), { recursive: true });
    writeFileSync(join(this.#folder, "HEAD"), "ref: refs/heads/none\n");
    writeFileSync(join(this.#folder, "index"), index);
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
