import type { Word, WordPart } from "unbash";
import { listsFiles } from "./listings.js";

/** One argument of a command, as far as it is known before the line runs. */
export interface Argument {
  /** With quotes removed. What is not known stays as it was typed. */
  value: string;
  typed: string;
  /** If a part is known only when the line runs: the text before that part. */
  knownStart?: string;
  /** If the shell matches it against file names: the pattern, with plain characters escaped. */
  glob?: string;
  /** It is not known, but for this: it stands for files that another command of the line has found. */
  listed?: boolean;
}

const MAX_BRACE_WORDS = 64;

export function plainArgument(value: string): Argument {
  return { value, typed: value };
}

export function unknownArgument(typed: string, listed = false): Argument {
  return { value: typed, typed, knownStart: "", listed };
}

export function isKnown(argument: Argument): boolean {
  return argument.knownStart === undefined;
}

/** The arguments that a word becomes: several, if it has braces. */
export function expandWord(word: Word, home: string): Argument[] {
  const { text, value, pos, end } = word;
  const parts = word.parts ?? [{ type: "Literal", text, value, pos, end }];
  let found: Argument[] = [{ value: "", typed: word.text }];
  for (const part of parts) {
    const pieces = piecesOf(part);
    if (found.length * pieces.length > MAX_BRACE_WORDS) return [unknownArgument(word.text)];
    found = found.flatMap((start) => pieces.map((piece) => append(start, piece)));
  }
  if (found.length > 1) found = found.map((argument) => ({ ...argument, typed: argument.value }));
  return found.map((argument) => expandTilde(argument, home));
}

function piecesOf(part: WordPart): Argument[] {
  switch (part.type) {
    case "Literal":
    case "SingleQuoted":
    case "AnsiCQuoted":
      // The shell ends a word at a NUL.
      return [part.value.includes("\0") ? unknownArgument(part.text) : plainArgument(part.value)];
    case "DoubleQuoted":
      return [part.parts.flatMap(piecesOf).reduce(append, plainArgument(""))];
    case "Glob":
      if (/[$`]/.test(part.text)) return [unknownArgument(part.text)];
      // A bracket is taken to match any character: more files are judged, never fewer.
      return [{ ...plainArgument(part.text), glob: part.kind === "star" ? "*" : "?" }];
    case "CommandExpansion": {
      const [only, ...more] = part.script?.commands ?? [];
      const stages = only?.command.type === "Pipeline" ? only.command.commands : [only?.command];
      return [unknownArgument(part.text, more.length === 0 && listsFiles(stages))];
    }
    case "ProcessSubstitution":
      return [plainArgument("/dev/fd/63")];
    case "BraceExpansion":
      return /^\{[\w./+=:@-]*(,[\w./+=:@-]*)+\}$/.test(part.text)
        ? part.text.slice(1, -1).split(",").map(plainArgument)
        : [unknownArgument(part.text)];
    default:
      return [unknownArgument(part.text)];
  }
}

function append(start: Argument, piece: Argument): Argument {
  const knownStart = start.knownStart ?? (isKnown(piece) ? undefined : start.value + piece.knownStart);
  const glob = (start.glob ?? piece.glob) === undefined ? undefined : asGlob(start) + asGlob(piece);
  return {
    value: start.value + piece.value,
    typed: start.typed,
    knownStart,
    glob,
    listed: start.value === "" && piece.listed,
  };
}

function asGlob({ glob, value }: Argument): string {
  return glob ?? value.replace(/[\\*?]/g, "\\$&");
}

function expandTilde(argument: Argument, home: string): Argument {
  const { typed, value, glob } = argument;
  if (!typed.startsWith("~")) return argument;
  if (!/^~(\/|$)/.test(typed) || !isKnown(argument)) return unknownArgument(typed);
  return { typed, value: home + value.slice(1), glob: glob && asGlob(plainArgument(home)) + glob.slice(1) };
}
