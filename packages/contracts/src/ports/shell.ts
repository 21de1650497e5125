import type { Sandbox } from "../authority.js";

/** How a script's exported variables differ from the shell's environment. Null is one that was unset. */
export type ShellVariables = Readonly<Record<string, string | null>>;

export interface ShellCommand {
  /** A script for bash, or a program and its arguments, which no shell reads. */
  command: string | readonly string[];
  cwd: string;
  /** A name for the command's processes. `release` with this name ends them. */
  owner: string;
  /** Added to the shell's environment, which holds no provider key. */
  env?: Readonly<Record<string, string>>;
  stdin?: string;
  /** Standard input that comes while it runs. Only for a shell that `supports` it. */
  input?: AsyncIterable<string>;
  sandbox?: Sandbox;
  /** Folders that the sandbox's private temp folder must not cover, such as a workspace under `/tmp`. */
  keepVisible?: readonly string[];
  timeoutMs?: number;
  signal?: AbortSignal;
  /** How much of each stream is kept in memory. */
  maxOutputBytes?: number;
  /** Takes standard output as it comes, in place of the result's `stdout`. */
  onStdout?(chunk: Uint8Array): void;
  /** With `saveOutput`, also hears that output as it comes. A shell may ignore it. */
  onOutput?(chunk: Uint8Array): void;
  /**
   * Joins a script's standard error to its output, and streams that to a file once it outgrows `maxOutputBytes`,
   * or from the start if `live`. Provider keys are blanked in it.
   */
  saveOutput?: { path: string; live?: boolean };
  /** Set before a script starts, inside its sandbox. If present, the result has the `state` that the script left. */
  variables?: ShellVariables;
  /** Bash that runs before a script, inside its sandbox, such as the definitions of functions. */
  prelude?: string;
}

export interface ShellResult {
  /** Null if a signal ended it. A script that dies of another's signal may give 128 plus its number, as in a shell. */
  exitCode: number | null;
  stdout: string;
  stderr: string;
  timedOut: boolean;
  truncated: boolean;
  /** With `saveOutput`, if it was truncated: the end that `stdout` lacks, and how much of the whole the file holds. */
  overflow?: { tail: string; totalBytes: number; savedBytes: number; saveError?: string };
  /** Absent if the script was killed, or replaced its shell. */
  state?: { cwd: string; variables: ShellVariables };
}

export interface SandboxStatus {
  kind: "bubblewrap" | "seatbelt" | "none";
  /** With `none`: why, and what to do. */
  reason?: string;
  /** The optional fields of `Sandbox` that it obeys, and whether it takes a command's `input`. */
  supports?: readonly ("readable" | "views" | "input")[];
}

/** What the start-up files of the person's own shell add. */
export interface ShellSetup {
  /** `PATH`, and what else the shell's environment lacks. */
  variables: Readonly<Record<string, string>>;
  /** A `prelude` with the functions that the script names. None stands in for one of `programs`. */
  functionsFor(script: string, terms: { path: string | undefined; programs: readonly string[] }): string;
  /** For the person, if it cannot be used. */
  problem?: string;
}

/** No process that it starts outlives it, even if Covey is killed outright. */
export interface Shell {
  /** Rejects if the command cannot be started. A timeout or an abort ends all its processes, and resolves. */
  run(command: ShellCommand): Promise<ShellResult>;
  sandboxStatus(): Promise<SandboxStatus>;
  /** Captured on the first call. Nothing in it depends on what lies in the `writable` folders. */
  userSetup?(writable: readonly string[]): Promise<ShellSetup | undefined>;
  /** Ends every process that the owner's commands left behind. */
  release(owner: string): Promise<void>;
  close(): Promise<void>;
}
