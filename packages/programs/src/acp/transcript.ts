import { randomUUID } from "node:crypto";
import { type DriverRun, type ToolOutput, textOutput } from "@covey/contracts";
import { equivalentsOf, resultOf } from "./calls.js";
import type { ProgramCall, Update } from "./messages.js";

const MAX_CALLS = 10_000;
/** All of it goes into the log. */
const MAX_SAID = 4 * 1024 * 1024;

export interface TrackedCall {
  /** In the agent's log. A program's own ids may come again. */
  readonly id: string;
  /** All that has been said of it so far. */
  call: ProgramCall;
  isShown: boolean;
  /** Shown as its result, in place of the program's own word for a refusal. */
  refusal?: string;
  readonly ended: Promise<ToolOutput>;
  end(output: ToolOutput): void;
}

/** Turns a program's updates into its agent's transcript, and picks out its answer. */
export class Transcript {
  /** What it has said since its last call. */
  answer = "";
  #calls = 0;
  #said = 0;
  readonly #run: DriverRun;
  readonly #open = new Map<string, TrackedCall>();
  readonly #closed = new Set<string>();
  #messageId: string | undefined;

  constructor(run: DriverRun) {
    this.#run = run;
  }

  get hasOpenCalls(): boolean {
    return this.#open.size > 0;
  }

  /** What it has done too much of, if anything. */
  get excess(): string | undefined {
    if (this.#calls > MAX_CALLS) return `reported more than ${MAX_CALLS} calls`;
    return this.#said > MAX_SAID ? `said more than ${MAX_SAID / 1024 / 1024} MB` : undefined;
  }

  take(update: Exclude<Update, { sessionUpdate: "usage_update" }>): void {
    if ("toolCallId" in update) {
      if (update.sessionUpdate === "tool_call_update" && this.#closed.has(update.toolCallId)) return;
      const tracked = this.track(update);
      const { status, rawInput, locations } = tracked.call;
      // A call is announced before its input is whole, and the log takes it once.
      if (status === "in_progress" && (rawInput !== undefined || locations)) this.show(tracked);
      if (status === "completed" || status === "failed") this.#end(tracked, resultOf(tracked.call));
    } else if (update.sessionUpdate === "agent_thought_chunk") {
      if (update.content?.text) this.#run.report({ type: "reasoning", text: update.content.text });
    } else if (update.content?.text) {
      const isNew = this.answer !== "" && update.messageId !== this.#messageId;
      const text = (isNew ? "\n\n" : "") + update.content.text;
      this.#messageId = update.messageId;
      this.#said += text.length;
      if (this.excess) return;
      this.answer += text;
      this.#run.report({ type: "text", text });
    }
  }

  track(news: ProgramCall): TrackedCall {
    const known = this.#open.get(news.toolCallId);
    const given = Object.fromEntries(Object.entries(news).filter(([, value]) => value !== undefined && value !== null));
    if (known) return Object.assign(known, { call: { ...known.call, ...given } });
    let end: TrackedCall["end"] = () => {};
    const ended = new Promise<ToolOutput>((resolve) => {
      end = resolve;
    });
    const tracked = { id: `call_${randomUUID()}`, call: news, isShown: false, ended, end };
    this.#open.set(news.toolCallId, tracked);
    this.#closed.delete(news.toolCallId);
    this.#calls++;
    return tracked;
  }

  show(tracked: TrackedCall): void {
    if (tracked.isShown) return;
    tracked.isShown = true;
    this.answer = "";
    const [{ name, input }] = equivalentsOf(tracked.call, this.#run.agent.state.spec.cwd);
    this.#run.report({ type: "call", id: tracked.id, name, input });
  }

  /** The turn is over, so what is still open will not end. */
  closeCalls(): void {
    const { answer } = this;
    for (const tracked of this.#open.values()) this.#end(tracked, textOutput("It was interrupted.", true));
    this.answer = answer;
  }

  #end(tracked: TrackedCall, own: ToolOutput): void {
    const output = tracked.refusal === undefined ? own : textOutput(tracked.refusal, true);
    this.show(tracked);
    this.#open.delete(tracked.call.toolCallId);
    this.#closed.add(tracked.call.toolCallId);
    this.#run.report({ type: "result", callId: tracked.id, ...output });
    tracked.end(output);
  }
}
