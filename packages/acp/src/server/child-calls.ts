// For a client without sub-agent sessions: each child of the root is one tool call, which shows the work of all below it.
import type { SessionUpdate, ToolCallUpdate } from "@agentclientprotocol/sdk";
import type { AgentSummary, Outcome } from "@covey/contracts";
import { oneLine, plural } from "@covey/internal";
import { escaped } from "./markdown.js";
import { prose, verbatim } from "./tool-calls.js";

const RECENT_STEPS = 5;
const STEP_LENGTH = 120;

interface ChildCall {
  toolCallId: string;
  agentId: string;
  steps: number;
  recent: string[];
  hasEnded: boolean;
}

export class ChildCalls {
  readonly #send: (update: SessionUpdate) => void;
  /** By the id of the child, and of each agent below it. */
  readonly #calls = new Map<string, ChildCall>();
  readonly #toolCallIds = new Set<string>();

  constructor(send: (update: SessionUpdate) => void) {
    this.#send = send;
  }

  /** Whether a child has taken this call over. It then ends with the child, also if that is in the background. */
  has(toolCallId: string): boolean {
    return this.#toolCallIds.has(toolCallId);
  }

  /** `madeBy` is the root's call that made it. One that has none to itself gets a call of its own. */
  begin({ id, parentId }: AgentSummary, label: string, madeBy: string | undefined): void {
    const above = this.#calls.get(parentId ?? "");
    if (above) return void this.#calls.set(id, above);
    const toolCallId = madeBy && !this.has(madeBy) ? madeBy : id;
    this.#toolCallIds.add(toolCallId);
    this.#calls.set(id, { toolCallId, agentId: id, steps: 0, recent: [], hasEnded: false });
    if (toolCallId !== madeBy)
      this.#send({ sessionUpdate: "tool_call", toolCallId, title: label, kind: "think", status: "in_progress" });
  }

  progress({ id, description }: AgentSummary, step: string): void {
    const call = this.#calls.get(id);
    if (!call || call.hasEnded) return;
    call.steps++;
    const line = oneLine(call.agentId === id ? step : `${description}: ${step}`, STEP_LENGTH);
    call.recent = [...call.recent, line].slice(-RECENT_STEPS);
    const content = [prose(`${plural(call.steps, "call")} so far`), verbatim(call.recent.join("\n"))];
    this.#update(call, { status: "in_progress", content });
  }

  resume({ id }: AgentSummary): void {
    const call = this.#calls.get(id);
    if (call?.agentId !== id || !call.hasEnded) return;
    call.hasEnded = false;
    this.#update(call, { status: "in_progress" });
  }

  end({ id }: AgentSummary, { status, text, cause, value }: Outcome): void {
    const call = this.#calls.get(id);
    if (call?.agentId !== id) return;
    call.hasEnded = true;
    const content = [
      ...(cause ? [prose(escaped(cause.message))] : []),
      ...(value !== undefined ? [verbatim(JSON.stringify(value, null, 2))] : text.trim() ? [prose(text)] : []),
    ];
    this.#update(call, { status: status === "completed" ? "completed" : "failed", content });
  }

  #update({ toolCallId }: ChildCall, fields: Omit<ToolCallUpdate, "toolCallId">): void {
    this.#send({ sessionUpdate: "tool_call_update", toolCallId, ...fields });
  }
}
