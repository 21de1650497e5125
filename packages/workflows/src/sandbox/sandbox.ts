import { createContext, Script as Watched } from "node:vm";
import { CoveyError, codeOf, messageOf, z } from "@covey/contracts";
import { Intrinsics, JSException, type JSValueHandle, QuickJS } from "quickjs-wasi";
import type { Script } from "../notes.js";
import { fileOf } from "../scripts/load.js";
import { bodyOf } from "../scripts/meta.js";
import { borrowedFunctions } from "./borrowed.js";
import { scriptGlobals } from "./globals.js";
import { type Message, phaseSchema, requestSchema, thrownSchema } from "./messages.js";
import { scriptApi } from "./script-api.js";
import { quickJsModule } from "./wasm.js";

const MEMORY_MB = 128;
const STACK_BYTES = 256 * 1024;
/** Of CPU, between one answer and the script's next wait. */
const SLICE_MS = 5000;
/** A few of QuickJS's own loops never look at its deadline, so Node's watchdog stands behind that. */
const WATCHDOG_MS = 20_000;
const MAX_MESSAGE_CHARS = 8_000_000;
const MAX_TOTAL_CHARS = 200_000_000;
const MAX_LINES = 10_000;
const MAX_LINE_CHARS = 2000;
const MAX_TIMERS = 100_000;

const NAMES = "agent, parallel, pipeline, phase, log, args, budget, workflow, land";
const INTRINSICS = (Intrinsics.ALL & ~(Intrinsics.PERFORMANCE | Intrinsics.WEAK_REF)) >>> 0;
const CALL = new Watched("work()");
const watched: { work?: () => void } = createContext({});

/** One script's QuickJS. It moves only when it is started or answered, and then says what it wants next. */
export class Sandbox {
  readonly #maxCalls: number;
  readonly #scripts: Script[] = [];
  readonly #borrow = borrowedFunctions();
  readonly #counts = { chars: 0, lines: 0, agent: 0, timer: 0, land: 0, workflow: 0 };
  #vm!: QuickJS;
  #api!: JSValueHandle;
  #said: Message[] = [];
  #slice = { at: 0, cpu: process.cpuUsage() };
  /** Why the script must stop. */
  #fault: { message: string; stack?: string; code?: string } | undefined;

  private constructor(maxCalls: number) {
    this.#maxCalls = maxCalls;
  }

  static async open(maxCalls: number): Promise<Sandbox> {
    const sandbox = new Sandbox(maxCalls);
    await sandbox.#open();
    return sandbox;
  }

  /** Throws if the script has a syntax error. */
  check(script: Script): void {
    this.#run(() => this.#compile(script).dispose());
  }

  /** As `answer`, this throws a `CoveyError` with the file and line if the script fails or passes a limit. */
  start(script: Script, given: { args?: unknown; tokenBudget?: number }): Message[] {
    return this.#run(() => this.#call("start", given, script));
  }

  answer(answer: { id: number; value?: unknown; error?: string; outputTokens?: number }, script?: Script): Message[] {
    return this.#run(() => this.#call("answer", answer, script));
  }

  /** For a script that waits for nothing: throws the unhandled error that is the likely cause, if there is one. */
  stalled(): void {
    this.#run(() => this.#call("stalled", {}, undefined));
  }

  close(): void {
    this.#vm.dispose();
  }

  async #open(): Promise<void> {
    const vm = await QuickJS.create({
      wasm: (await quickJsModule()) as never,
      memoryLimit: MEMORY_MB * 1024 * 1024,
      maxStackSize: STACK_BYTES,
      intrinsics: INTRINSICS,
      timezoneOffset: 0,
      interruptHandler: () => this.#mustStop(),
      onUnhandledRejection: this.#rejected.bind(this),
    });
    this.#vm = vm;
    const send = vm.newFunction("send", (kind, json) => {
      const reply = this.#mustStop() ? undefined : this.#hear(String(kind?.toString()), String(json?.toString()));
      return reply === undefined ? vm.undefined : vm.newString(reply);
    });
    const install = (part: typeof scriptApi | typeof scriptGlobals): JSValueHandle =>
      vm.callFunction(vm.evalCode(`"use strict"; (${part})`, "covey"), vm.undefined, send);
    this.#run(() => {
      install(scriptGlobals);
      this.#api = install(scriptApi);
    });
  }

  #rejected(promise: JSValueHandle, error: JSValueHandle, isHandled: boolean): void {
    const vm = this.#vm;
    try {
      const note = this.#api.getProp("rejected");
      vm.callFunction(note, vm.undefined, promise, error, isHandled ? vm.true : vm.false).dispose();
      note.dispose();
    } catch {
      // The script is out of stack, memory or time, and that is reported by itself.
    }
  }

  #call(method: "start" | "answer" | "stalled", value: object, script: Script | undefined): void {
    const vm = this.#vm;
    const handles = [this.#api.getProp(method), vm.newString(JSON.stringify(value))] as const;
    const compiled = script ? [this.#compile(script)] : [];
    const result = vm.callFunction(handles[0], vm.undefined, handles[1], ...compiled);
    for (const handle of [...handles, ...compiled, result]) handle.dispose();
    vm.executePendingJobs();
  }

  /** The inner function lets a script declare a `log` or an `args` of its own. */
  #compile(script: Script): JSValueHandle {
    const code = `(({ ${NAMES} }) => async function () { "use strict"; ${bodyOf(script.text, fileOf(script))}\n})`;
    return this.#vm.evalCode(code, `script-${this.#scripts.push(script) - 1}`);
  }

  #run(work: () => void): Message[] {
    this.#said = [];
    this.#slice = { at: performance.now(), cpu: process.cpuUsage() };
    watched.work = work;
    let fault = this.#fault;
    try {
      CALL.runInContext(watched, { timeout: WATCHDOG_MS, displayErrors: false });
      fault = this.#fault;
    } catch (error) {
      const stack = this.#fault?.stack ?? (error instanceof JSException ? error.stack : undefined);
      fault = { ...(this.#fault ?? { message: explain(error) }), stack };
    } finally {
      watched.work = undefined;
    }
    if (fault) throw new CoveyError(this.#placed(fault), { code: fault.code ?? "script" });
    return this.#said;
  }

  #mustStop(): boolean {
    // A busy or sleeping machine is no fault of the script's, so the clock only says when to look at the CPU time.
    if (!this.#fault && performance.now() - this.#slice.at > SLICE_MS) {
      const { user, system } = process.cpuUsage(this.#slice.cpu);
      if (user + system > SLICE_MS * 1000) this.#fault = { message: TOO_LONG };
    }
    return this.#fault !== undefined;
  }

  #hear(kind: string, json: string): string | undefined {
    try {
      if (json.length > MAX_MESSAGE_CHARS)
        throw new Error(`A prompt, a log line or the result is over ${MAX_MESSAGE_CHARS / 1e6} million characters`);
      if (kind === "borrow") return this.#borrow(json);
      const isLine = kind === "log" || kind === "phase" || kind === "caught";
      if (isLine && ++this.#counts.lines > MAX_LINES) {
        if (this.#counts.lines === MAX_LINES + 1) this.#said.push({ is: "log", text: "Further lines are left out." });
      } else this.#take(kind, JSON.parse(json), json.length);
    } catch (error) {
      const message = error instanceof z.ZodError ? "The script has changed what its calls are made of" : undefined;
      this.#fault = { message: message ?? messageOf(error), code: codeOf(error) };
    }
    return undefined;
  }

  #take(kind: string, value: unknown, length: number): void {
    const said = this.#said;
    const line = (text: unknown): string => String(text).slice(0, MAX_LINE_CHARS).toWellFormed();
    if (kind === "request") {
      const request = requestSchema.parse(value, { jitless: true });
      this.#count(request.kind, length);
      said.push({ is: "request", request });
    } else if (kind === "phase") {
      const { title, within } = phaseSchema.parse(value, { jitless: true });
      said.push({ is: "phase", title: line(title), within });
    } else if (kind === "cancel") said.push({ is: "cancel", id: Number(value) });
    else if (kind === "log") said.push({ is: "log", text: line(value) });
    else if (kind === "caught") said.push({ is: "caught", text: line(this.#placed(thrownSchema.parse(value))) });
    else if (kind === "returned") said.push({ is: "returned", value });
    else this.#fault = thrownSchema.parse(value);
  }

  #count(kind: "agent" | "timer" | "land" | "workflow", length: number): void {
    const counts = this.#counts;
    const most = kind === "timer" ? MAX_TIMERS : this.#maxCalls;
    const limit = (message: string): CoveyError => new CoveyError(message, { code: "workflow_limit" });
    if (++counts[kind] > most) {
      const setting = kind === "timer" ? "" : " (subagents.maxPerWorkflow)";
      const name = kind === "timer" ? "setTimeout" : kind;
      throw limit(`The script called ${name}() more than ${most} times, which is the limit of one run${setting}`);
    }
    counts.chars += length;
    if (counts.chars > MAX_TOTAL_CHARS)
      throw limit(`The script's prompts are over ${MAX_TOTAL_CHARS / 1e6} million characters in all`);
  }

  /** Such as `audit.js:5: ReferenceError: x is not defined.` */
  #placed({ message, stack = "" }: { message: string; stack?: string }): string {
    const [, index = 0, line] = /script-(\d+):(\d+)/.exec(stack) ?? [];
    const script = this.#scripts[Number(index)];
    // What is left open shows only at the line that closes the function around the script.
    const place = line && script ? `:${Math.min(Number(line), script.text.trimEnd().split("\n").length)}` : "";
    const text = message.slice(0, MAX_LINE_CHARS).toWellFormed();
    return `${script ? fileOf(script) : "script"}${place}: ${text}${/[.!?]$/.test(text) ? "" : "."}`;
  }
}

const TOO_LONG = `The script ran for ${SLICE_MS / 1000} seconds without waiting for an agent, and was stopped. Look for an endless loop`;

function explain(error: unknown): string {
  const { name, message, code }: Partial<Error> & { code?: string } = Object(error);
  if (code === "ERR_SCRIPT_EXECUTION_TIMEOUT") return TOO_LONG;
  if (message === "out of memory") return `The script needed more than ${MEMORY_MB} MB of memory, and was stopped`;
  const hint = name === "SyntaxError" ? ". A script is plain JavaScript, with no types, imports or other exports" : "";
  return `${name}: ${message}${hint}`;
}
