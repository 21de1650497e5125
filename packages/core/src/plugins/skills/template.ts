import { basename, dirname } from "node:path";
import type { Host, Skill } from "@covey/contracts";
import { skillFolderNote } from "./prompts.js";

/** What a skill's placeholders stand for. Without `args`, those for arguments stay as they are. */
export interface Bindings {
  skill: Skill;
  host: { sessionId: string; configuration: Pick<Host["configuration"], "paths"> };
  args?: string;
}

export type Piece = { text: string } | { command: string };

const COMMAND = /(?<=^|[\s(])!`([^`\n]+)`|^```![ \t]*\n([\s\S]*?)\n```/gm;
const PLACEHOLDER =
  /\$ARGUMENTS\[(\d+)\]|\$ARGUMENTS\b|\$\{ARGUMENTS\}|\$(\d+)(?![.,]?\d)|\$\{(?:CLAUDE|COVEY)_(\w+)\}/g;
/** There, `$1` is the first argument. */
const OPENCODE_COMMAND = /[\\/]\.?opencode[\\/]commands?[\\/]/;

/** Parts a body into text and commands. It comes before any filling in, so that an argument cannot add a command. */
export function piecesOf(body: string): Piece[] {
  const pieces: Piece[] = [];
  let from = 0;
  for (const match of body.matchAll(COMMAND)) {
    pieces.push({ text: body.slice(from, match.index) }, { command: match[1] ?? match[2] ?? "" });
    from = match.index + match[0].length;
  }
  return [...pieces, { text: body.slice(from) }];
}

/** Splits at spaces; quotes keep words together. */
function wordsOf(args: string): string[] {
  return [...args.matchAll(/"([^"]*)"(?!\S)|'([^']*)'(?!\S)|\S+/g)].map((match) => match[1] ?? match[2] ?? match[0]);
}

interface Filling {
  text: string;
  /** As separate words, for an unquoted place in a command. */
  words: string[];
  isArgument: boolean;
}

function fillingOf(
  [, indexed, numbered, variable]: readonly (string | undefined)[],
  { skill, host, args }: Bindings,
): Filling | undefined {
  if (variable !== undefined) {
    const variables = new Map([
      ["SKILL_DIR", skill.path && dirname(skill.path)],
      ["PLUGIN_ROOT", skill.pluginRoot],
      ["PROJECT_DIR", host.configuration.paths.projectRoot],
      ["SESSION_ID", host.sessionId],
    ]);
    const text = variables.get(variable);
    return text === undefined ? undefined : { text, words: [text], isArgument: false };
  }
  if (args === undefined) return undefined;
  if (indexed === undefined && numbered === undefined) return { text: args, words: wordsOf(args), isArgument: true };
  const first = numbered !== undefined && OPENCODE_COMMAND.test(skill.path ?? "") ? 1 : 0;
  const word = wordsOf(args)[Number(indexed ?? numbered) - first];
  // With no such argument, `$5` is more likely a price.
  if (word === undefined) return numbered === undefined ? { text: "", words: [], isArgument: true } : undefined;
  return { text: word, words: [word], isArgument: true };
}

export function fillText(text: string, bindings: Bindings): string {
  return text.replace(PLACEHOLDER, (...match: string[]) => fillingOf(match, bindings)?.text ?? match[0] ?? "");
}

export function usesArguments(body: string, bindings: Bindings): boolean {
  return [...body.matchAll(PLACEHOLDER)].some((match) => fillingOf(match, bindings)?.isArgument);
}

const PLAIN = /^[\w@%+=:,./-]+$/;
/** Where the next word is a command's name. */
const COMMAND_POSITION =
  /(^|[;&|({\n!]|\b(then|do|else|if|while|until|eval|exec|env|sudo|xargs|command|time|nohup)\s|sh\s+-\w*c\s)\s*(\w+=\S*\s+)*["']?$/;
/** What reads its words as code once more, or nests quotes too deeply to follow. */
const READS_TWICE =
  /\b(eval|ssh|xargs|watch|awk|sed|\w*sh)(\s|$)|\b(node|python|perl|ruby|php)[\d.]*\s+-\w*[cepr]\s|\$[({['"]|<<|\(\(|\[\[|`|#/;

/** Fills a command in, quoting each value for its place. Undefined if an argument could run as code there. */
export function fillCommand(command: string, bindings: Bindings): string | undefined {
  const skeleton = command.replace(PLACEHOLDER, "_").replace(/\.sh\b/g, "");
  let filled = "";
  let from = 0;
  for (const match of command.matchAll(PLACEHOLDER)) {
    const before = command.slice(0, match.index);
    const quote = openQuote(before);
    const filling = fillingOf(match, bindings);
    // `awk '{print $1}'` and `\$1` mean what they say.
    if (!filling || quote === "\\" || (quote === "'" && match[2] !== undefined)) continue;
    if (filling.isArgument && filling.text !== "") {
      if (
        COMMAND_POSITION.test(before) ||
        (READS_TWICE.test(skeleton) && !filling.words.every((word) => PLAIN.test(word)))
      )
        return undefined;
    }
    const value = quote ? filling.text : filling.words.map(quoted).join(" ");
    filled += command.slice(from, match.index) + (quote && !PLAIN.test(value) ? quote + quoted(value) + quote : value);
    from = match.index + match[0].length;
  }
  return filled + command.slice(from);
}

function quoted(word: string): string {
  return PLAIN.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

/** The quote, or the backslash, that is open at the end of a piece of shell. */
function openQuote(shell: string): string {
  let quote = "";
  for (let at = 0; at < shell.length; at++) {
    const character = shell.charAt(at);
    if (character === "\\" && quote !== "'") {
      if (++at === shell.length) return "\\";
    } else if (character === quote) quote = "";
    else if (quote === "" && (character === '"' || character === "'")) quote = character;
  }
  return quote;
}

/** A `SKILL.md` names the files beside it by relative paths. */
export function withFolderNote({ path }: Skill, text: string): string {
  return path && /^skill\./i.test(basename(path)) ? `${text}\n\n${skillFolderNote(dirname(path))}` : text;
}
