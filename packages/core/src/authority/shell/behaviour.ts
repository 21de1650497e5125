import type { Via } from "../acts.js";
import type { Backup } from "./backups.js";
import { type Argument, plainArgument } from "./words.js";

export interface FileUse {
  kind: "read" | "write";
  via: Via;
  word: Argument;
  /** If it is a folder, what lies in it is read or changed too. */
  descends?: boolean;
  /** It is copied or moved to this path, or into it if that is a folder. */
  goesTo?: Argument;
  /** It may change files in this folder that the line does not name, as a patch or an archive does. */
  unnamed?: boolean;
  /** If it is a symlink, the link is changed and not what it leads to. */
  ofLink?: boolean;
  /** It becomes a symlink with this text. */
  linksTo?: Argument;
  /** What is written over is kept under another name. With `goesTo`, that is what it lands on. */
  backups?: readonly Backup[];
  /** Git looks for its repository from here upwards. */
  seeksRepository?: boolean;
}

/** What a program does with its arguments. */
export interface Behaviour {
  readOnly: boolean;
  /** It does nothing but change the files that are listed. */
  edits?: boolean;
  files: FileUse[];
  /** It starts something that cannot be seen from here. */
  runsUnknown?: boolean;
  /** Nothing is known of the program, which may start the command that its arguments spell. */
  unfamiliar?: boolean;
  /** Commands that it starts. */
  runs?: Argument[][];
  /** Folders that it moves to, one after the other, before it does anything. */
  movesTo?: Argument[];
  /** Its arguments without those that only hide what it does. */
  plainly?: Argument[];
}

export const HERE: Argument = plainArgument(".");

export function uses(kind: FileUse["kind"], via: Via, words: readonly Argument[], descends = false): FileUse[] {
  return words.map((word) => ({ kind, via, word, descends }));
}

/** Changes somewhere in these folders, to files that the line does not name. */
export function changesIn(folders: readonly Argument[]): FileUse[] {
  return uses("write", "descent", folders).map((use) => ({ ...use, unnamed: true }));
}

/** Each word, and each path that it may carry: `--file=x`, `-fx`, `@x`, `HEAD:x`, `file://x`. */
export function mentions(words: readonly Argument[]): FileUse[] {
  const carried = words.flatMap(({ value }) =>
    [/^-\w(.+)/, /^[^=]*=@?(.+)/, /^@(.+)/, /^[^:]*:(.+)/].flatMap((form) => form.exec(value)?.[1] ?? []),
  );
  return uses("read", "mention", [...words, ...carried.map(plainArgument)]);
}
