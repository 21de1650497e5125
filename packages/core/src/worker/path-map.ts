import { resolve } from "node:path";
import type { Entry, LogRecord } from "@covey/contracts";
import { defineNote, z } from "@covey/contracts";
import { transplant } from "@covey/internal";
import { type Input, replacing, withPaths } from "../plugins/remote/paths.js";
import type { RunManifest } from "../plugins/remote/protocol.js";

/** Every folder in which the child has worked. */
export const COPIES = defineNote("copies", z.array(z.string()), { mirror: true });

export function copiesIn(log: readonly LogRecord[]): string[] {
  const { entry } = log.findLast(({ entry }) => entry.type === "note" && entry.name === COPIES.name) ?? {};
  return entry?.type === "note" ? (entry.value as string[]) : [];
}

/** A child's conversation names its parent's checkout and its earlier copies. They all mean the copy that it has now. */
export class PathMap {
  readonly root: string;
  readonly cwd: string;
  readonly copies: string[];
  readonly #origin: string;
  readonly #earlier: string[];
  readonly #aliases: string[];

  constructor({ origin, worktree, spec }: RunManifest, root: string, earlier: readonly string[]) {
    this.root = root;
    this.copies = [...earlier, root];
    this.#origin = origin;
    this.#earlier = [...earlier];
    // One may lie in another, as a worktree in a home folder under git does.
    this.#aliases = [root, origin, worktree.path, ...earlier].sort((a, b) => b.length - a.length);
    this.cwd = this.here(spec.cwd);
  }

  inputHere(input: Input): Input {
    const moved = withPaths(input, (path) => this.here(path));
    return typeof input.command === "string" ? { ...moved, command: this.#withoutEarlier(input.command) } : moved;
  }

  /** As the parent's hooks would know its files. */
  inputAtParent(input: Input): Input {
    return withPaths(input, (path) => transplant(resolve(this.cwd, path), this.root, this.#origin) ?? path);
  }

  /** Notes say which files the child has read, and where its shell is. */
  entryHere(entry: Entry): Entry {
    if (entry.type !== "note" || entry.name === COPIES.name || entry.value === undefined) return entry;
    const value = this.#withoutEarlier(entry.value);
    return { ...entry, name: this.noteHere(entry.name), value };
  }

  noteHere(name: string): string {
    return name.replace(/(?<=^read:).+/s, (path) => this.here(path));
  }

  here(path: string): string {
    return this.#aliases.flatMap((alias) => transplant(path, alias, this.root) ?? [])[0] ?? path;
  }

  /** A copy's path is unique, so it is safe to replace in any text. The parent's path is not. */
  #withoutEarlier<T>(value: T): T {
    return replacing(value, this.#earlier, this.root);
  }
}
