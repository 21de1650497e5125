import { existsSync, mkdirSync, mkdtempSync, readdirSync, realpathSync, renameSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { memoryFolderName } from "@covey/core";
import { isWithin } from "@covey/internal";
import { copyTree } from "../files/copy-tree.js";
import { removeTree } from "../files/write-file.js";
import { hasProject, ignoreInGit, projectFile } from "./project-files.js";
import { type Planning, type Step, skipped, step } from "./step.js";

/** Agents' memories under a client's home folder, and under its folder in the project, such as `.claude`. */
export function memorySteps(
  planning: Planning,
  clientHome: string,
  projectFolder: string,
  earlier: readonly Step[],
): Step[] {
  const { paths } = planning;
  const agents = [...planning.agents, ...earlier.flatMap(({ item }) => item.contents?.agents ?? [])];
  const steps = memoriesIn(join(clientHome, "agent-memory")).map(({ name, folder }) => {
    const to = join(paths.coveyHome, "agent-memory", folderFor(name, agents));
    const subject = { kind: "memory", name, scope: "user" } as const;
    return step(planning, subject, undefined, isFilled(to) ? "present" : async () => copyMemory(folder, to));
  });
  if (!hasProject(paths)) return steps;
  for (const kind of ["agent-memory", "agent-memory-local"]) {
    for (const { name, folder } of memoriesIn(join(paths.projectRoot, projectFolder, kind))) {
      const isLocal = kind.endsWith("-local");
      const subject = { kind: "memory", name: isLocal ? `${name} (local)` : name, scope: "project" } as const;
      const copy = async (): Promise<void> => {
        if (isLocal) ignoreInGit(paths, `${kind}/`);
        copyMemory(folder, projectFile(paths, kind, folderFor(name, agents)));
      };
      const isThere = isFilled(join(paths.projectRoot, ".covey", kind, folderFor(name, agents)));
      if (!isWithin(folder, paths.projectRoot)) steps.push(skipped(planning, subject, "it links outside the project"));
      else steps.push(step(planning, subject, undefined, isThere ? "present" : copy));
    }
  }
  return steps;
}

/** Other clients keep the memory of `kit:helper` in `kit-helper`, and Covey has its own way to make a name safe. */
function folderFor(theirs: string, agents: readonly string[]): string {
  const dashed = (name: string): string => name.replace(/[^\p{L}\p{N}_-]+/gu, "-");
  const owner = agents.includes(theirs) ? theirs : (agents.find((name) => dashed(name) === theirs) ?? theirs);
  return memoryFolderName(
    owner,
    agents.map((name) => ({ name })),
  );
}

function memoriesIn(parent: string): { name: string; folder: string }[] {
  const names = isFilled(parent) ? readdirSync(parent).sort() : [];
  return names
    .filter((name) => !name.startsWith(".") && isFilled(join(parent, name)))
    .map((name) => ({ name, folder: realpathSync(join(parent, name)) }));
}

function isFilled(folder: string): boolean {
  return existsSync(folder) && statSync(folder).isDirectory() && readdirSync(folder).length > 0;
}

/**
 * Copies all or nothing, since `MEMORY.md` indexes the other files. The rename fails if the target has files, so none
 * is overwritten.
 */
function copyMemory(from: string, to: string): void {
  mkdirSync(dirname(to), { recursive: true });
  const draft = mkdtempSync(join(dirname(to), ".import-"));
  try {
    copyTree(from, draft, { boundary: from });
    renameSync(draft, to);
  } finally {
    removeTree(draft);
  }
}
