// Node starts a program by copying its whole process, which costs several times as much as a short git command. So where
// many follow one another, a few small shells that stay running start them.
import { type ChildProcess, spawn } from "node:child_process";
import { closeSync, fstatSync, mkdtempSync, openSync, readSync, unlinkSync, writeFileSync } from "node:fs";
import { Socket } from "node:net";
import { isAbsolute, join } from "node:path";
import type { ShellCommand, ShellResult } from "@covey/contracts";
import { onAbort } from "@covey/internal";
import { scratchPrefix } from "@covey/internal/temporary";
import type { Environment } from "../environment.js";
import { orNothing } from "../files/real-path.js";
import { type OwnedFolder, ownFolder } from "../sandbox/owned-folder.js";
import { holdingDescriptors, requireDescriptors } from "./descriptors.js";
import { DEFAULT_OUTPUT_BYTES } from "./execution.js";
import { KeptOutput } from "./output.js";
import type { ProcessTracker } from "./process-tracker.js";
import { quoted } from "./programs.js";

const IDLE_MS = 5000;
const SUPPORTED = new Set(["command", "cwd", "owner", "env", "stdin", "maxOutputBytes", "signal"]);
/** A shell gives a higher code for a signal. Git itself uses this one. */
const LAST_EXIT_CODE = 129;

/** For the commands of one owner, whose processes have `tag`. */
export class Launchers {
  readonly #env: Environment;
  readonly #tag: string;
  readonly #processes: ProcessTracker;
  readonly #idle = new Map<Launcher, NodeJS.Timeout>();
  #isClosed = false;

  constructor(env: Environment, tag: string, processes: ProcessTracker) {
    this.#env = { ...env, [processes.variable]: tag };
    this.#tag = tag;
    this.#processes = processes;
  }

  /** Undefined if the command has not been started, and must be in the usual way. */
  async run(command: ShellCommand): Promise<ShellResult | undefined> {
    const line = lineOf(command);
    const launcher = line && (this.#take() ?? orNothing(() => new Launcher(this.#env, this.#tag, this.#processes)));
    if (!line || !launcher) return undefined;
    try {
      return await holdingDescriptors(launcher.run(line, command));
    } finally {
      if (this.#isClosed || launcher.hasEnded) await launcher.end();
      else this.#idle.set(launcher, setTimeout(() => this.#end(launcher), IDLE_MS).unref());
    }
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    await Promise.all([...this.#idle.keys()].map((launcher) => this.#end(launcher)));
  }

  #take(): Launcher | undefined {
    const launcher = [...this.#idle.keys()].findLast(({ hasEnded }) => !hasEnded);
    if (launcher) this.#forget(launcher);
    return launcher;
  }

  #end(launcher: Launcher): Promise<void> {
    this.#forget(launcher);
    return launcher.end();
  }

  #forget(launcher: Launcher): void {
    clearTimeout(this.#idle.get(launcher));
    this.#idle.delete(launcher);
  }
}

/** Runs one command at a time. Their streams are files, so that what one leaves running cannot write in the next's. */
class Launcher {
  hasEnded = false;
  readonly #folder: OwnedFolder;
  readonly #shell: ChildProcess;
  readonly #ended: Promise<void>;
  #heard = "";
  #notify = (): void => {};

  constructor(env: Environment, tag: string, processes: ProcessTracker) {
    requireDescriptors();
    this.#folder = ownFolder(mkdtempSync(scratchPrefix()), processes);
    this.#shell = spawn("/bin/sh", { cwd: "/", env, detached: true, stdio: ["pipe", "pipe", "ignore"] });
    if (this.#shell.pid !== undefined) processes.watchGroup(this.#shell.pid, tag);
    this.#ended = new Promise<void>((end) => this.#shell.on("error", () => end()).on("close", () => end())).then(() => {
      this.hasEnded = true;
      this.#notify();
    });
    this.#shell.stdin?.on("error", () => {});
    this.#shell.stdout?.setEncoding("latin1").on("data", (text: string) => {
      this.#heard += text;
      if (text.endsWith("\n")) this.#notify();
    });
  }

  async run(line: string, { stdin, signal, maxOutputBytes = DEFAULT_OUTPUT_BYTES }: ShellCommand) {
    const [input = "", output = "", errors = ""] = ["in", "out", "err"].map((name) => join(this.#folder.path, name));
    const files: number[] = [];
    const cancel = signal && onAbort(signal, () => this.#kill());
    try {
      const isReady = orNothing(() => {
        if (stdin) writeFileSync(input, stdin);
        for (const path of [output, errors]) files.push(openSync(path, "wx+"));
        return true;
      });
      if (!isReady) return undefined;
      // The "+" says that it has come as far as starting the program.
      const streams = `<${stdin ? quoted(input) : "/dev/null"} >>${quoted(output)} 2>>${quoted(errors)}`;
      const [, isStarted, code] = /^(\+?)(\d*)/.exec(await this.#ask(`(${line} ${streams}); echo $?\n`)) ?? [];
      if (!isStarted) return undefined;
      const [stdout, stderr] = files.map((file) => kept(file, maxOutputBytes));
      return {
        exitCode: code && Number(code) <= LAST_EXIT_CODE ? Number(code) : null,
        stdout: stdout?.text() ?? "",
        stderr: stderr?.text() ?? "",
        timedOut: false,
        truncated: [stdout, stderr].some((each) => each?.truncated),
      };
    } finally {
      cancel?.();
      for (const file of files) closeSync(file);
      for (const path of [...(stdin ? [input] : []), output, errors]) orNothing(() => unlinkSync(path));
    }
  }

  async end(): Promise<void> {
    this.#keepsNodeRunning(true);
    this.#shell.stdin?.end();
    await this.#ended;
    await this.#folder.remove();
  }

  /** With its command, which is in its process group. */
  #kill(): void {
    const { pid } = this.#shell;
    if (pid !== undefined && !this.hasEnded) orNothing(() => process.kill(-pid, "SIGKILL"));
    this.hasEnded = true;
  }

  async #ask(script: string): Promise<string> {
    this.#heard = "";
    this.#keepsNodeRunning(true);
    await new Promise<void>((notify) => {
      this.#notify = notify;
      this.#shell.stdin?.write(script);
    });
    this.#keepsNodeRunning(false);
    return this.#heard;
  }

  #keepsNodeRunning(does: boolean): void {
    const { stdin, stdout } = this.#shell;
    const sockets = [stdin, stdout].filter((stream) => stream instanceof Socket);
    for (const each of [this.#shell, ...sockets]) each[does ? "ref" : "unref"]();
  }
}

/** Undefined for a command that needs more than a program, its folder, variables and input. */
function lineOf(given: ShellCommand): string | undefined {
  const { command, cwd, env = {} } = given;
  const isSupported = Object.entries(given).every(([key, value]) => value === undefined || SUPPORTED.has(key));
  if (typeof command === "string" || !isSupported || !isAbsolute(cwd)) return undefined;
  const variables = Object.entries({ ...env, PWD: cwd }).map(([name, value]) => quoted(`${name}=${value}`));
  const steps = [`cd -P ${quoted(cwd)}`, `export ${variables.join(" ")}`];
  // The shell does the work of `env`, and so saves a program.
  let at = command[0] === "env" ? 1 : 0;
  for (; at > 0 && command[at] === "-u"; at += 2) steps.push(`unset -v ${quoted(command[at + 1] ?? "")}`);
  for (; at > 0 && command[at]?.includes("="); at++) steps.push(`export ${quoted(command[at] ?? "")}`);
  const words = command.slice(at).map(quoted);
  if (words.length === 0) return undefined;
  const line = [...steps, `command -v ${words[0]} >/dev/null`, "printf +", `exec ${words.join(" ")}`].join(" && ");
  return line.includes("\0") ? undefined : line;
}

function kept(file: number, limit: number): KeptOutput {
  const bytes = Buffer.allocUnsafe(Math.min(fstatSync(file).size, limit + 1));
  const output = new KeptOutput(limit);
  output.write(bytes.subarray(0, readSync(file, bytes, 0, bytes.length, 0)));
  return output;
}
