import { PassThrough } from "node:stream";
import { StringDecoder } from "node:string_decoder";
import { CoveyError, type Host, messageOf, printable, type ShellCommand } from "@covey/contracts";
import { pause } from "@covey/internal";
import { parseJson } from "../json.js";
import { type DownFrame, type RequestFrame, type Start, type UpFrame, upFrameSchema } from "./frames.js";
import { launcher } from "./launcher.js";
import { Lines } from "./lines.js";

const MEGABYTE = 1024 * 1024;
/** A request's body may be 32 MB, and doubles at worst when it is put in JSON again. */
const MAX_FRAME = 80 * MEGABYTE;
const MAX_LINE = 16 * MEGABYTE;
const MAX_OUTPUT = 64 * MEGABYTE;
const TAIL_CHARACTERS = 2000;
const ENDING_MS = 5000;

export interface Launch {
  name: string;
  start: Start;
  command: Pick<ShellCommand, "cwd" | "owner" | "sandbox" | "keepVisible">;
}

interface Listener {
  onLine(line: string): void;
  onRequest(request: RequestFrame): void;
  onHangUp(id: number): void;
  onFailure(error: Error): void;
}

/** One start of a program, in its sandbox. */
export class ProgramProcess {
  readonly #host: Host;
  readonly #launch: Launch;
  readonly #listener: Listener;
  readonly #input = new PassThrough({ encoding: "utf8" });
  readonly #frames = new Lines(MAX_FRAME);
  readonly #lines = new Lines(MAX_LINE);
  readonly #killer = new AbortController();
  readonly #ended: Promise<void>;
  #printed = 0;
  #tails = { stdout: "", stderr: "" };

  constructor(host: Host, launch: Launch, listener: Listener) {
    this.#host = host;
    this.#launch = launch;
    this.#listener = listener;
    const decoder = new StringDecoder();
    this.send({ type: "start", ...launch.start });
    this.#ended = host.ports.shell
      .run({
        ...launch.command,
        command: [process.execPath, "--input-type=commonjs", "-e", `(${launcher})()`],
        input: this.#input,
        signal: this.#killer.signal,
        maxOutputBytes: TAIL_CHARACTERS,
        onStdout: (chunk) => this.#read(decoder.write(Buffer.from(chunk))),
      })
      .then(
        ({ stderr }) => this.fail(`ended with its sandbox${stderr.trim() && ` (${printable(stderr.trim())})`}`),
        (error) => this.fail(`could not be started (${messageOf(error)})`),
      );
  }

  get hasFailed(): boolean {
    return this.#killer.signal.aborted;
  }

  send(frame: DownFrame): void {
    if (this.#input.writable) this.#input.write(`${JSON.stringify(frame)}\n`);
  }

  /** `what` completes a sentence about the program. The end of what it printed follows. */
  failure(what: string, code = "program"): CoveyError {
    const printed = [this.#tails.stdout, this.#tails.stderr].map((tail) => tail.trim()).filter(Boolean);
    const end = printed.length > 0 ? ` The end of its output:\n${printable(printed.join("\n").toWellFormed())}\n` : "";
    return new CoveyError(this.#host.redact(`${this.#launch.name} ${what}.${end}`), { code });
  }

  fail(what: string, code?: string): void {
    if (this.#killer.signal.aborted) return;
    this.#killer.abort();
    this.#listener.onFailure(this.failure(what, code));
  }

  /** Resolves when nothing of it runs any more. Unless `now` has aborted, it first gets a moment to save its session. */
  async end(now: AbortSignal): Promise<void> {
    this.send({ type: "end" });
    await pause(this.#host.ports.clock, ENDING_MS, now, this.#ended).catch(() => {});
    this.#killer.abort();
    await this.#ended;
    this.#input.destroy();
    await this.#host.ports.shell.release(this.#launch.command.owner);
  }

  #read(text: string): void {
    if (this.#killer.signal.aborted) return;
    for (const line of this.#frames.take(text) ?? [""]) {
      const { data } = upFrameSchema.safeParse(parseJson(line));
      if (data) this.#take(data);
      else this.fail("wrote over its launcher's output");
      if (this.#killer.signal.aborted) return;
    }
  }

  #take(frame: UpFrame): void {
    if (frame.type === "request") this.#listener.onRequest(frame);
    else if (frame.type === "hangUp") this.#listener.onHangUp(frame.id);
    else if (frame.type === "exit") this.fail(printable(frame.text.slice(0, TAIL_CHARACTERS)));
    else this.#print(frame.type, frame.text);
  }

  #print(stream: "stdout" | "stderr", text: string): void {
    this.#tails[stream] = (this.#tails[stream] + text).slice(-TAIL_CHARACTERS / (stream === "stdout" ? 4 : 1));
    this.#printed += text.length;
    const lines = stream === "stdout" ? this.#lines.take(text) : [];
    if (this.#printed > MAX_OUTPUT) this.fail(`printed more than ${MAX_OUTPUT / MEGABYTE} MB`);
    else if (!lines) this.fail(`printed a line of more than ${MAX_LINE / MEGABYTE} MB`);
    for (const line of lines ?? []) if (line.trim() && !this.#killer.signal.aborted) this.#listener.onLine(line);
  }
}
