import { mkdirSync, readdirSync } from "node:fs";
import { devNull } from "node:os";
import { join } from "node:path";
import { CoveyError, codeOf, messageOf } from "@covey/contracts";
import type { JsonObject } from "../../files/json-file.js";
import { writeJson } from "../../files/write-file.js";
import type { InstallContext } from "../../install-context.js";
import { type Origin, withoutCredentials } from "../source.js";
import { complaintIn, TIME_LIMIT_MS } from "./program.js";

/** Makes a folder for npm to work in. It is never the plugin's own, whose `.npmrc` could name programs to run. */
export function makeNpmProject(folder: string, manifest: JsonObject = {}): string {
  mkdirSync(folder, { recursive: true });
  writeJson(join(folder, "package.json"), { private: true, ...manifest });
  return folder;
}

export async function npm(args: readonly string[], project: string, outer: InstallContext["env"]): Promise<void> {
  // npm builds a dependency that comes from git, and some versions do so despite --ignore-scripts: it gets no git or shell.
  const env = {
    ...outer,
    npm_config_ignore_scripts: "true",
    npm_config_allow_git: "none",
    npm_config_git: devNull,
    npm_config_script_shell: devNull,
  };
  const flags = ["--ignore-scripts", "--no-audit", "--no-fund", "--no-update-notifier", `--prefix=${project}`];
  const options = { cwd: project, env, timeout: TIME_LIMIT_MS, maxBuffer: 64 * 1024 * 1024 };
  const { execFile } = await import("node:child_process");
  return new Promise((resolve, reject) => {
    const child = execFile(
      "npm",
      [...flags, "--global=false", "--dry-run=false", ...args],
      options,
      (error, _, stderr) => {
        if (!error) return resolve();
        let reason = complaintIn(stderr) || withoutCredentials(messageOf(error));
        if (codeOf(error) === "ENOENT") reason = "npm is not on the PATH. Install it, then try again.";
        if (error.killed) reason = `npm did not finish in ${TIME_LIMIT_MS / 60_000} minutes.`;
        reject(new CoveyError(reason, { cause: error }));
      },
    );
    child.stdin?.end();
  });
}

/** Fetches a package's tarball into the new folder `into`, and gives its path. */
export async function fetchPackage(
  { package: name, version = "latest", registry }: Extract<Origin, { kind: "npm" }>,
  into: string,
  env: InstallContext["env"],
): Promise<string> {
  const options = ["--prefer-online", `--pack-destination=${into}`, ...(registry ? [`--registry=${registry}`] : [])];
  await npm(["pack", ...options, "--", `${name}@${version}`], makeNpmProject(into), env);
  const tarball = readdirSync(into).find((file) => file.endsWith(".tgz"));
  if (!tarball) throw new CoveyError("npm wrote no tarball.");
  return join(into, tarball);
}
