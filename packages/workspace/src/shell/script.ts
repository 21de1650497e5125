// How a bash script is started, and how its state gets back. Descriptor 3 carries the script in and the state out.
import { CoveyError, type ShellCommand, type ShellResult } from "@covey/contracts";
import type { Environment } from "../environment.js";
import { quoted } from "./programs.js";
import { realSecrets } from "./stream-filters.js";

/** Variables that bash sets itself. They are not part of the saved state. */
const TRANSIENT = new Set(["_", "PWD", "SHLVL", "SHELLOPTS", "BASHOPTS"]);
const VARIABLE_NAME = /^[A-Za-z_]\w*$/;
/** The system refuses to start programs with much more, which would break every later command. */
const MAX_VARIABLE_LENGTH = 100_000;

/**
 * The script is not an argument, so it has no size limit and `pkill -f` cannot match its own shell. Nothing runs until
 * all of it has arrived. This is one line, so that bash's messages count the script's lines from 1.
 */
const RUNNER = [
  'IFS= read -r -d "" __setup <&3 && IFS= read -r -d "" __script <&3 || exit 125',
  "exec 199>&3 3>&-",
  'eval "$__setup"',
  'eval "$__script"',
  "{ __code=$?; set +x; } 2>/dev/null",
  "__report",
  'exit "$__code"',
].join("; ");

/**
 * Defines `__report`, which writes the folder and exported variables. An EXIT trap calls it, and so does `RUNNER`, in
 * case the script replaced that trap.
 */
const REPORT_STATE = `__report() {
  local IFS=$' \\t\\n' __name
  [ -z "\${__reported-}" ] || return 0
  __reported=1
  builtin pwd -P || builtin echo "\${PWD-}"
  builtin printf '\\0'
  for __name in $(builtin compgen -e); do builtin printf '%s=%s\\0' "$__name" "\${!__name-}"; done
  builtin printf '\\0'
} >&199 2>/dev/null
trap '{ set +x; __report; } 2>/dev/null' EXIT`;

export function bashArguments(bash: string): string[] {
  return [bash, "--noprofile", "--norc", "-c", RUNNER, "bash"];
}

/** What to send on descriptor 3. */
export function scriptInput(
  script: string,
  { variables, prelude = "" }: Pick<ShellCommand, "variables" | "prelude">,
): string {
  if (script.includes("\0"))
    throw new CoveyError("A command cannot hold a NUL character. Write it as $'\\0' or \\000.");
  const assignments = Object.entries(variables ?? {})
    .filter(([name]) => VARIABLE_NAME.test(name))
    .map(([name, value]) => (value === null ? `unset ${name}` : `export ${name}=${quoted(value)}`));
  const setup = variables ? [REPORT_STATE, ...assignments] : ["__report() { :; }", "exec 199>&-"];
  return `${[...setup, prelude].join("\n")}\0${script}\0`;
}

/**
 * Wraps a program in real pipes, since the sockets that Node gives a child make `> /dev/stderr` fail. A process left
 * running keeps those pipes open, so each stream gets `endMark` when the program ends, and descriptor 4 its exit code.
 */
export function supervised(program: readonly string[], command: ShellCommand, cat: string, endMark: string): string[] {
  const input = command.stdin === undefined && !command.input ? "" : '"$cat" 3>&- 4>&- 5>&- 2>/dev/null | ';
  const run = `${input}"$@" 4>&- 5>&-; echo $? >&4; printf '\\0%s' "$mark"`;
  const pipeline = command.saveOutput
    ? `{ ${run}; } 2>&1 | "$cat"`
    : `{ { ${run}; printf '\\0%s' "$mark" >&2; } 2>&1 >&5 | "$cat" >&2 5>&-; } 5>&1 | "$cat"`;
  const script = pipeline.replaceAll('"$cat"', () => quoted(cat)).replaceAll('"$mark"', endMark);
  return ["/bin/sh", "-c", script, "sh", ...program];
}

/** Reads what `__report` wrote. Variables are given as their difference from `env`, without any that holds a key. */
export function parseState(report: string, env: Environment, secrets: readonly string[]): ShellResult["state"] {
  if (!report.endsWith("\0\0")) return undefined;
  const [cwd = "", ...entries] = report.slice(0, -2).split("\0");
  const now = new Map(entries.map((entry) => [entry.split("=", 1).join(), entry.slice(entry.indexOf("=") + 1)]));
  const keys = realSecrets(secrets);
  const names = now.size > 0 ? new Set([...now.keys(), ...Object.keys(env)]) : [];
  const changes = [...names]
    .filter((name) => VARIABLE_NAME.test(name) && !TRANSIENT.has(name) && !name.startsWith("__"))
    .filter((name) => now.get(name) !== env[name])
    .map((name) => [name, now.get(name) ?? null] as const)
    .filter(([, value]) => !value || (value.length <= MAX_VARIABLE_LENGTH && !keys.some((key) => value.includes(key))));
  return { cwd: cwd.replace(/\n$/, ""), variables: Object.fromEntries(changes) };
}
