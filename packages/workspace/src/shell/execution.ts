import { type ChildProcess, spawn } from "node:child_process";
import { existsSync } from "node:fs";
import { Duplex, pipeline, Readable } from "node:stream";
import { setImmediate as nextTurn } from "node:timers/promises";
import { CoveyError, codeOf, type Files, messageOf, type ShellCommand, type ShellResult } from "@covey/contracts";
import type { Environment } from "../environment.js";
import { holdingDescriptors, requireDescriptors } from "./descriptors.js";
import { KeptOutput, SavedOutput } from "./output.js";
import type { ProcessTracker } from "./process-tracker.js";
import { parseState } from "./script.js";
import { copying, redacting, type Sink, splitting } from "./stream-filters.js";

export const DEFAULT_OUTPUT_BYTES = 16 * 1024 * 1024;
const MAX_STATE_BYTES = 512 * 1024;
const MAX_TIMER_MS = 2 ** 31 - 1;

export interface Launch {
  argv: readonly string[];
  env: Environment;
  /** Marks its processes for the `ProcessTracker`. Digits and underscores. */
  tag: string;
  /** For a supervised bash script. */
  script?: { input: string; endMark: string };
  secrets: readonly string[];
  /** Where output is saved; the disk if absent. */
  files?: Files;
}

/** Runs one command to its end. What it left running stays until its owner is released. */
export async function execute(command: ShellCommand, launch: Launch, processes: ProcessTracker): Promise<ShellResult> {
  const env = { ...launch.env, [processes.variable]: launch.tag };
  const child = await start(command, launch, env, processes);
  return holdingDescriptors(follow(child, command, { ...launch, env }, processes));
}

async function follow(
  child: ChildProcess,
  command: ShellCommand,
  launch: Launch,
  processes: ProcessTracker,
): Promise<ShellResult> {
  const streams = new Streams(child, command, launch);
  const exited = new Promise<void>((done) => child.once("exit", () => done()));
  const stop = stopWhenDue(command, () => processes.kill(launch.tag));

  await Promise.race([exited, streams.marked, stop.done]);
  stop.cancel();
  if (stop.cause) await stop.done;
  await streams.drain();
  child.unref();

  const { stdout, stderr, report, status } = streams;
  const exitCode = launch.script ? Number.parseInt(status.text(), 10) : child.exitCode;
  const state = command.variables && !stop.cause ? parseState(report.text(), launch.env, launch.secrets) : undefined;
  const overflow = stdout instanceof SavedOutput ? stdout.overflow() : undefined;
  return {
    exitCode: stop.cause || Number.isNaN(exitCode) ? null : exitCode,
    stdout: stdout.text(),
    stderr: stderr.text(),
    timedOut: stop.cause === "timeout",
    truncated: stdout.truncated || stderr.truncated,
    ...(overflow && { overflow }),
    ...(state && { state }),
  };
}

async function start(
  command: ShellCommand,
  launch: Launch,
  env: Environment,
  processes: ProcessTracker,
): Promise<ChildProcess> {
  const [program = "", ...args] = launch.argv;
  const extra = launch.script ? (["pipe", "pipe"] as const) : [];
  try {
    requireDescriptors();
    processes.ensureWatchdog();
    const child = spawn(program, args, {
      cwd: command.cwd,
      env,
      // A session of its own: it has no terminal to prompt on, and all of it can be signalled at once.
      detached: true,
      stdio: [command.stdin === undefined && !command.input ? "ignore" : "pipe", "pipe", "pipe", ...extra],
    });
    if (child.pid === undefined) throw await new Promise((failed) => child.once("error", failed));
    processes.watchGroup(child.pid, launch.tag);
    return child;
  } catch (error) {
    const code = codeOf(error);
    const missing = existsSync(command.cwd) ? `${program} was not found` : `the folder ${command.cwd} does not exist`;
    throw new CoveyError(`Cannot start the command: ${code === "ENOENT" ? missing : messageOf(error)}.`, {
      code,
      cause: error,
    });
  }
}

interface Stop {
  cause?: "timeout" | "abort";
  /** Resolves when the processes have been ended; never, if there was no cause. */
  done: Promise<void>;
  cancel(): void;
}

function stopWhenDue({ timeoutMs, signal }: ShellCommand, kill: () => Promise<void>): Stop {
  let resolve: (killed: Promise<void>) => void;
  const trigger = (cause: Stop["cause"]): void => {
    stop.cancel();
    stop.cause = cause;
    resolve(kill());
  };
  const onAbort = (): void => trigger("abort");
  const timer = timeoutMs === undefined ? undefined : setTimeout(trigger, Math.min(timeoutMs, MAX_TIMER_MS), "timeout");
  const stop: Stop = {
    done: new Promise((done) => {
      resolve = done;
    }),
    cancel() {
      clearTimeout(timer);
      signal?.removeEventListener("abort", onAbort);
    },
  };
  if (signal?.aborted) onAbort();
  else signal?.addEventListener("abort", onAbort);
  return stop;
}

/** Feeds a child its input, and collects what it writes until the command has ended. */
class Streams {
  readonly stdout: KeptOutput;
  readonly stderr: KeptOutput;
  readonly report = new KeptOutput(MAX_STATE_BYTES);
  readonly status = new KeptOutput(16);
  /** Resolves when a script's end mark has come down each of its streams. */
  readonly marked: Promise<unknown>;
  readonly #child: ChildProcess;
  readonly #sinks = new Map<Readable, Sink>();

  constructor(child: ChildProcess, command: ShellCommand, { script, secrets, files }: Launch) {
    const { maxOutputBytes = DEFAULT_OUTPUT_BYTES, saveOutput, onStdout, onOutput } = command;
    this.#child = child;
    this.stdout = saveOutput ? new SavedOutput(maxOutputBytes, saveOutput, files) : new KeptOutput(maxOutputBytes);
    this.stderr = new KeptOutput(maxOutputBytes);
    const kept = saveOutput ? redacting(secrets, copying(onOutput, this.stdout)) : this.stdout;
    const stdoutMarked = this.#collect(
      1,
      onStdout ? { write: onStdout, end: () => kept.end() } : kept,
      script?.endMark,
    );
    const stderrMarked = this.#collect(2, this.stderr, script?.endMark);
    this.marked = saveOutput ? stdoutMarked : Promise.all([stdoutMarked, stderrMarked]);
    this.#collect(3, this.report);
    this.#collect(4, this.status);
    // A command need not read its input.
    const stdin = child.stdin?.on("error", () => {});
    if (stdin && command.input) pipeline(command.input, stdin, () => {});
    else stdin?.end(command.stdin);
    if (script && child.stdio[3] instanceof Duplex) child.stdio[3].write(script.input);
  }

  /** Reads the remaining output. It is already in the sockets, so two turns of the event loop are enough. */
  async drain(): Promise<void> {
    await nextTurn();
    await nextTurn();
    for (const [stream, sink] of this.#sinks) {
      sink.end();
      // What a leftover process prints is read and dropped, so that it neither blocks nor dies of SIGPIPE.
      stream.removeAllListeners("data").resume();
      if ("unref" in stream && typeof stream.unref === "function") stream.unref();
    }
    this.#child.stdin?.destroy();
    if (this.stdout instanceof SavedOutput) await this.stdout.saved();
  }

  #collect(descriptor: number, sink: Sink, endMark?: string): Promise<void> {
    return new Promise((marked) => {
      const stream = this.#child.stdio[descriptor];
      if (!(stream instanceof Readable)) return;
      const filtered = endMark ? splitting(Buffer.from(`\0${endMark}`), sink, marked) : sink;
      this.#sinks.set(stream, filtered);
      stream.on("data", (chunk: Buffer) => filtered.write(chunk)).on("error", () => {});
    });
  }
}
