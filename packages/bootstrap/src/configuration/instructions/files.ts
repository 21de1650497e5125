// Reads instruction files and rules, with what they import.
import { existsSync, statSync } from "node:fs";
import { basename, dirname, join, sep } from "node:path";
import type { Diagnostic, Instruction, Paths } from "@covey/contracts";
import { isWithin } from "@covey/internal";
import { tryReadText, walkFiles } from "../files.js";
import { expandPath, realPath } from "../paths.js";
import { parseRuleFile } from "./rule-file.js";

const FILE_NAMES = ["AGENTS.md", "CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md"];
const RULE_FOLDERS = [".claude/rules", ".covey/rules"];
const MAX_IMPORT_DEPTH = 5;
const MAX_IMPORTS = 100;

export interface Found extends Instruction {
  real: string;
  /** The file that imports it, or its own path. */
  from: string;
}

/** A file to start from. A rule has the folder from which its `paths` start. */
export interface Source {
  path: string;
  ruleBase?: string;
}

export interface Reading {
  paths: Pick<Paths, "userHome">;
  diagnostics: Diagnostic[];
}

export function filesIn(folder: string): Source[] {
  return FILE_NAMES.map((name) => ({ path: join(folder, name) }));
}

export function rulesIn(folders: readonly string[], ruleBase: string, diagnostics: Diagnostic[]): Source[] {
  const files = folders.flatMap((folder) => walkFiles(folder, { diagnostics }));
  return files.flatMap(({ path }) => (/\.(md|markdown)$/i.test(path) ? { path, ruleBase } : []));
}

export function folderRules(folder: string, diagnostics: Diagnostic[]): Source[] {
  return rulesIn(
    RULE_FOLDERS.map((name) => join(folder, name)),
    folder,
    diagnostics,
  );
}

/** Each file, followed by those that it names as `@path`, which apply where it does. */
export function withImports(sources: readonly Source[], { paths, diagnostics }: Reading): Found[] {
  const found = new Map<string, Found>();
  let imports = 0;
  const add = ({ path, ruleBase }: Source, from: string, depth: number, inherited?: Instruction["scope"]): void => {
    if (!existsSync(path) || !statSync(path).isFile()) return;
    const real = realPath(path);
    // Two rules with different paths may import one file.
    const key = JSON.stringify([real, inherited]);
    if (found.has(key) || (depth > 0 && imports++ >= MAX_IMPORTS)) return;
    const whole = tryReadText(path, diagnostics)?.trim();
    if (depth === 0 && whole?.includes("\0"))
      diagnostics.push({ path, severity: "warning", message: "Skipped: it holds a NUL character, so it is not text." });
    if (!whole || whole.includes("\0")) return;
    const { text, scope = inherited } =
      ruleBase === undefined ? { text: whole } : parseRuleFile(whole, path, ruleBase, diagnostics);
    if (!text) return;
    found.set(key, { path, text, real, from, ...(scope && { scope }) });
    if (depth === MAX_IMPORT_DEPTH || !text.includes("@")) return;
    const prose = text.replace(/```[\s\S]*?(```|$)|`[^`\n]*`/g, "");
    for (const [, name = ""] of prose.matchAll(/(?:^|\s)@([\w~./][^\s,;)]{0,500})/g)) {
      add({ path: expandPath(name.replace(/[.:!?]+$/, ""), dirname(path), paths.userHome) }, path, depth + 1, scope);
    }
  };
  for (const source of sources) add(source, source.path, 0);
  return [...found.values()];
}

/** A link or an import can name any file. Private ones leave `root`, or are hidden as `.env` is. */
export function isPrivate({ real }: Found, root: string): boolean {
  return !isWithin(real, root) || basename(real).startsWith(".") || real.includes(`${sep}.git${sep}`);
}

/** Without the files that are held back, and without what those import. */
export function without(found: readonly Found[], isHeld: (file: Found) => boolean): Found[] {
  const held = new Set<string>();
  for (const file of found) if (isHeld(file) || held.has(file.from)) held.add(file.path);
  return found.filter(({ path }) => !held.has(path));
}
