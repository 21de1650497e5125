import type { Tool } from "@covey/contracts";

/** What the gate knows of a tool. */
export type ToolFacts = Pick<Tool, "name" | "aliases" | "effect" | "scope" | "server">;

/** One simple command of a shell line. */
export interface CommandAct {
  kind: "command";
  /** Its words, with quotes removed. */
  text: string;
  /** Its words as they were typed. */
  typed: string;
  /** Other spellings, which only restrictions see: without the program's folder, or git's own options. */
  synonyms: readonly string[];
  /** If its program is not known: the commands that its later words may be, and whether it is known to start others. */
  inner?: { texts: readonly string[]; likely: boolean };
  /** The wrappers and assignments before it, and whether they can change what it does. */
  prefix: { text: string; matters: boolean };
  /** If a word is known only when it runs: the text up to there. */
  knownStart?: string;
  /**
   * `none` is for `cd` and for wrappers, whose inner command is an act of its own.
   * An `edit` changes the files that it names and does nothing else. A `write` may do anything.
   */
  effect: "none" | "read" | "edit" | "write";
}

/**
 * How a call reaches a file.
 * - `tool`: it is the tool's own input.
 * - `output`: a redirection, or an option that makes a reading program write. No rule for the command covers it.
 * - `argument`: the program is known to read or change it.
 * - `mention`: a word that may be a path. Only restrictions look at it.
 * - `descent`: it lies in a folder that the program goes through.
 */
export type Via = "tool" | "output" | "argument" | "mention" | "descent";

/** `readable` places are read unasked and are not the agent's to change, such as a skill's folder. */
export type Zone = "memory" | "workspace" | "readable" | "outside";

export interface FileAct {
  kind: "read" | "write";
  via: Via;
  /** With `..` and symlinks resolved. */
  path: string;
  /** The path as it was named, if that differs. */
  named?: string;
  /** In a worktree: the same file in the project, which is what rules speak of. */
  original?: string;
  /** It changes a symlink that may be there, and not what that leads to. */
  ofLink?: boolean;
  zone: Zone;
  /** A write to settings, profiles, hooks or `.git`. */
  guarded: boolean;
  /** In `auto` mode: a command's read of something in the home folder that the sandbox would hide. */
  personal?: boolean;
  /** It is only one of the places that the command may mean, as after a `cd` that may fail. */
  perhaps?: boolean;
  command?: CommandAct;
}

/** A command or a file that is known only when the line runs. */
export interface UnknownAct {
  kind: "unknown";
  of: "command" | "read" | "write";
  text: string;
  via?: Via;
  /** Why the search of a folder for restricted files did not finish. */
  unfinished?: string;
  command?: CommandAct;
}

/** One thing that a call does, with everything looked up that is needed to judge it. */
export type Act =
  | CommandAct
  | FileAct
  | UnknownAct
  | { kind: "fetch"; host: string; port: string }
  | { kind: "agent" | "skill"; name: string; aliases: readonly string[]; rootOnly: boolean }
  | { kind: "workflow"; name: string; phases: readonly string[]; saved: boolean }
  | { kind: "tool" };

/** One access of one tool call. */
export interface Call {
  tool: ToolFacts;
  acts: readonly Act[];
  shell?: { line: string; leaveSandbox: boolean; sandboxExists: boolean };
}

export function isFileAct(act: Act): act is FileAct {
  return act.kind === "read" || act.kind === "write";
}

/** Whether the act is known to change nothing. */
export function onlyReads(act: Act): boolean {
  if (act.kind === "command") return act.effect === "none" || act.effect === "read";
  return act.kind === "unknown" ? act.of === "read" : act.kind !== "write";
}

/** The act as the subject of a sentence. */
export function describeAct(act: Act, tool: ToolFacts): string {
  switch (act.kind) {
    case "command":
      return `running ${quote(act.prefix.text + act.typed)}`;
    case "read":
      return `reading ${act.path}`;
    case "write":
      return `writing ${act.path}`;
    case "unknown":
      return `${{ command: "running", read: "reading", write: "writing" }[act.of]} ${quote(act.text)}`;
    case "fetch":
      return `fetching from ${act.host}`;
    case "agent":
    case "skill":
      return `using the ${act.kind} ${act.name}`;
    case "workflow":
      return `running the workflow ${quote(act.name)}${act.phases.length > 0 ? ` (phases: ${quote(act.phases.join(", "))})` : ""}`;
    case "tool":
      return `using ${tool.name}`;
  }
}

function quote(text: string): string {
  return `\`${text.length > 200 ? `${text.slice(0, 200).toWellFormed()}…` : text}\``;
}

/** Whether the act needs a rule or a mode of its own, and is not just part of a command that does. */
export function standsAlone(act: Act): boolean {
  if (act.kind === "command") return act.effect !== "none";
  return !("via" in act) || act.via === "tool" || act.via === "output";
}
