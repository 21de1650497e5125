// Which files a call works on, and which instructions speak of those.
import { existsSync, statSync } from "node:fs";
import { dirname, resolve } from "node:path";
import type { Access, Diagnostic, Paths } from "@covey/contracts";
import { below, isWithin, transplant } from "@covey/internal";
import {
  type Found,
  filesIn,
  folderRules,
  isPrivate,
  withImports,
  without,
} from "../configuration/instructions/files.js";

/** What lies there is someone else's, and so are its instructions. */
const FOREIGN = /(^|\/)(node_modules|site-packages|\.git|\.claude|\.covey)(\/|$)/;
const MAX_WORDS = 40;

/** Of a command: its folder, and each word that names something there or where it first goes with `cd`. */
export function pathsOf(access: Access): string[] {
  if (access.kind === "read" || access.kind === "write") return [resolve(access.path)];
  if (access.kind !== "shell") return [];
  const words = [...(access.command.split("\n", 1)[0] ?? "").matchAll(/"([^"]*)"|'([^']*)'|[^\s;&|<>()=]+/g)]
    .slice(0, MAX_WORDS)
    .map(([bare, double, single]) => double ?? single ?? bare);
  const cwd = words[0] === "cd" && words[1] ? resolve(access.cwd, words[1]) : access.cwd;
  // In `npm test`, `test` is not the folder of that name.
  const named = words.filter((word) => /[/.]/.test(word)).map((word) => resolve(cwd, word));
  return [cwd, ...named].filter((path) => existsSync(path));
}

/** Reads the instructions of a project's subfolders, each folder once. */
export class Subfolders {
  readonly #paths: Paths;
  readonly #root: string;
  readonly #report: (diagnostic: Diagnostic) => void;
  readonly #known = new Map<string, Found[]>();

  /** `root` is the project's, or that of a worktree of it. */
  constructor(paths: Paths, root: string, report: (diagnostic: Diagnostic) => void) {
    this.#paths = paths;
    this.#root = root;
    this.#report = report;
  }

  /** Those of each folder on the way to a path, but for the folders that were read at the start. */
  leadingTo(path: string): Found[] {
    const original = transplant(path, this.#root, this.#paths.projectRoot);
    if (original === undefined || isWithin(this.#paths.cwd, original)) return [];
    return [...this.leadingTo(dirname(path)), ...(FOREIGN.test(below(path, this.#root)) ? [] : this.#in(path))];
  }

  #in(folder: string): Found[] {
    if (!isFolder(folder)) return [];
    const known = this.#known.get(folder);
    if (known) return known;
    const diagnostics: Diagnostic[] = [];
    const all = withImports([...filesIn(folder), ...folderRules(folder, diagnostics)], {
      paths: this.#paths,
      diagnostics,
    });
    const isHeld = (file: Found): boolean => isPrivate(file, this.#root);
    for (const { from, real } of all.filter(isHeld)) {
      const message = `${real} is not read: a subfolder's instructions take in no hidden file, and none outside the project. Name it in the project's own AGENTS.md.`;
      diagnostics.push({ path: from, severity: "warning", message });
    }
    for (const diagnostic of diagnostics) this.#report(diagnostic);
    const found = without(all, isHeld);
    this.#known.set(folder, found);
    return found;
  }
}

function isFolder(path: string): boolean {
  try {
    return statSync(path, { throwIfNoEntry: false })?.isDirectory() === true;
  } catch {
    return false;
  }
}
