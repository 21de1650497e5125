import { HARMLESS_VARIABLE } from "./known-programs.js";
import { hasOption, names, readArguments, valuesOf } from "./options.js";
import { type Argument, isKnown, plainArgument, unknownArgument } from "./words.js";

/** What a program that only starts another one starts. */
export type Wrapped =
  | { kind: "command"; words: Argument[]; prefix: Argument[]; matters: boolean }
  | { kind: "script"; text: string; sameShell: boolean }
  | { kind: "unknown" };

interface Wrapper {
  flags?: string;
  valued?: string;
  /** Operands of its own, before the command. */
  skips?: number;
  /** It changes what the command can do, so a rule for the command alone does not approve it. */
  matters?: boolean;
}

/** An option that is not listed makes the command unknown. */
const WRAPPERS: ReadonlyMap<string, Wrapper> = new Map<string, Wrapper>([
  ["env", { flags: "-i -0 --ignore-environment", valued: "-u --unset" }],
  ["timeout", { flags: "-v --foreground --preserve-status", valued: "-k -s --kill-after --signal", skips: 1 }],
  ["nice", { flags: "-0 -1 -2 -3 -4 -5 -6 -7 -8 -9", valued: "-n --adjustment" }],
  ["ionice", { flags: "-t", valued: "-c -n" }],
  ["stdbuf", { valued: "-i -o -e" }],
  ["time", { flags: "-p -v", valued: "-f" }],
  ["command", { flags: "-p" }],
  ["builtin", {}],
  ["exec", { flags: "-c -l" }],
  ["xargs", { flags: "-0 -r -t -x --null --no-run-if-empty", valued: "-I -L -P -d -n -s --max-args --max-procs" }],
  ["nohup", { matters: true }],
  ["setsid", { flags: "-f -w", matters: true }],
  ["busybox", { matters: true }],
  ["flock", { flags: "-n -s -x", valued: "-w", skips: 1, matters: true }],
  ["strace", { flags: "-f -c", valued: "-e", matters: true }],
  ["sudo", { flags: "-E -H -n", valued: "-u -g", matters: true }],
  ["doas", { flags: "-n", valued: "-u", matters: true }],
]);
const SHELLS = names("sh bash dash zsh ksh");
const UNREADABLE = names("su watch parallel script chroot fish");
const UNKNOWN: Wrapped = { kind: "unknown" };

/** Undefined if the program, with these arguments, is not a wrapper. `listed` says that its input is a list of files. */
export function unwrap(program: string, words: Argument[], listed = false): Wrapped | undefined {
  if (SHELLS.includes(program)) return unwrapShell(words);
  if (program === "source" || program === ".") return isScriptFile(words[0]) ? undefined : UNKNOWN;
  if (program === "eval") return script(words[0]?.value === "--" ? words.slice(1) : words, true);
  if (program === "trap") return script(readArguments(words, [], true).operands.slice(0, 1), true);
  if (UNREADABLE.includes(program)) return UNKNOWN;
  const wrapper = WRAPPERS.get(program);
  return wrapper && unwrapCommand(program, wrapper, words, listed);
}

function unwrapCommand(program: string, wrapper: Wrapper, words: Argument[], listed: boolean): Wrapped | undefined {
  const found = readArguments(words, names(wrapper.valued ?? ""), true);
  if (program === "command" && hasOption(found, ["-v", "-V"])) {
    return { kind: "command", words: [plainArgument("type"), ...found.operands], prefix: [], matters: false };
  }
  const allowed = names(`${wrapper.flags ?? ""} ${wrapper.valued ?? ""}`);
  if (found.options.some(({ name }) => !allowed.includes(name))) return UNKNOWN;

  const rest = found.operands.slice(wrapper.skips ?? 0);
  const assignments: string[] = [];
  while (rest[0]?.value.includes("=")) assignments.push(rest.shift()?.value.split("=")[0] ?? "");
  const prefix = words.slice(0, words.length - rest.length);
  if (prefix.some((word) => !isKnown(word) || word.glob) || rest[0]?.value.startsWith("-")) return UNKNOWN;
  if (rest.length === 0) return undefined;

  const matters = wrapper.matters === true || assignments.some((name) => !HARMLESS_VARIABLE.test(name));
  if (program !== "xargs") return { kind: "command", words: rest, prefix, matters };
  const marks = valuesOf(found.options.filter(({ name }) => name === "-I"));
  // Cut at another character, a name could become any path.
  const whole = listed && !hasOption(found, ["-d"]);
  const filled = rest.map((word) => {
    const mark = marks.find(({ value }) => word.value.includes(value));
    return mark ? unknownArgument(word.typed, whole && mark.value === word.value) : word;
  });
  return {
    kind: "command",
    words: marks.length > 0 ? filled : [...filled, unknownArgument("…", whole)],
    prefix,
    matters,
  };
}

function unwrapShell(words: Argument[]): Wrapped | undefined {
  const found = readArguments(words, ["-o"], true);
  if (hasOption(found, ["--version"])) return undefined;
  const plain = found.options.every(({ name, value }) =>
    name === "-o" ? value?.value === "pipefail" : /^(-[celnuvx]|--(login|norc|noprofile))$/.test(name),
  );
  if (!plain || /^[+-]/.test(found.operands[0]?.value ?? "")) return UNKNOWN;
  if (hasOption(found, ["-c"])) return script(found.operands.slice(0, 1), false);
  return isScriptFile(found.operands[0]) ? undefined : UNKNOWN;
}

/** A script in a file is a program like any other. One that comes down a pipe is not. */
function isScriptFile(word: Argument | undefined): boolean {
  return word !== undefined && isKnown(word) && !/^\/(dev|proc)\//.test(word.value);
}

function script(words: Argument[], sameShell: boolean): Wrapped {
  if (words.length === 0 || words.some((word) => !isKnown(word) || word.glob)) return UNKNOWN;
  return { kind: "script", text: words.map(({ value }) => value).join(" "), sameShell };
}
