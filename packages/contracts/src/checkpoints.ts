// Checkpoints keep what agents change in the workspace, so that it can be shown, undone and redone.
import type { ReceiptFile } from "./log.js";
import type { ChangedFile } from "./ports/worktrees.js";

export interface CheckpointSettings {
  maxFileBytes?: number;
  /** For all sessions together. */
  maxStoreBytes?: number;
  maxAgeDays?: number;
}

/** A changed path that is left as it is. Paths start at the project's root, and are absolute if they lie elsewhere. */
export interface LeftFile {
  path: string;
  /**
   * - `too_large`, `not_kept`: there is no copy, for its size or because the store was full.
   * - `moved_in`: it came from a place that checkpoints do not cover, so this may be its only copy.
   * - `unattributed`: another agent or the person may have made the change.
   * - `not_empty`: a folder that holds other files.
   */
  reason: "too_large" | "not_kept" | "moved_in" | "unattributed" | "not_empty";
}

export interface SessionDiff {
  files: ReceiptFile[];
  /** In git's format, with the files' own bytes. A binary file is only named. */
  patch: Uint8Array;
  left: LeftFile[];
  warnings: string[];
}

export interface UndoOptions {
  /** A child's id, the start of that, or its name. Its changes and those of all below it are meant. */
  agent?: string;
  /** Says what would happen, and stops and changes nothing. */
  dryRun?: boolean;
  /** Also takes back the changes that someone else may have made. */
  unattributed?: boolean;
}

export interface UndoReport {
  /** `ready` is a dry run's. Only `done` has changed anything. */
  status: "done" | "ready" | "conflict" | "nothing";
  /** Whose changes they are, such as `prompt 2 ("Fix the build")`. Empty if there are none. */
  subject: string;
  /** What is done to each file. */
  files: ChangedFile[];
  /** Files in which a later change overlaps. */
  conflicts: string[];
  left: LeftFile[];
  /** The agents and background commands that are stopped first. */
  stopped: string[];
  /** The children whose landing is undone or redone. */
  landings: string[];
  warnings: string[];
}

export interface RewindOptions {
  /** Also takes back the changes to files since that prompt. On an overlap nothing is rewound. */
  files?: boolean;
  /** False keeps the conversation. */
  conversation?: boolean;
}
