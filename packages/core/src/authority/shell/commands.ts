import { basename } from "node:path";
import type { CommandAct, UnknownAct } from "../acts.js";
import { type FileUse, uses } from "./behaviour.js";
import { type Folders, moved } from "./folders.js";
import { LAUNCHERS } from "./known-programs.js";
import { behaviourOf } from "./programs.js";
import { type Argument, isKnown, plainArgument } from "./words.js";
import { unwrap } from "./wrappers.js";

/** A file that a command uses, before it is looked up. */
export interface ShellFile extends FileUse {
  folders: Folders;
  command?: CommandAct;
}

/** All that a line does. */
export interface Findings {
  acts: (CommandAct | UnknownAct)[];
  files: ShellFile[];
}

/** Where a command stands in its line. */
export interface Setting {
  findings: Findings;
  home: string;
  folders: Folders;
  prefix: CommandAct["prefix"];
  /** Its input is the names of files that the command before it has found. */
  readsListing?: boolean;
  /** How many wrappers lie around it. */
  depth: number;
  /** Notes what a script does, and gives the folders in which it may end. */
  readScript(text: string, setting: Setting): Folders;
}

const MAX_DEPTH = 12;
const SYSTEM_PROGRAM = /^(?:(?:\/usr)?\/bin\/)?[^/]+$/;

/** Notes what one simple command does, and gives the folders in which the shell is if it succeeds. */
export function noteCommand(words: Argument[], setting: Setting): Folders {
  const [first, ...rest] = words;
  if (!first) return setting.folders;
  if (!isKnown(first) || first.glob || setting.depth > MAX_DEPTH) return noteUnknown(typed(words), setting);
  if (["cd", "pushd", "popd"].includes(first.value)) return noteMove(words, setting);

  // `./cat` may be anything, so it gets none of the trust of its namesake, and all of the suspicion.
  const genuine = SYSTEM_PROGRAM.test(first.value);
  const program = basename(first.value);
  const wrapped = unwrap(program, rest, setting.readsListing);
  if (!wrapped) return noteProgram(words, program, genuine, setting);

  noteAct(words, genuine && wrapped.kind !== "unknown" ? "none" : "write", setting);
  if (wrapped.kind === "unknown") return noteUnknown(typed(words), setting);
  const inner = { ...setting, depth: setting.depth + 1, readsListing: false };
  if (wrapped.kind === "script") {
    const after = setting.readScript(wrapped.text, inner);
    return wrapped.sameShell ? after : setting.folders;
  }
  const text = `${setting.prefix.text}${typed([first, ...wrapped.prefix])} `;
  const after = noteCommand(wrapped.words, {
    ...inner,
    prefix: { text, matters: setting.prefix.matters || wrapped.matters },
  });
  return program === "command" || program === "builtin" ? after : setting.folders;
}

export function noteUnknown(text: string, { findings, folders }: Setting): Folders {
  findings.acts.push({ kind: "unknown", of: "command", text });
  return folders;
}

export function noteFiles(files: FileUse[], { findings, folders }: Setting, command?: CommandAct): void {
  for (const file of files) findings.files.push({ ...file, folders, command });
}

export function noteAct(
  words: Argument[],
  effect: CommandAct["effect"],
  setting: Setting,
  plainly?: Argument[],
): CommandAct {
  const program = plainArgument(basename(words[0]?.value ?? ""));
  const bare = [program, ...(plainly ?? words.slice(1))];
  const { prefix } = setting;
  const act: CommandAct = {
    kind: "command",
    text: spoken(words),
    typed: typed(words),
    synonyms: [spoken([program, ...words.slice(1)]), spoken(bare)],
    prefix,
    knownStart: knownStart(bare),
    effect: effect !== "none" && prefix.matters ? "write" : effect,
  };
  setting.findings.acts.push(act);
  return act;
}

function noteProgram(words: Argument[], program: string, genuine: boolean, setting: Setting): Folders {
  const behaviour = behaviourOf(program, words.slice(1), setting.home);
  const effect = behaviour.readOnly ? "read" : behaviour.edits ? "edit" : "write";
  const act = noteAct(words, genuine ? effect : "write", setting, behaviour.plainly);
  if (behaviour.unfamiliar) {
    const texts = words.slice(1, MAX_DEPTH).map((_, index) => spoken(words.slice(index + 1)));
    act.inner = { texts, likely: LAUNCHERS.test(act.synonyms[0] ?? "") };
  }
  const folders = (behaviour.movesTo ?? []).reduce((from, to) => moved(from, to, "program"), setting.folders);
  noteFiles(behaviour.files, { ...setting, folders }, act);
  if (behaviour.runsUnknown) noteUnknown(act.typed, setting);
  for (const inner of behaviour.runs ?? []) noteCommand(inner, { ...setting, depth: setting.depth + 1 });
  return setting.folders;
}

function noteMove(words: Argument[], setting: Setting): Folders {
  const [program, target = plainArgument(setting.home), ...more] = words;
  const command = noteAct(words, "none", setting);
  if (program?.value !== "cd" || more.length > 0) return [undefined];
  noteFiles(uses("read", "mention", [target]), setting, command);
  return moved(setting.folders, target, "shell");
}

function knownStart(words: Argument[]): string | undefined {
  const index = words.findIndex((word) => !isKnown(word) || word.glob);
  const word = words[index];
  return word && `${spoken(words.slice(0, index))} ${word.knownStart ?? word.value.split(/[*?[]/)[0]}`;
}

function spoken(words: Argument[]): string {
  return words.map(({ value }) => value).join(" ");
}

function typed(words: Argument[]): string {
  return words.map((word) => word.typed).join(" ");
}
