// What the writer of a rule may have meant by what stands in its parentheses.
import { isWithin, parseRule } from "@covey/internal";
import { scopeKindOf } from "./tool-names.js";

export interface Readings {
  /** Other specifiers that it may stand for. A restriction covers them too; an approval is never widened by a guess. */
  others: string[];
  /** The same, where what is written makes sense too. */
  doubts?: string[];
  /** Why it cannot mean anything as it is written, and what to write. */
  fault?: string;
}

const PATH_FORMS = "Write a gitignore pattern, such as .env, src/**, ~/notes/** or //etc/**";
/** `/tmp`, `/var`, `/private` and `/bin` alone are as likely to be a project's folders. */
const SYSTEM_PATH =
  /^\/(etc|home|Users|root|mnt|opt|srv|usr|proc|sys|run|Volumes|Library|var\/(log|lib|run|www))(\/|$)/;
const MAX_READINGS = 64;

export function readingsOf(rule: string): Readings {
  const { tool, specifier } = parseRule(rule);
  if (specifier === undefined) return { others: [] };
  const kind = scopeKindOf(tool);
  if (!kind) return { others: [], fault: `${tool} takes nothing in parentheses. Write ${tool} alone` };
  const parts = [specifier, ...listed(specifier, kind === "command")].map(unwrapped);
  const readings = parts.map((part) =>
    kind === "command" ? ofCommand(part) : kind === "read" || kind === "write" ? ofPath(part) : ofName(part),
  );
  const others = new Set([...(kind === "fetch" ? [] : parts), ...readings.flatMap((each) => each.others)]);
  others.delete(specifier);
  others.delete("");
  if (others.size > MAX_READINGS) return { others: [], fault: "it holds too many patterns. Write a rule for each" };
  return {
    others: [...others],
    doubts: readings.flatMap(({ doubts = [] }) => doubts),
    fault: readings.find((each) => each.fault)?.fault,
  };
}

/** What is wrong with a rule, as the end of a sentence. A restriction that `stops` cannot be kept as it was meant. */
export function flawOf(rule: string, restricts: boolean): { text: string; stops: boolean } | undefined {
  const { tool, specifier = "" } = parseRule(rule);
  const { others, fault } = readingsOf(rule);
  if (fault) {
    const stops = restricts && !specifier.startsWith("!") && scopeKindOf(tool) !== undefined;
    const effect = restricts && !scopeKindOf(tool) ? `covers every call of ${tool}` : "matches nothing";
    return { text: `${stops ? "cannot be understood" : effect}: ${fault}`, stops };
  }
  // A whole line or path, as an approval saves it, may hold any character. Agent and Skill take lists.
  const isSpelledOut = !/(?<!\\)\*|^[\w.-]+:|^\$|\{.*,/.test(specifier) || tool === "Agent" || tool === "Skill";
  if (restricts || isSpelledOut || others.length === 0) return undefined;
  const guesses = others.map((other) => `${tool}(${other})`).join(" and ");
  return { text: `approves only what it literally says. Did you mean ${guesses}?`, stops: false };
}

/** Whether a path with one leading slash, which starts at a settings folder, was meant to start at the root. */
export function looksAbsolute(specifier: string, folders: readonly string[]): boolean {
  return SYSTEM_PATH.test(specifier) || folders.some((folder) => folder !== "/" && isWithin(specifier, folder));
}

/** `rm:*, mv:*` and `rm|mv`. A pipe with spaces around it is a pipeline. */
function listed(specifier: string, isCommand: boolean): string[] {
  const separator = isCommand ? /(?<=:\*)[,|]\s*|,\s+|(?<=^[\w|]+)\|(?=\w)/ : /\s*[,|]\s*(?![^{]*\})/;
  const isCode = isCommand && /["'`]/.test(specifier);
  return isCode ? [] : specifier.split(separator).filter((part) => /[^*\s]/.test(part));
}

/** Without quotes around it, or the name of the tool's field before it. */
function unwrapped(specifier: string): string {
  return specifier
    .replace(/^(?:command|file_path|path|subagent_type)[:=]\s*(?!\*$)/, "")
    .replace(/^(["'`])([^"'`]*)\1$/, "$2");
}

function ofCommand(command: string): Readings {
  if (/^\^/.test(command) && /\\[sSwWdb]|[([|+]/.test(command))
    return { others: [], fault: "it is a regular expression. Write the command's words, with * for any text" };
  const starred = command
    .replace(/^\^(.*?)\$?$/s, (_, inner: string) => inner.replaceAll(".*", "*"))
    .replace(/(?<=[\w:])\.\*/g, "*")
    .replace(/:\s*\*+/g, ":*");
  // `git:push:*` and `git:push`. A colon in a later word is part of it, as in `npm run test:unit`.
  const spaced = starred.replace(/^[\w.-]+(?::[\w.-]+)+/, (words) => words.replaceAll(":", " "));
  return { others: [starred, spaced, ...(/^:\*$/.test(starred) ? ["*"] : [])] };
}

function ofPath(written: string): Readings {
  const path = written
    .replace(/^(\$HOME|\$\{HOME\}|%USERPROFILE%)(?=[/\\]|$)/, "~")
    .replace(/^\$\{?(CLAUDE_PROJECT_DIR|COVEY_PROJECT_DIR)\}?(?=\/)/, "")
    .replace(/^\$\{?PWD\}?(?=\/)/, ".")
    .replace(/^file:\/\/(?=\/)/, "/")
    .replace(/\/?:\*$/, (end) => (end.startsWith("/") ? "/**" : "*"));
  const fault = pathFault(path);
  if (fault) return { others: [], fault: `${fault}. ${PATH_FORMS}` };
  const slashed = path.replace(/\\(?=[\w.]|\*\*)/g, "/");
  // As in app/[id]/page.tsx.
  const bracketed = path.replace(/(?<!\\)[[\]]/g, "\\$&");
  const doubts = [slashed, bracketed].filter((each) => each !== path);
  return { others: withoutBraces(path), doubts: doubts.flatMap((each) => withoutBraces(each)) };
}

function pathFault(path: string): string | undefined {
  if (path.startsWith("!")) return "a rule cannot make an exception with !";
  if (/^\$\{?[A-Z_]+\}?\//.test(path)) return "variables are not expanded";
  if (/^~\w+\//.test(path)) return "only your own home folder can be written with ~";
  if (/^\^|\\\.\w+\$$/.test(path)) return "it is a regular expression";
  return /(?<!\\)[*?].*\/\.\.?(\/|$)/.test(path) ? "no path has . or .. after a wildcard" : undefined;
}

function withoutBraces(pattern: string, budget = 6): string[] {
  const [, before = "", choices, after = ""] = /^(.*?)\{([^{}]*,[^{}]*)\}(.*)$/s.exec(pattern) ?? [];
  if (choices === undefined || budget === 0) return [pattern];
  const patterns: string[] = [];
  for (const choice of choices.split(",")) {
    if (patterns.length <= MAX_READINGS) patterns.push(...withoutBraces(before + choice.trim() + after, budget - 1));
  }
  return patterns;
}

/** `domain:.example.com` is how a cookie or a proxy names a domain and all below it. */
function ofName(name: string): Readings {
  const domain = /^domain:\s*\.(.+)$/i.exec(name)?.[1];
  return { others: domain ? [`domain:${domain}`, `domain:*.${domain}`] : [] };
}
