// Landing brings isolated children's changes back: into an agent's files, or onto a branch.
import type { Agent } from "./agent.js";
import type { Configuration } from "./configuration.js";
import type { ChangedFile, Worktree, WorktreeOptions } from "./ports/worktrees.js";
import { defineService, type Service } from "./services.js";

export type LandingState = "working" | "ready" | "landed" | "conflict" | "failed_check";

export interface LandingStatus {
  state: LandingState;
  /** Why it has not landed, or why there was nothing to land. */
  reason?: string;
}

export interface LandingRequest {
  /** The ids of isolated children, in the order in which to merge them. They may be of earlier sessions. */
  children: readonly string[];
  /** Whose files they land in, and whose authority judges that. The root if absent. */
  agent?: Agent;
  /** A command that must pass on the merged result. `worktrees.check` if absent. */
  check?: string;
  /** A branch that gets one commit for each child, in place of the files. */
  into?: string;
  /** With `into`, the subject of each child's commit, by its id. Its description if absent. */
  subjects?: Readonly<Record<string, string>>;
  /** With false, what conflicts or fails is only left, and does not go back to its child. */
  sendBack?: boolean;
  /** The person asked for this, which approves ordinary edits. Rules, hooks and guarded files still bind. */
  approved?: boolean;
  /** The same key after a crash goes on with the same landing. */
  key?: string;
  /** The tool call that questions to the person belong to. */
  callId?: string;
  signal?: AbortSignal;
  /** Waits without holding a place among the agents at work. */
  wait?<T>(promise: Promise<T>): Promise<T>;
  onProgress?(text: string): void;
}

export interface LandingRow extends LandingStatus {
  id: string;
  description?: string;
  /** What it wrote, or would have written. */
  files: ChangedFile[];
  /** Ignored files and nested repositories, which stay in its worktree. */
  leftOut?: string[];
  /** The end of the output of the check that it failed. */
  output?: string;
  /** With `into`. */
  commit?: string;
  /** How often it went back to its child, and why it last did. */
  returns?: number;
  returnedBecause?: string;
}

export interface LandingReport {
  landed: LandingRow[];
  left: LandingRow[];
  /** `failsWithoutChanges` is its output, if it fails before any change is merged. */
  check?: { command: string; runs: number; failsWithoutChanges?: string };
  warnings: string[];
}

export interface LandingService {
  land(request: LandingRequest): Promise<LandingReport>;
}

export const LANDING: Service<LandingService> = defineService("covey.landing");

/** What a child has changed and has not yet landed at one destination. */
export interface Change {
  id: string;
  files: ChangedFile[];
  leftOut: string[];
  /** It has landed here before. */
  landedBefore: boolean;
  /** Files whose conflicts it has not resolved. */
  unresolved: string[];
  /** Why it may not land as it is, whatever it is merged with. */
  held?: Required<LandingStatus>;
  /** Why it cannot be read, or belongs elsewhere. */
  error?: string;
}

export type Merge =
  | { tree: string; files: ChangedFile[] }
  | { conflicts: string[] }
  /** Something at the destination that the child cannot resolve, such as an ignored file. */
  | { obstacle: string; path: string };

/** One change, and the tree that results from it and all before it. */
export interface LandingStep {
  id: string;
  tree: string;
  message: string;
}

/** A checkout's files or a branch, while no other landing can use it. Trees and commits are git's ids. */
export interface Destination {
  /** The root of the checkout. */
  readonly root: string;
  /** What it held when it was opened. */
  readonly tree: string;
  readonly changes: readonly Change[];
  /** Merges a change onto a tree. No file is written. */
  merge(id: string, onto: string): Promise<Merge>;
  /** Gives a scratch copy of a tree, ready for work as a worktree is, and removes it afterwards. */
  withCopy<T>(tree: string, use: (copy: Worktree) => Promise<T>): Promise<T>;
  /** Empty for a file that is missing, binary or large. */
  text(tree: string, path: string): Promise<string>;
  /**
   * Lands all the steps or none, and records that. Gives undefined if someone else has changed what it would write.
   * If the process is killed, the next `open` finishes it.
   */
  write(steps: readonly LandingStep[]): Promise<{ commits: string[]; warnings: string[] } | undefined>;
  /** Records why a change was left. That holds until the child's files change. */
  leave(id: string, status: Required<LandingStatus>): Promise<void>;
  /** Merges the destination into an ended child's worktree. Conflicts have markers, but for those in `unmarked`. */
  update(id: string, status: Required<LandingStatus>): Promise<{ marked: string[]; unmarked: string[] }>;
}

export interface DestinationOptions extends WorktreeOptions {
  cwd: string;
  /** Made from `HEAD` if need be. It must not be checked out. */
  branch?: string;
  worktrees: readonly Worktree[];
  /** Takes a change though it has landed here before, or has markers that no landing put there. */
  asIs?: boolean;
  /** Records what lands in files, in each child's session. `askedAt` is when an agent's landing was asked for. */
  checkpoints?: { configuration: Pick<Configuration, "paths" | "settings">; at: number; askedAt?: number };
  /** Gives up waiting for another landing, and making a copy for a check. */
  signal?: AbortSignal;
}

/** The git work of landing. */
export interface Landings {
  /** Waits for any other landing there, in any process. */
  open<T>(options: DestinationOptions, use: (destination: Destination) => Promise<T>): Promise<T>;
  /** Never `working`, which only its session knows. `removable`: it has landed, and holds nothing newer. */
  status(worktree: Worktree): Promise<LandingStatus & { removable: boolean }>;
  /** Keeps its present files from landing. Without a status, lifts that. */
  hold(worktree: Worktree, status?: Required<LandingStatus>): Promise<void>;
  /** Forgets that it landed or was left, so that it is `ready` again. */
  forget(worktree: Worktree): Promise<void>;
}
