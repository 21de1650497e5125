import { CoveyError, z } from "@covey/contracts";
import type { Script } from "../notes.js";
import { fileOf } from "../scripts/load.js";
import { bodyOf } from "../scripts/meta.js";
import type { Command, Fault } from "./engine.js";
import { type Message, phaseSchema, requestSchema, thrownSchema } from "./messages.js";
import { IN_THREAD, MovingEngine } from "./moving-engine.js";

const MAX_LINE_CHARS = 2000;
const NAMES = "agent, parallel, pipeline, phase, log, args, budget, workflow, land";
const TOO_LONG = `The script ran for ${IN_THREAD.sliceMs / 1000} seconds without waiting for an agent, and was stopped. Look for an endless loop`;

/** One script. It moves only when it is started or answered, and then says what it wants next. */
export class Sandbox {
  readonly #engine: MovingEngine;
  readonly #scripts: Script[] = [];

  private constructor(engine: MovingEngine) {
    this.#engine = engine;
  }

  static async open(maxCalls: number, signal?: AbortSignal): Promise<Sandbox> {
    return new Sandbox(await MovingEngine.open(maxCalls, signal));
  }

  /** Rejects if the script has a syntax error. */
  async check(script: Script): Promise<void> {
    await this.#run({}, script);
  }

  /** As `answer`, this rejects with the file and line if the script fails or passes a limit. */
  start(script: Script, given: { args?: unknown; tokenBudget?: number }): Promise<Message[]> {
    return this.#run({ method: "start", value: given }, script);
  }

  answer(
    answer: { id: number; value?: unknown; error?: string; outputTokens?: number },
    script?: Script,
  ): Promise<Message[]> {
    return this.#run({ method: "answer", value: answer }, script);
  }

  /** For a script that waits for nothing: rejects with the unhandled error that is the likely cause, if there is one. */
  async stalled(): Promise<void> {
    await this.#run({ method: "stalled" });
  }

  close(): Promise<void> {
    return this.#engine.close();
  }

  async #run(command: Command, script?: Script): Promise<Message[]> {
    const { said, fault } = await this.#engine.run({ ...command, script: script && this.#codeOf(script) });
    if (fault?.code === "slice") throw this.#error({ message: TOO_LONG, stack: fault.stack });
    if (fault) throw this.#error(fault);
    try {
      return said.map(([kind, value]) => this.#messageOf(kind, value));
    } catch (error) {
      throw error instanceof z.ZodError
        ? this.#error({ message: "The script has changed what its calls are made of" })
        : error;
    }
  }

  /** The inner function lets a script declare a `log` or an `args` of its own. */
  #codeOf(script: Script): Command["script"] {
    const code = `(({ ${NAMES} }) => async function () { "use strict"; ${bodyOf(script.text, fileOf(script))}\n})`;
    return { code, file: `script-${this.#scripts.push(script) - 1}` };
  }

  #messageOf(kind: string, value: unknown): Message {
    const line = (text: unknown): string => String(text).slice(0, MAX_LINE_CHARS).toWellFormed();
    switch (kind) {
      case "request":
        return { is: "request", request: requestSchema.parse(value, { jitless: true }) };
      case "phase": {
        const { title, within } = phaseSchema.parse(value, { jitless: true });
        return { is: "phase", title: line(title), within };
      }
      case "cancel":
        return { is: "cancel", id: Number(value) };
      case "log":
        return { is: "log", text: line(value) };
      case "caught":
        return { is: "caught", text: line(this.#placed(thrownSchema.parse(value))) };
      default:
        return { is: "returned", value };
    }
  }

  #error(fault: Fault): CoveyError {
    return new CoveyError(this.#placed(fault), { code: fault.code ?? "script" });
  }

  /** Such as `audit.js:5: ReferenceError: x is not defined.` */
  #placed({ message, stack = "" }: Fault): string {
    const [, index = 0, line] = /script-(\d+):(\d+)/.exec(stack) ?? [];
    const script = this.#scripts[Number(index)];
    // What is left open shows only at the line that closes the function around the script.
    const place = line && script ? `:${Math.min(Number(line), script.text.trimEnd().split("\n").length)}` : "";
    const text = message.slice(0, MAX_LINE_CHARS).toWellFormed();
    return `${script ? fileOf(script) : "script"}${place}: ${text}${/[.!?]$/.test(text) ? "" : "."}`;
  }
}
