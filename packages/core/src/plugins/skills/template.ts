import { basename, dirname } from "node:path";
import type { Host, Skill } from "@covey/contracts";
import { isPlainWord, openQuote, shellQuoted, shownOption } from "@covey/internal";
import { GEMINI_ARGUMENTS, isGeminiCommand } from "./gemini.js";
import { skillFolderNote } from "./prompts.js";

/** What a skill's placeholders stand for. Without `args`, those for arguments stay as they are. */
export interface Bindings {
  skill: Skill;
  host: { sessionId: string; configuration: Pick<Host["configuration"], "paths" | "plugins"> };
  args?: string;
}

export type Piece = { text: string } | { command: string };

const COMMAND = /(?<=^|[\s(])!`([^`\n]+)`|^```![ \t]*\n([\s\S]*?)\n```/gm;
const PLACEHOLDER =
  /\$ARGUMENTS\[(\d+)\]|\$ARGUMENTS\b|\$\{ARGUMENTS\}|\$(\d+)(?![.,]?\d)|\$\{(?:CLAUDE|COVEY)_(\w+)\}|\$\{user_config\.([\w-]+)\}/g;
/** A fenced example of a command file, as a skill about writing commands shows. Its commands are not this skill's. */
const EXAMPLE = /^```(?:markdown|md)\n---\n(?:(?!---|```).*\n)*?(?:allowed-tools|argument-hint):[\s\S]*?^```/gm;
/** There, `$1` is the first argument. */
const OPENCODE_COMMAND = /[\\/]\.?opencode[\\/]commands?[\\/]/;

/** Parts a body into text and commands. It comes before any filling in, so that an argument cannot add a command. */
export function piecesOf(body: string): Piece[] {
  const pieces: Piece[] = [];
  let from = 0;
  const examples = [...body.matchAll(EXAMPLE)];
  for (const match of body.matchAll(COMMAND)) {
    if (examples.some(({ 0: text, index }) => match.index > index && match.index < index + text.length - 3)) continue;
    pieces.push({ text: body.slice(from, match.index) }, { command: match[1] ?? match[2] ?? "" });
    from = match.index + match[0].length;
  }
  return [...pieces, { text: body.slice(from) }];
}

/** Splits at spaces; quotes keep words together. */
function wordsOf(args: string): string[] {
  return [...args.matchAll(/"([^"]*)"(?!\S)|'([^']*)'(?!\S)|\S+/g)].map((match) => match[1] ?? match[2] ?? match[0]);
}

/** The groups are an index, a number, a variable, an option and an argument's name. */
function placeholdersOf(skill: Skill): RegExp {
  if (isGeminiCommand(skill)) return GEMINI_ARGUMENTS;
  const names = (skill.arguments ?? []).filter((name) => /^[\w-]+$/.test(name));
  if (names.length === 0) return PLACEHOLDER;
  const named = names.toSorted((a, b) => b.length - a.length).join("|");
  return new RegExp(`${PLACEHOLDER.source}|\\$(\\{(?:${named})\\}|(?:${named})(?!\\w))`, "g");
}

interface Filling {
  text: string;
  /** As separate words, for an unquoted place in a command. */
  words: string[];
  isArgument: boolean;
}

function fillingOf(
  [, indexed, numbered, variable, option, named]: readonly (string | undefined)[],
  { skill, host, args }: Bindings,
): Filling | undefined {
  const plugin = skill.pluginRoot
    ? host.configuration.plugins?.find(({ folder }) => folder === skill.pluginRoot)
    : undefined;
  if (option !== undefined) {
    const text = plugin && shownOption(plugin, option);
    return text === undefined ? undefined : { text, words: [text], isArgument: false };
  }
  if (variable !== undefined) {
    const variables = new Map([
      ["SKILL_DIR", skill.path && dirname(skill.path)],
      ["PLUGIN_ROOT", skill.pluginRoot],
      ["PLUGIN_DATA", plugin?.dataFolder],
      ["PROJECT_DIR", host.configuration.paths.projectRoot],
      ["SESSION_ID", host.sessionId],
    ]);
    const text = variables.get(variable);
    return text === undefined ? undefined : { text, words: [text], isArgument: false };
  }
  if (args === undefined) return undefined;
  if (isGeminiCommand(skill)) return { text: args, words: args ? [args] : [], isArgument: true };
  if (named !== undefined) {
    const word = wordsOf(args)[skill.arguments?.indexOf(named.replace(/[{}]/g, "")) ?? -1];
    return { text: word ?? "", words: word === undefined ? [] : [word], isArgument: true };
  }
  if (indexed === undefined && numbered === undefined) return { text: args, words: wordsOf(args), isArgument: true };
  const first = numbered !== undefined && OPENCODE_COMMAND.test(skill.path ?? "") ? 1 : 0;
  const word = wordsOf(args)[Number(indexed ?? numbered) - first];
  // With no such argument, `$5` is more likely a price.
  if (word === undefined) return numbered === undefined ? { text: "", words: [], isArgument: true } : undefined;
  return { text: word, words: [word], isArgument: true };
}

export function fillText(text: string, bindings: Bindings): string {
  return text.replace(placeholdersOf(bindings.skill), (...found: string[]) => {
    // The offset and the whole text follow the groups.
    const match = found.slice(0, -2);
    return fillingOf(match, bindings)?.text ?? match[0] ?? "";
  });
}

export function usesArguments(body: string, bindings: Bindings): boolean {
  return [...body.matchAll(placeholdersOf(bindings.skill))].some((match) => fillingOf(match, bindings)?.isArgument);
}

/** Where the next word is a command's name. */
const COMMAND_POSITION =
  /(^|[;&|({\n!]|\b(then|do|else|if|while|until|eval|exec|env|sudo|xargs|command|time|nohup)\s|sh\s+-\w*c\s)\s*(\w+=\S*\s+)*["']?$/;
/** What reads its words as code once more, or nests quotes too deeply to follow. */
const READS_TWICE =
  /\b(eval|ssh|xargs|watch|awk|sed|\w*sh)(\s|$)|\b(node|python|perl|ruby|php)[\d.]*\s+-\w*[cepr]\s|\$[({['"]|<<|\(\(|\[\[|`|#/;

/** Fills a command in, quoting each value for its place. Undefined if an argument could run as code there. */
export function fillCommand(command: string, bindings: Bindings): string | undefined {
  const placeholders = placeholdersOf(bindings.skill);
  const skeleton = command.replace(placeholders, "_").replace(/\.sh\b/g, "");
  let filled = "";
  let from = 0;
  for (const match of command.matchAll(placeholders)) {
    const before = command.slice(0, match.index);
    const quote = openQuote(before);
    const filling = fillingOf(match, bindings);
    // `awk '{print $1}'` and `\$1` mean what they say.
    if (!filling || quote === "\\" || (quote === "'" && match[2] !== undefined)) continue;
    if (filling.isArgument && filling.text !== "") {
      if (COMMAND_POSITION.test(before) || (READS_TWICE.test(skeleton) && !filling.words.every(isPlainWord)))
        return undefined;
    }
    const value = quote ? filling.text : filling.words.map(shellQuoted).join(" ");
    filled +=
      command.slice(from, match.index) + (quote && !isPlainWord(value) ? quote + shellQuoted(value) + quote : value);
    from = match.index + match[0].length;
  }
  return filled + command.slice(from);
}

/** A `SKILL.md` names the files beside it by relative paths. */
export function withFolderNote({ path }: Skill, text: string): string {
  return path && /^skill\./i.test(basename(path)) ? `${text}\n\n${skillFolderNote(dirname(path))}` : text;
}
