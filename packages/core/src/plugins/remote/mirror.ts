import type { AgentRun, Entry, LogRecord, ToolCall, ToolOutput } from "@covey/contracts";
import { BUDGET } from "@covey/contracts";
import type { WorkerEvent } from "./protocol.js";

/** Jobs live and die on the worker, and questions, stops and outcomes are recorded here by the kernel itself. */
const MIRRORED = new Set<Entry["type"]>([
  "mail",
  "delivered",
  "reply",
  "spent",
  "intent",
  "result",
  "compacted",
  "note",
]);

/** Copies what a worker commits into the child's log here, each entry once, and tells observers what it is doing. */
export class Mirror {
  readonly #number: number;
  readonly #run: AgentRun;
  readonly #shown = new Map<string, ToolCall>();

  constructor(runNumber: number, run: AgentRun) {
    this.#number = runNumber;
    this.#run = run;
  }

  /** Says whether the entry was new here. */
  copy({ entry, seq }: LogRecord): boolean {
    const { agent, host } = this.#run;
    if (!MIRRORED.has(entry.type) || (entry.type === "note" && !this.#mayWrite(entry.name))) return false;
    const before = agent.state.seq;
    if (entry.type === "mail") agent.post(entry.mail);
    else agent.append(entry, `remote:${this.#number}:${seq}`);
    if (agent.state.seq === before) return false;
    if (entry.type === "reply" || entry.type === "spent") host.use(BUDGET)?.charge(agent, entry.costUsd ?? 0);
    if (entry.type === "result") this.#showEnd(entry.callId, { content: entry.content, isError: entry.isError });
    return true;
  }

  show(event: WorkerEvent): void {
    const { agent, host } = this.#run;
    if (event.type === "began") {
      const call = this.#lastCalls().find(({ id }) => id === event.callId);
      if (!call || this.#shown.has(call.id)) return;
      this.#shown.set(call.id, call);
      this.#emitCall(call);
    } else host.emit({ ...event, agentId: agent.id });
  }

  /** For when a worker is given up on: any open call may have run there, so none may run again. */
  markOpenCallsStarted(): void {
    const { agent } = this.#run;
    if (agent.messages.at(-1)?.role !== "assistant") return;
    for (const { id } of this.#lastCalls()) agent.append({ type: "intent", callId: id });
    for (const id of this.#shown.keys()) this.#showEnd(id, { content: [], isError: true });
  }

  /** A note that decides something on this side must not come from a worker. One that no plugin lists decides nothing. */
  #mayWrite(name: string): boolean {
    return this.#run.host.notes().every((note) => note.mirror === true || !note.covers(name));
  }

  #lastCalls(): ToolCall[] {
    const reply = this.#run.agent.messages.findLast((message) => message.role === "assistant");
    return reply?.parts.filter((part) => part.type === "call") ?? [];
  }

  #showEnd(callId: string, output: ToolOutput): void {
    const call = this.#shown.get(callId);
    this.#shown.delete(callId);
    if (call) this.#emitCall(call, output);
  }

  #emitCall(call: ToolCall, output?: ToolOutput): void {
    const { agent, host } = this.#run;
    const id = `tool_subagent_${agent.id}_${call.id}`;
    host.emit({ type: "tool", source: "subagent", id, agentId: agent.id, call, ...(output && { output }) });
  }
}
