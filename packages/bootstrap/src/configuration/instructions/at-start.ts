// The instructions that are known when a session opens: the user's, and those from far above the project down to its working folder.
import { statSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Diagnostic, Instruction, Paths } from "@covey/contracts";
import { projectFolders, realPath } from "../paths.js";
import { type Claim, claim, type Guarded, grantClaim } from "../trust/claims.js";
import { type Found, filesIn, folderRules, isPrivate, rulesIn, type Source, withImports, without } from "./files.js";

function userSources({ coveyHome, userHome, projectRoot }: Paths, diagnostics: Diagnostic[]): Source[] {
  const files = [join(coveyHome, "AGENTS.md"), join(coveyHome, "CLAUDE.md"), join(userHome, ".claude", "CLAUDE.md")];
  const rules = rulesIn([join(userHome, ".claude", "rules"), join(coveyHome, "rules")], projectRoot, diagnostics);
  return [...files.map((path) => ({ path })), ...rules];
}

export function readUserInstructions(paths: Paths, diagnostics: Diagnostic[]): Instruction[] {
  return plain(withImports(userSources(paths, diagnostics), { paths, diagnostics }));
}

/** What is private to the folder that names it needs trust. */
export function readProjectInstructions(paths: Paths, diagnostics: Diagnostic[]): Guarded<Instruction[]> {
  const { projectRoot, userHome, coveyHome } = paths;
  // In the home folder, the user's own files are not the project's.
  const isUsers = ({ path }: Source): boolean =>
    path === join(userHome, ".claude", "CLAUDE.md") ||
    [join(userHome, ".claude", "rules"), join(coveyHome, "rules")].some((folder) => path.startsWith(`${folder}/`)) ||
    dirname(path) === coveyHome;
  const read = (sources: Source[]): Found[] =>
    withImports(
      sources.filter((source) => !isUsers(source)),
      { paths, diagnostics },
    );
  const above = foldersAbove(projectRoot).map((root) => ({
    root,
    found: read([...filesIn(root), ...folderRules(root, diagnostics)].filter(isOwnedByUser)),
    isNew: true,
  }));
  const folders = projectFolders(paths);
  const groups = [
    ...above,
    { root: projectRoot, found: read(folders.flatMap(filesIn)), isNew: false },
    { root: projectRoot, found: read(folders.flatMap((folder) => folderRules(folder, diagnostics))), isNew: true },
  ].map(({ root, found, isNew }) => ({
    isNew,
    claims: found
      .filter((file) => isPrivate(file, root))
      .map(({ from, real }): Claim => (isNew ? grantClaim : claim)(from, `instructions read from ${real}`)),
    trusted: plain(found),
    untrusted: plain(without(found, (file) => isPrivate(file, root))),
  }));
  return {
    claims: groups.flatMap(({ claims }) => claims),
    trusted: groups.flatMap(({ trusted }) => trusted),
    untrusted: groups.flatMap(({ untrusted }) => untrusted),
    firstRelease: {
      claims: groups.flatMap(({ claims, isNew }) => (isNew ? [] : claims)),
      trusted: groups.flatMap((group) => (group.isNew ? group.untrusted : group.trusted)),
    },
  };
}

/** The outermost first, without the root of the file system. */
function foldersAbove(folder: string): string[] {
  const parent = dirname(folder);
  return parent === dirname(parent) ? [] : [...foldersAbove(parent), parent];
}

/** Anyone can leave a file in `/tmp`, or in a shared folder. */
function isOwnedByUser({ path }: Source): boolean {
  try {
    return [0, process.getuid?.()].includes(statSync(realPath(path), { throwIfNoEntry: false })?.uid ?? -1);
  } catch {
    return false;
  }
}

function plain(found: readonly Found[]): Instruction[] {
  return found.map(({ path, text, scope }) => ({ path, text, ...(scope && { scope }) }));
}

/** `CLAUDE.md` is often a copy of `AGENTS.md`. */
export function withoutRepeats(instructions: readonly Instruction[]): Instruction[] {
  return instructions.filter(
    ({ text, scope }, at) => scope || instructions.findIndex((other) => other.text === text && !other.scope) === at,
  );
}
