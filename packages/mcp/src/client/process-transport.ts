import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { CoveyError, codeOf, type McpServerConfig, messageOf } from "@covey/contracts";
import { deserializeMessage, type JSONRPCMessage, serializeMessage } from "@modelcontextprotocol/client";
import { waitAtMost } from "./deadline.js";
import type { ServerTransport, TransportOptions } from "./transport.js";
import { startWatchdog, type Watchdog } from "./watchdog.js";

type StdioConfig = Extract<McpServerConfig, { type: "stdio" }>;

const INHERITED = ["HOME", "LOGNAME", "PATH", "SHELL", "TERM", "USER"];
const MAX_MESSAGE_CHARACTERS = 64_000_000;
const KEPT_OUTPUT_CHARACTERS = 1500;
const GRACE_MS = 500;

/** Stands in for the SDK's stdio transport, which reads `process.env` and ends a server but not its children. */
export class ProcessTransport implements ServerTransport {
  onclose?: () => void;
  onmessage?: (message: JSONRPCMessage) => void;
  endReason: string | undefined;
  lastOutput = "";

  private watchdog: Promise<Watchdog> | undefined;
  private child: ChildProcessWithoutNullStreams | undefined;
  private exited: Promise<unknown> = Promise.resolve();
  private drained: Promise<unknown> = Promise.resolve();
  private closing: Promise<void> | undefined;
  private partialLine = "";

  constructor(
    private readonly config: StdioConfig,
    private readonly options: TransportOptions,
  ) {}

  async start(): Promise<void> {
    const { command, args, env } = this.config;
    const cwd = resolve(this.options.cwd, this.config.cwd ?? ".");
    if (!existsSync(cwd)) throw new CoveyError(`its working folder ${cwd} does not exist`);
    this.watchdog = startWatchdog(this.options.env.PATH);
    const watchdog = await this.watchdog;
    if (this.closing) throw new CoveyError("it was closed before it started");

    const inherited = Object.fromEntries(INHERITED.map((name) => [name, this.options.env[name]]));
    const child = spawn(command, args, { cwd, env: { ...inherited, ...env, ...watchdog.mark }, detached: true });
    if (child.pid !== undefined) {
      watchdog.watch(child.pid);
      this.attach(child);
    }
    await once(child, "spawn").catch((error) => {
      throw new CoveyError(spawnFailure(command, error));
    });
  }

  async send(message: JSONRPCMessage): Promise<void> {
    this.child?.stdin.write(serializeMessage(message));
  }

  close(): Promise<void> {
    this.closing ??= this.shutDown();
    return this.closing;
  }

  private attach(child: ChildProcessWithoutNullStreams): void {
    this.child = child;
    this.drained = new Promise((done) => child.once("close", done));
    this.exited = new Promise((done) => child.once("exit", done));
    child.once("exit", (code, signal) => this.end(exitReason(code, signal)));
    // A broken pipe is usually followed by an exit, whose code makes the better message.
    child.stdin.on("error", () => this.endUnlessExiting("it closed its input"));
    child.stdout.once("end", () => this.endUnlessExiting("it closed its output"));
    child.stdout.setEncoding("utf8").on("data", (text: string) => this.read(text));
    child.stderr.setEncoding("utf8").on("data", (text: string) => this.keep(text));
  }

  private read(text: string): void {
    const lines = text.split("\n");
    const rest = lines.pop() ?? "";
    for (const line of lines) {
      this.readLine(this.partialLine + line);
      this.partialLine = "";
    }
    this.partialLine += rest;
    if (this.partialLine.length <= MAX_MESSAGE_CHARACTERS) return;
    this.partialLine = "";
    this.child?.stdout.destroy();
    this.end(`it sent a message of more than ${MAX_MESSAGE_CHARACTERS / 1e6} MB`);
  }

  private readLine(line: string): void {
    let message: JSONRPCMessage;
    try {
      message = deserializeMessage(line.trim());
    } catch {
      // Many servers print a banner or a log among their messages.
      this.keep(`${line}\n`);
      return;
    }
    this.onmessage?.(message);
  }

  private keep(text: string): void {
    this.lastOutput = (this.lastOutput + text).slice(-KEPT_OUTPUT_CHARACTERS);
  }

  private endUnlessExiting(reason: string): void {
    void waitAtMost(GRACE_MS, this.exited).then(() => this.end(reason));
  }

  private end(reason: string): void {
    if (this.closing) return;
    this.endReason = reason;
    void this.close();
  }

  private async shutDown(): Promise<void> {
    this.child?.stdin.end();
    await waitAtMost(GRACE_MS, this.exited);
    const watchdog = await this.watchdog?.catch(() => undefined);
    await watchdog?.release();
    await waitAtMost(GRACE_MS, this.drained);
    this.child?.kill("SIGKILL");
    for (const stream of this.child?.stdio ?? []) stream?.destroy();
    this.onclose?.();
  }
}

function exitReason(code: number | null, signal: string | null): string {
  return signal ? `it was ended by ${signal}` : `it exited with code ${code}`;
}

function spawnFailure(command: string, error: unknown): string {
  const name = JSON.stringify(command);
  if (codeOf(error) === "EACCES") return `the command ${name} is not executable`;
  if (codeOf(error) !== "ENOENT") return `the command ${name} could not be started (${messageOf(error)})`;
  const advice = /\s/.test(command) ? 'put its arguments in "args"' : "install it, or give its full path";
  return `the command ${name} was not found: ${advice}`;
}
