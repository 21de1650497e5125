import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Paths } from "@covey/contracts";
import { projectFolders, realPath } from "../paths.js";

/** Where profiles, skills and commands are looked for. Each is a folder or a file, and the first wins. */
export interface DefinitionFolders {
  agents: readonly string[];
  skills: readonly string[];
  commands: readonly string[];
  workflows?: readonly string[];
}

const CONVENTIONS = [".covey", ".claude", ".zcode", ".gemini", ".opencode"];

const OTHER_CLIENTS = /(\.zcode|\.gemini|opencode)$/;

function userRoots({ coveyHome, userHome }: Paths): string[] {
  return [coveyHome, ...[...CONVENTIONS.slice(1), ".config/opencode"].map((name) => join(userHome, name))];
}

export function userDefinitionFolders(paths: Paths): DefinitionFolders {
  return foldersUnder(userRoots(paths));
}

/** The nearest folder comes first. In the home folder, the user's own are not the project's. */
export function projectDefinitionFolders(paths: Paths): DefinitionFolders {
  const folders = projectFolders(paths).reverse();
  const roots = folders.flatMap((folder) => CONVENTIONS.map((name) => join(folder, name)));
  const own = userRoots(paths).map(realPath);
  return foldersUnder(roots.filter((root) => existsSync(root) && !own.includes(realPath(root))));
}

function foldersUnder(candidates: readonly string[]): DefinitionFolders {
  const roots = candidates.filter((root) => existsSync(root));
  const named = (singular: string): string[] =>
    roots.flatMap((root) =>
      [`${singular}s`, ...(root.endsWith("opencode") ? [singular] : [])].map((name) => join(root, name)),
    );
  // Other clients keep scripts of other formats in a folder of this name.
  const workflows = roots.flatMap((root) => (OTHER_CLIENTS.test(root) ? [] : join(root, "workflows")));
  return { agents: named("agent"), skills: named("skill"), commands: named("command"), workflows };
}
