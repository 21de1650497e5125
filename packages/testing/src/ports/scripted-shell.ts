import {
  CoveyError,
  cutToBytes,
  type Files,
  type SandboxStatus,
  type Shell,
  type ShellCommand,
  type ShellResult,
} from "@covey/contracts";
import { elapse, type Timers } from "./elapse.js";

/** What a command does. A string is the output of one that succeeds. */
type CommandOutcome =
  | string
  | {
      stdout?: string;
      stderr?: string;
      exitCode?: number;
      /** How long it runs; `Infinity` for one that never ends. */
      durationMs?: number;
    };

/** Outcomes by command line, with arguments joined by spaces, or a function of the command. Others exit with 127. */
export type ShellScript =
  | Readonly<Record<string, CommandOutcome>>
  | ((line: string, command: ShellCommand) => CommandOutcome | undefined | Promise<CommandOutcome | undefined>);

export interface ScriptedShell extends Shell {
  /** All that it was asked to run, in order. */
  readonly commands: readonly ShellCommand[];
}

interface ScriptedShellOptions {
  clock: Timers;
  files: Files;
  sandbox: SandboxStatus["kind"];
}

/** A shell that starts no process. It keeps to timeouts, aborts and output limits as a real one does. */
export function scriptedShell(script: ShellScript, options: ScriptedShellOptions): ScriptedShell {
  const { sandbox } = options;
  const commands: ShellCommand[] = [];
  const running = new Map<AbortController, string>();

  async function end(owner?: string): Promise<void> {
    for (const [process, itsOwner] of running) if (owner === undefined || owner === itsOwner) process.abort();
  }

  return {
    commands,
    async run(command) {
      if (command.sandbox && sandbox === "none") throw new CoveyError("This scripted shell has no sandbox.");
      commands.push(command);
      const process = new AbortController();
      const abort = (): void => process.abort();
      if (command.signal?.aborted) abort();
      command.signal?.addEventListener("abort", abort);
      running.set(process, command.owner);
      try {
        return await play(await outcomeOf(script, command), command, process.signal, options);
      } finally {
        running.delete(process);
        command.signal?.removeEventListener("abort", abort);
      }
    },
    sandboxStatus: async () => ({ kind: sandbox, ...(sandbox === "none" && { reason: "The shell is scripted." }) }),
    release: (owner) => end(owner),
    close: () => end(),
  };
}

async function outcomeOf(script: ShellScript, command: ShellCommand): Promise<Exclude<CommandOutcome, string>> {
  const line = typeof command.command === "string" ? command.command : command.command.join(" ");
  const outcome =
    typeof script === "function" ? await script(line, command) : new Map(Object.entries(script)).get(line);
  if (outcome === undefined) return { exitCode: 127, stderr: `${line}: not in the shell's script\n` };
  return typeof outcome === "string" ? { stdout: outcome } : outcome;
}

async function play(
  { stdout = "", stderr = "", exitCode = 0, durationMs = 0 }: Exclude<CommandOutcome, string>,
  { timeoutMs = Infinity, maxOutputBytes = Infinity, onStdout, saveOutput }: ShellCommand,
  signal: AbortSignal,
  { clock, files }: ScriptedShellOptions,
): Promise<ShellResult> {
  const whole = { stdout: onStdout ? "" : stdout, stderr };
  if (saveOutput) Object.assign(whole, { stdout: stdout + stderr, stderr: "" });
  const kept = { stdout: cutToBytes(whole.stdout, maxOutputBytes), stderr: cutToBytes(whole.stderr, maxOutputBytes) };
  const truncated = kept.stdout !== whole.stdout || kept.stderr !== whole.stderr;
  if (stdout) onStdout?.(Buffer.from(stdout));
  if (saveOutput && (saveOutput.live || truncated)) await files.write(saveOutput.path, whole.stdout);

  if (durationMs > 0) await elapse(Math.min(durationMs, timeoutMs), signal, clock).catch(() => {});
  const timedOut = !signal.aborted && durationMs > timeoutMs;
  const result = { ...kept, exitCode: timedOut || signal.aborted ? null : exitCode, timedOut, truncated };
  if (!saveOutput || !truncated) return result;
  const totalBytes = Buffer.byteLength(whole.stdout);
  const tail = whole.stdout.slice(kept.stdout.length).slice(-maxOutputBytes).toWellFormed();
  return { ...result, overflow: { tail, totalBytes, savedBytes: totalBytes } };
}
