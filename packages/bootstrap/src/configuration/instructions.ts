import { existsSync, statSync } from "node:fs";
import { basename, dirname, join, sep } from "node:path";
import type { Diagnostic, Paths } from "@covey/contracts";
import { isWithin } from "@covey/internal";
import { tryReadText } from "./files.js";
import { expandPath, projectFolders, realPath } from "./paths.js";
import { type Claim, claim, type Guarded } from "./trust/claims.js";

export interface Instruction {
  path: string;
  text: string;
}

const PROJECT_NAMES = ["AGENTS.md", "CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md"];
const MAX_IMPORT_DEPTH = 5;
const MAX_FILES = 100;

function userFiles({ coveyHome, userHome }: Paths): string[] {
  return [join(coveyHome, "AGENTS.md"), join(coveyHome, "CLAUDE.md"), join(userHome, ".claude", "CLAUDE.md")];
}

export function readUserInstructions(paths: Paths, diagnostics: Diagnostic[]): Instruction[] {
  return withImports(userFiles(paths), paths, diagnostics).map(({ path, text }) => ({ path, text }));
}

/** A link or an import can name any file, so one that leaves the project, or is hidden as `.env` is, needs trust. */
export function readProjectInstructions(paths: Paths, diagnostics: Diagnostic[]): Guarded<Instruction[]> {
  const own = userFiles(paths);
  const files = projectFolders(paths).flatMap((folder) => PROJECT_NAMES.map((name) => join(folder, name)));
  const found = withImports(
    files.filter((file) => !own.includes(file)),
    paths,
    diagnostics,
  );
  const claims: Claim[] = [];
  const held = new Set<string>();
  for (const { path, real, from } of found) {
    const isPrivate =
      !isWithin(real, paths.projectRoot) || basename(real).startsWith(".") || real.includes(`${sep}.git${sep}`);
    if (isPrivate || held.has(from)) held.add(path);
    if (isPrivate) claims.push(claim(from, `instructions read from ${real}`));
  }
  const trusted = found.map(({ path, text }) => ({ path, text }));
  return { claims, trusted, untrusted: trusted.filter(({ path }) => !held.has(path)) };
}

type Found = Instruction & { real: string; from: string };

/** Each file, followed by those that it names as `@path`. */
function withImports(files: readonly string[], { userHome }: Paths, diagnostics: Diagnostic[]): Found[] {
  const found = new Map<string, Found>();
  const add = (path: string, from: string, depth: number): void => {
    if (found.size >= MAX_FILES || !existsSync(path) || !statSync(path).isFile()) return;
    const real = realPath(path);
    const text = found.has(real) ? undefined : tryReadText(path, diagnostics)?.trim();
    if (!text || text.includes("\0")) return;
    found.set(real, { path, text, real, from });
    if (depth === MAX_IMPORT_DEPTH || !text.includes("@")) return;
    const prose = text.replace(/```[\s\S]*?(```|$)|`[^`\n]*`/g, "");
    for (const [, name = ""] of prose.matchAll(/(?:^|\s)@([\w~./][^\s,;)]{0,500})/g)) {
      add(expandPath(name.replace(/[.:!?]+$/, ""), dirname(path), userHome), path, depth + 1);
    }
  };
  for (const file of files) add(file, file, 0);
  return [...found.values()];
}

/** `CLAUDE.md` is often a copy of `AGENTS.md`. */
export function withoutRepeats(instructions: readonly Instruction[]): Instruction[] {
  return instructions.filter(({ text }, at) => instructions.findIndex((other) => other.text === text) === at);
}
