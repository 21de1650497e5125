import { existsSync, lstatSync, realpathSync } from "node:fs";
import { dirname, join } from "node:path";
import { CoveyError, type Paths } from "@covey/contracts";
import { isWithin } from "@covey/internal";
import { readTextFile } from "../files/json-file.js";
import { writeAtomically } from "../files/write-file.js";

/** False in the home folder, where `.covey` holds the user's files and not a project's. */
export function hasProject({ projectRoot, userHome, coveyHome }: Paths): boolean {
  return projectRoot !== userHome && join(projectRoot, ".covey") !== coveyHome;
}

/**
 * A path below the project's `.covey`. Throws if a symlink leads out, since a repository could use one to get its rules
 * into the user's settings.
 */
export function projectFile({ projectRoot, coveyHome }: Paths, ...names: string[]): string {
  const path = join(projectRoot, ".covey", ...names);
  let existing = path;
  while (!lstatSync(existing, { throwIfNoEntry: false })) existing = dirname(existing);
  const real = existsSync(existing) ? realpathSync(existing) : undefined;
  const leadsHome = real !== undefined && isWithin(real, coveyHome) && !isWithin(projectRoot, coveyHome);
  if (real && isWithin(real, projectRoot) && !leadsHome) return path;
  throw new CoveyError(`${existing} links outside the project, so nothing is written there.`);
}

/** Keeps what is personal, and may hold keys, out of the project's commits. */
export function ignoreInGit(paths: Paths, name: string): void {
  const path = projectFile(paths, ".gitignore");
  const lines = (readTextFile(path) ?? "").split("\n").filter(Boolean);
  if (!lines.includes(name)) writeAtomically(path, `${[...lines, name].join("\n")}\n`);
}
