import { type DriverStep, NO_USAGE, type ToolCall, type ToolOutput, textOutput } from "@covey/contracts";
import type { LiveAgent } from "../kernel/agent.js";
import type { SessionCore } from "./session-core.js";

const UNFINISHED = textOutput("It ended with no result.", true);

/**
 * Writes what a driver reports into its agent's log. A log holds one reply's calls at a time, while a driver's may
 * overlap in any way, so those that start while others are open are written when those have ended.
 */
export class DriverSteps {
  readonly #agent: LiveAgent;
  readonly #host: SessionCore;
  readonly #model: string;
  readonly #open = new Map<string, ToolCall>();
  #text = "";
  #waiting: { call: ToolCall; output?: ToolOutput }[] = [];

  constructor(agent: LiveAgent, host: SessionCore, model: string) {
    this.#agent = agent;
    this.#host = host;
    this.#model = model;
  }

  report(reported: DriverStep): void {
    const step = this.#host.redact(reported);
    if (step.type === "call") this.#begin(step);
    else if (step.type === "result") {
      const { type: _type, callId, ...output } = step;
      this.#end(callId, output);
    } else {
      if (step.type === "text") this.#text += step.text;
      this.#host.emit({ type: "delta", agentId: this.#agent.id, kind: step.type, text: step.text });
    }
  }

  /** Leaves no call open and no text unwritten. */
  close(): void {
    for (const id of [...this.#open.keys()]) this.#end(id, UNFINISHED);
    this.#write();
  }

  #begin(call: ToolCall): void {
    this.#open.set(call.id, call);
    this.#waiting.push({ call });
    if (this.#agent.state.open.size === 0) this.#write();
    this.#announce(call);
  }

  #end(callId: string, output: ToolOutput): void {
    const call = this.#open.get(callId);
    if (!call) return;
    this.#open.delete(callId);
    this.#announce(call, output);
    const waiting = this.#waiting.find((each) => each.call === call);
    if (waiting) waiting.output = output;
    else this.#agent.append({ type: "result", callId, ...output });
    if (this.#agent.state.open.size === 0 && this.#waiting.length > 0) this.#write();
  }

  #write(): void {
    const agent = this.#agent;
    const [text, calls] = [this.#text, this.#waiting];
    [this.#text, this.#waiting] = ["", []];
    const parts = [...(text.trim() ? [{ type: "text" as const, text }] : []), ...calls.map(({ call }) => call)];
    if (parts.length === 0) return;
    agent.append({ type: "reply", parts, stop: "end", model: this.#model, usage: NO_USAGE, costUsd: 0 });
    // With no intent, a resume would take the call for one of Covey's own that is still to be run.
    for (const { call, output } of calls)
      agent.append(output ? { type: "result", callId: call.id, ...output } : { type: "intent", callId: call.id });
  }

  #announce(call: ToolCall, output?: ToolOutput): void {
    const agent = this.#agent;
    const label = this.#host.callLabel(agent, call.id);
    this.#host.emit({ type: "tool", ...label, agentId: agent.id, call, ...(output && { output }) });
  }
}
