// Which of the captured variables commands get. What Covey was started with always wins.
import { isAbsolute, join } from "node:path";
import type { Environment } from "../../environment.js";
import { CHANGES_PROGRAMS } from "../variable-names.js";

export const SECRET_NAME = /KEY|TOKEN|SECRET|PASS|CREDENTIAL|AUTH|COOKIE|(^|_)PAT$/i;

/** What belongs to one terminal, or would break a command that has none. */
const OF_ONE_SHELL =
  /^(_|__.*|PWD|OLDPWD|SHLVL|HOME|IFS|CDPATH|GLOBIGNORE|SHELLOPTS|BASHOPTS|POSIXLY_CORRECT|TMPDIR|TMOUT|HIST.*|R?PS\d|PROMPT.*|TERM.*|TMUX.*|LINES|COLUMNS|EDITOR|VISUAL|.*COLOR.*|GPG_.*|SSH_.*|COVEY_.*|BASH_.*)$/;

const SYSTEM_FOLDER = /^(\/usr(\/local)?)?\/(s?bin|games)\/?$/;

export function newVariables(
  exported: ReadonlyMap<string, string>,
  env: Environment,
  { isWritable, holdsSecret }: { isWritable(path: string): boolean; holdsSecret(text: string): boolean },
): Record<string, string> {
  const kept = [...exported].filter(
    ([name, value]) =>
      env[name] === undefined &&
      ![OF_ONE_SHELL, CHANGES_PROGRAMS, SECRET_NAME].some((pattern) => pattern.test(name)) &&
      name !== "PATH" &&
      !holdsSecret(value) &&
      !value.split(":").some((part) => isAbsolute(part) && isWritable(part)),
  );
  return { ...Object.fromEntries(kept), PATH: mergedPath(exported.get("PATH") ?? "", env, isWritable) };
}

/** Adds the new folders where the shell has them: before the system's, or after. */
function mergedPath(captured: string, env: Environment, isWritable: (path: string) => boolean): string {
  const inherited = (env.PATH ?? "/usr/bin:/bin").split(":");
  // After `nvm use 20`, the shell's default version must not come back.
  const unversioned = (folder: string): string => folder.replace(/\/v?\d+(\.\d+)+[^/]*/g, "/").replace(/\/+$/, "");
  const known = new Set(inherited.map(unversioned));
  const folders = captured.split(":");
  const isNew = (folder: string): boolean =>
    isAbsolute(folder) && !known.has(unversioned(folder)) && !isWritable(folder);
  const system = folders.findIndex((folder) => SYSTEM_FOLDER.test(folder));
  const early = (system < 0 ? folders : folders.slice(0, system)).filter(isNew);
  const activated = [env.VIRTUAL_ENV, env.CONDA_PREFIX].flatMap((prefix) => (prefix ? join(prefix, "bin") : []));
  const first = inherited.filter((folder) => activated.includes(folder));
  return [...new Set([...first, ...early, ...inherited, ...folders.filter(isNew)])].join(":");
}
