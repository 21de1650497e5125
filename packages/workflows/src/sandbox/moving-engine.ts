// A script begins in Covey's own thread, which costs nothing. One that computes for long would hold up every session
// there, so it is moved to a thread of its own. It has no time or chance, so the same commands bring it to the same state.
import { once } from "node:events";
import { createContext, Script } from "node:vm";
import type { Worker } from "node:worker_threads";
import { Intrinsics, JSException, QuickJS } from "quickjs-wasi";
import { borrowedFunctions } from "./borrowed.js";
import { type Command, type Engine, type EngineOptions, openEngine, type Reply } from "./engine.js";
import { scriptGlobals } from "./globals.js";
import { scriptApi } from "./script-api.js";
import { quickJsModule, quickJsUrl } from "./wasm.js";

/**
 * For one command: its CPU time, which QuickJS looks at, and a time by the clock for the few of its own loops that
 * never do.
 */
const HERE = { sliceMs: 250, watchdogMs: 1000 };
export const IN_THREAD = { sliceMs: 5000, watchdogMs: 20_000 };
/** For all its commands, since a replay gives them with no pause. */
const HERE_IN_ALL_MS = 3000;
const OUT_OF_TIME: Reply = { said: [], fault: { message: "It ran for too long", code: "slice" } };

const CALL = new Script("work()");
const watched: { work?: () => Reply } = createContext({});

const THREAD = `
  const { parentPort, workerData: { url, options } } = require("node:worker_threads");
  import(url)
    .then((quickJs) => (${openEngine})(quickJs, (${borrowedFunctions})(), options))
    .then((engine) => parentPort.on("message", (command) => parentPort.postMessage(engine.run(command))));`;

export class MovingEngine {
  readonly #options: EngineOptions;
  readonly #signal: AbortSignal | undefined;
  #here: Engine | undefined;
  #thread: Worker | undefined;
  /** What it has run in this thread. */
  readonly #history: Command[] = [];
  #spentMs = 0;
  #last: Promise<unknown> = Promise.resolve();

  private constructor(here: Engine, options: EngineOptions, signal: AbortSignal | undefined) {
    this.#here = here;
    this.#options = options;
    this.#signal = signal;
  }

  /** `signal` ends the wait for a thread. */
  static async open(maxCalls: number, signal?: AbortSignal): Promise<MovingEngine> {
    const wasm = await quickJsModule();
    const options = { wasm, globals: String(scriptGlobals), api: String(scriptApi), maxCalls, sliceMs: HERE.sliceMs };
    const here = await openEngine({ QuickJS, Intrinsics, JSException }, borrowedFunctions(), options);
    return new MovingEngine(here, options, signal);
  }

  /** One at a time. */
  run(command: Command): Promise<Reply> {
    const reply = this.#last.then(() => this.#run(command));
    this.#last = reply.catch(() => {});
    return reply;
  }

  async close(): Promise<void> {
    this.#here?.close();
    await this.#thread?.terminate();
  }

  async #run(command: Command): Promise<Reply> {
    if (this.#here) {
      const start = performance.now();
      const reply = this.#spentMs > HERE_IN_ALL_MS ? OUT_OF_TIME : runHere(this.#here, command);
      this.#spentMs += performance.now() - start;
      if (reply.fault?.code !== "slice") {
        this.#history.push(command);
        return reply;
      }
      this.#here.close();
      this.#here = undefined;
    }
    this.#thread ??= await this.#startThread();
    for (const earlier of this.#history.splice(0)) await this.#ask(this.#thread, earlier);
    return this.#ask(this.#thread, command);
  }

  async #startThread(): Promise<Worker> {
    const { Worker } = await import("node:worker_threads");
    const workerData = { url: quickJsUrl(), options: { ...this.#options, sliceMs: IN_THREAD.sliceMs } };
    // An error rejects the command that waits, if one does.
    return new Worker(THREAD, { eval: true, workerData, execArgv: [], env: {} }).on("error", () => {});
  }

  async #ask(thread: Worker, command: Command): Promise<Reply> {
    const late = AbortSignal.timeout(IN_THREAD.watchdogMs);
    thread.postMessage(command);
    try {
      const [reply] = await once(thread, "message", { signal: AbortSignal.any([late, this.#signal ?? late]) });
      return reply;
    } catch (error) {
      await thread.terminate();
      this.#signal?.throwIfAborted();
      if (late.aborted) return OUT_OF_TIME;
      throw error;
    }
  }
}

function runHere(engine: Engine, command: Command): Reply {
  watched.work = () => engine.run(command);
  try {
    return CALL.runInContext(watched, { timeout: HERE.watchdogMs, displayErrors: false });
  } catch (error) {
    // The error belongs to the other context, so `codeOf` does not take it for an Error.
    if (Object(error).code === "ERR_SCRIPT_EXECUTION_TIMEOUT") return OUT_OF_TIME;
    throw error;
  } finally {
    watched.work = undefined;
  }
}
