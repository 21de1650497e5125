import { randomUUID } from "node:crypto";
import {
  CoveyError,
  type Driver,
  type DriverRun,
  defineNote,
  NO_USAGE,
  type Outcome,
  type ReplyPart,
  type ToolOutput,
  textOf,
  z,
} from "@covey/contracts";
import { isClosing, outcomeOfError, unlessIgnored } from "@covey/internal";
import { runCalls } from "../kernel/calls.js";
import type { Effects, Run } from "../kernel/effects.js";
import { checkOutcome } from "../kernel/entries.js";
import { DriverSteps } from "./driver-steps.js";
import type { SessionCore } from "./session-core.js";

const ABORT_GRACE_MS = 3000;

/** A driver's last answer, and how many messages it covers. It is not asked again after a crash just before settling. */
export const DRIVER_ANSWER = defineNote(
  "driver.answer",
  z.object({ run: z.number(), messages: z.number(), outcome: z.custom<Outcome>() }),
);

/** One turn of a driver at an agent. It keeps the agent's log as the loop would, so transcripts and recovery just work. */
export class DriverTurn {
  readonly #driver: Driver;
  readonly #run: Run;
  readonly #effects: Effects;
  readonly #host: SessionCore;
  readonly #steps: DriverSteps;
  #calls: Promise<unknown> = Promise.resolve();
  #isOver = false;

  constructor(driver: Driver, run: Run, effects: Effects, host: SessionCore) {
    this.#driver = driver;
    this.#run = run;
    this.#effects = effects;
    this.#host = host;
    this.#steps = new DriverSteps(run.agent, host, `driver/${driver.name}`);
  }

  async take(runLoop: () => Promise<Outcome>): Promise<Outcome> {
    const { agent, signal, slot } = this.#run;
    const { state } = agent;
    await slot.take();
    if (this.#driver.writesLog) return this.#ask("", runLoop);

    await this.#finishCalls();
    if (state.stopping !== undefined) return runLoop();
    signal.throwIfAborted();
    if (state.inbox.size > 0) await agent.append({ type: "delivered" });
    const last = DRIVER_ANSWER.get(agent);
    if (last?.run === state.runs && last.messages === agent.messages.length) return last.outcome;

    const outcome = await this.#askUntilStopped(this.#sentSince(last?.messages ?? 0), runLoop);
    if (outcome.text.trim() && outcome.text !== state.lastReply?.text && !state.verdict)
      this.#reply({ type: "text", text: outcome.text });
    await DRIVER_ANSWER.set(agent, { run: state.runs, messages: agent.messages.length, outcome });
    return outcome;
  }

  #sentSince(index: number): string {
    const sent = this.#run.agent.messages.slice(index).filter(({ role }) => role === "user");
    return sent.flatMap(({ parts }) => textOf(parts) || []).join("\n\n");
  }

  async #takeMail(): Promise<string> {
    const { agent } = this.#run;
    await this.#calls;
    if (this.#isOver) return "";
    this.#steps.close();
    if (agent.state.inbox.size === 0) return "";
    const { length } = agent.messages;
    await agent.append({ type: "delivered" });
    return this.#sentSince(length);
  }

  async #askUntilStopped(prompt: string, runLoop: () => Promise<Outcome>): Promise<Outcome> {
    const { agent, signal } = this.#run;
    const { state } = agent;
    const asked = unlessIgnored(this.#host.ports.clock, signal, ABORT_GRACE_MS, this.#ask(prompt, runLoop));
    const outcome = await asked.catch((error) => outcomeOfError(state, error));
    // A call that the driver did not wait for must not be left open in the conversation.
    this.#isOver = true;
    await this.#calls;
    if (isClosing(signal)) throw signal.reason;
    this.#steps.close();
    if (state.stopping !== undefined)
      return { ...outcome, ...outcomeOfError(state, signal.reason), text: outcome.text };
    if (outcome.status !== "completed") return outcome;
    if (state.verdict) return { ...outcome, text: JSON.stringify(state.verdict.value), value: state.verdict.value };
    return "value" in outcome && !outcome.text ? { ...outcome, text: JSON.stringify(outcome.value) ?? "" } : outcome;
  }

  async #ask(prompt: string, runLoop: () => Promise<Outcome>): Promise<Outcome> {
    const { agent, signal, slot } = this.#run;
    const callTool: DriverRun["callTool"] = (name, input) => {
      const output = this.#calls.then(() => this.#callTool(name, input));
      this.#calls = output.catch(() => {});
      return output;
    };
    const host = this.#host;
    const run = { agent, host, context: host.contexts.of(agent), signal, wait: slot.wait, prompt, callTool, runLoop };
    const report: DriverRun["report"] = (step) => {
      if (!this.#isOver && !isClosing(signal)) this.#steps.report(step);
    };
    return checkOutcome(await this.#driver.run({ ...run, report, takeMail: () => this.#takeMail() }));
  }

  async #callTool(name: string, input: Record<string, unknown>): Promise<ToolOutput> {
    const { agent, signal } = this.#run;
    const { state } = agent;
    signal.throwIfAborted();
    if (this.#isOver) throw new CoveyError("The driver has answered, so it can call no more tools.");
    const { maxTurns = Number.POSITIVE_INFINITY } = state.spec;
    if (state.turns >= maxTurns)
      throw new CoveyError(`It reached its limit of ${maxTurns} tool calls.`, { code: "max_turns" });
    const id = `call_${randomUUID()}`;
    const stored = this.#reply({ type: "call", id, name, input });
    const open = state.open.get(id);
    await stored;
    await this.#finishCalls();
    return { content: open?.result?.content ?? [], isError: open?.result?.isError ?? true };
  }

  #finishCalls(): Promise<void> {
    const open = [...this.#run.agent.state.open.values()].filter(({ result }) => !result);
    return runCalls(this.#run, open, this.#effects);
  }

  #reply(part: ReplyPart): Promise<void> {
    const spent = { model: `driver/${this.#driver.name}`, usage: NO_USAGE, costUsd: 0 };
    return this.#run.agent.append({ type: "reply", parts: [part], stop: "end", ...spent });
  }
}
