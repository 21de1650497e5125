// Asks the person's repository which files may differ from `HEAD`. Nothing is written to it, and no filter of its runs.
import { buffer, text } from "node:stream/consumers";
import { ProcessGit } from "@covey/internal/git";
import type { Environment } from "../environment.js";

/** Larger files are not held, so their lines are not counted. */
export const MAX_FILE_BYTES = 4 * 1024 * 1024;
export const MAX_HELD_BYTES = 64 * 1024 * 1024;

const TIMEOUT_MS = 30_000;
const STATUS = [
  ...["status", "--porcelain=v2", "-z", "--branch", "--no-ahead-behind"],
  ...["--untracked-files=all", "--no-renames", "--ignore-submodules=all"],
];
/** For each kind of status line: how many words come before its path, and which give the mode and id in `HEAD`. */
const LAYOUTS: Record<string, { words: number; mode?: number; id?: number }> = {
  "1": { words: 8, mode: 3, id: 6 },
  u: { words: 10, mode: 4, id: 8 },
  "?": { words: 1 },
};

/** A file as a commit has it. */
export interface Committed {
  id: string;
  isExecutable: boolean;
}

export class Repository {
  readonly #open: (variables: Record<string, string>) => ProcessGit;
  #git: Promise<ProcessGit> | undefined;
  #head: string | undefined;

  constructor(env: Environment, cwd: string) {
    const quiet = { GIT_OPTIONAL_LOCKS: "0", GIT_NO_LAZY_FETCH: "1" };
    this.#open = (variables) =>
      new ProcessGit(env, { cwd, timeoutMs: TIMEOUT_MS, variables: { ...quiet, ...variables } });
  }

  /**
   * `unsure` may differ from the present `HEAD`. `committed` says how the `HEAD` of the last look had those, and the
   * paths that a commit or a checkout has changed since. Null is for one that it lacked.
   */
  async look(): Promise<{ unsure: string[]; committed: Map<string, Committed | null> }> {
    this.#git ??= this.#withoutFilters();
    const git = await this.#git;
    const lines = await git.fields(...STATUS);
    const unsure: string[] = [];
    const committed = new Map<string, Committed | null>();
    for (const line of lines) {
      const words = line.split(" ");
      const layout = LAYOUTS[words[0] ?? ""];
      if (!layout) continue;
      const path = words.slice(layout.words).join(" ");
      unsure.push(path);
      if (layout.mode && layout.id) committed.set(path, fileOf(words[layout.mode], words[layout.id]));
    }
    const named = /^# branch\.oid ([\da-f]+)$/.exec(lines.find((line) => line.startsWith("# branch.oid")) ?? "")?.[1];
    const [earlier, head] = [this.#head, named ?? (await git.run("hash-object", "-t", "tree", "/dev/null"))];
    this.#head = head;
    if (earlier === undefined || earlier === head) return { unsure, committed };

    const fields = await git.fields("diff-tree", "-r", "-z", "--no-renames", "--ignore-submodules", earlier, head);
    for (let at = 0; at < fields.length; at += 2) {
      const [mode, , id] = (fields[at] ?? "").slice(1).split(" ");
      committed.set(fields[at + 1] ?? "", fileOf(mode, id));
    }
    return { unsure, committed };
  }

  /** The blobs, by id, but for those that are missing or too large. */
  async contents(ids: readonly string[]): Promise<Map<string, Uint8Array>> {
    const blobs = new Map<string, Uint8Array>();
    const git = await this.#git;
    if (!git || ids.length === 0) return blobs;
    const listed = await text(git.stream(["cat-file", "--batch-check"], `${[...new Set(ids)].join("\n")}\n`));
    const sizes = new Map<string, number>();
    let room = MAX_HELD_BYTES;
    for (const [, id = "", size] of listed.matchAll(/^(\w+) blob (\d+)$/gm)) {
      if (Number(size) > Math.min(room, MAX_FILE_BYTES)) continue;
      sizes.set(id, Number(size));
      room -= Number(size);
    }
    if (sizes.size === 0) return blobs;
    const output = await buffer(git.stream(["cat-file", "--batch"], `${[...sizes.keys()].join("\n")}\n`));
    let at = 0;
    for (const [id, size] of sizes) {
      const start = output.indexOf("\n", at) + 1;
      blobs.set(id, Buffer.from(output.subarray(start, start + size)));
      at = start + size + 1;
    }
    return blobs;
  }

  /** A filter such as LFS's would write to `.git` while git compares a file. */
  async #withoutFilters(): Promise<ProcessGit> {
    const names = await this.#open({}).ask("config", "--name-only", "--get-regexp", "^filter\\.");
    const keys = names?.split("\n") ?? [];
    const settings = keys.flatMap((key, index) => [
      [`GIT_CONFIG_KEY_${index}`, key],
      [`GIT_CONFIG_VALUE_${index}`, key.endsWith(".required") ? "false" : ""],
    ]);
    return this.#open(
      keys.length > 0 ? { ...Object.fromEntries(settings), GIT_CONFIG_COUNT: String(keys.length) } : {},
    );
  }
}

function fileOf(mode = "", id = ""): Committed | null {
  return /^1[02]0/.test(mode) ? { id, isExecutable: mode === "100755" } : null;
}
