import { mkdirSync, readdirSync } from "node:fs";
import { devNull } from "node:os";
import { join } from "node:path";
import { CoveyError } from "@covey/contracts";
import type { JsonObject } from "../../files/json-file.js";
import { writeJson } from "../../files/write-file.js";
import type { Surroundings } from "../../surroundings.js";
import type { Origin } from "../source.js";
import { runProgram } from "./run-program.js";

/** Makes a folder for npm to work in. It is never the plugin's own, whose `.npmrc` could name programs to run. */
export function npmWorkshop(folder: string, manifest: JsonObject = {}): string {
  mkdirSync(folder, { recursive: true });
  writeJson(join(folder, "package.json"), { private: true, ...manifest });
  return folder;
}

export function npm(args: readonly string[], workshop: string, outer: Surroundings["env"]): Promise<string> {
  // npm builds a dependency that comes from git, and some versions do so despite --ignore-scripts: it gets no git or shell.
  const env = {
    ...outer,
    npm_config_ignore_scripts: "true",
    npm_config_allow_git: "none",
    npm_config_git: devNull,
    npm_config_script_shell: devNull,
  };
  const flags = ["--ignore-scripts", "--no-audit", "--no-fund", "--no-update-notifier", `--prefix=${workshop}`];
  return runProgram("npm", [...flags, "--global=false", "--dry-run=false", ...args], { cwd: workshop, env });
}

/** Fetches a package's tarball into the new folder `into`, and gives its path. */
export async function fetchPackage(
  { package: name, version = "latest", registry }: Extract<Origin, { kind: "npm" }>,
  into: string,
  env: Surroundings["env"],
): Promise<string> {
  const options = ["--prefer-online", `--pack-destination=${into}`, ...(registry ? [`--registry=${registry}`] : [])];
  await npm(["pack", ...options, "--", `${name}@${version}`], npmWorkshop(into), env);
  const tarball = readdirSync(into).find((file) => file.endsWith(".tgz"));
  if (!tarball) throw new CoveyError("npm wrote no tarball.");
  return join(into, tarball);
}
