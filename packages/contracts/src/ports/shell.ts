import type { Sandbox } from "../authority.js";

export interface ShellCommand {
  /** A script for bash, or a program and its arguments, which no shell reads. */
  command: string | readonly string[];
  cwd: string;
  /** Whose processes these are, for `release`. */
  owner: string;
  /** Added to the shell's environment, which holds no provider key. */
  env?: Readonly<Record<string, string>>;
  stdin?: string;
  sandbox?: Sandbox;
  timeoutMs?: number;
  signal?: AbortSignal;
  /** How much of each stream is kept in memory. */
  maxOutputBytes?: number;
}

export interface ShellResult {
  /** Null if a signal ended it. */
  exitCode: number | null;
  stdout: string;
  stderr: string;
  timedOut: boolean;
  truncated: boolean;
}

export interface SandboxStatus {
  kind: "bubblewrap" | "seatbelt" | "none";
  /** With `none`: why, and what to do. */
  reason?: string;
}

/** No process that it starts outlives it, even if Covey is killed outright. */
export interface Shell {
  /** Rejects if the command cannot be started. A timeout or an abort ends all its processes, and resolves. */
  run(command: ShellCommand): Promise<ShellResult>;
  sandboxStatus(): Promise<SandboxStatus>;
  /** Ends every process that the owner's commands left behind. */
  release(owner: string): Promise<void>;
  close(): Promise<void>;
}
