import type { ApprovalSubject } from "./approvals.js";
import type { Outcome } from "./log.js";

/** A request for approval as its user may see it: without the rules and files that led to it. */
export type StreamRequest = { id: string } & (
  | { kind: "permission"; tool: string; input: unknown }
  | Exclude<ApprovalSubject, { kind: "permission" }>
);

/**
 * What a session's user may be sent. It holds no system prompt, reasoning, tool output, child's words or server's error,
 * and a tool's input only where the user must approve it. Skip types that you do not know.
 */
export type StreamEvent = {
  /** Reading on from here misses no stored event, and repeats none. Events without one are not stored. */
  cursor?: string;
} /** The first event. `requests` are those that wait for an answer now. */ & (
  | { type: "start"; sessionId: string; requests: StreamRequest[] }
  /** Part of the reply that is being written. */
  | { type: "delta"; text: string }
  /** The deltas since the last message are void, as the model is asked again. */
  | { type: "reset" }
  /** A whole reply, which replaces its deltas, and the tools that it calls. */
  | { type: "message"; text: string; calls: { id: string; name: string }[] }
  | { type: "tool_result"; id: string; isError: boolean }
  /** The conversation has passed to this agent. */
  | { type: "handoff"; agent: string }
  /** An agent at any depth waits for the user. */
  | { type: "approval"; request: StreamRequest }
  | { type: "answered"; id: string; decision: "allow" | "deny" }
  /** The run can go on later. `code` is `approval`, with the open requests, or that of a usage limit. */
  | { type: "paused"; code: string; requests: StreamRequest[] }
  /** The root's run has ended. `code` says why it did not complete, and `reason` is a guardrail's. */
  | { type: "done"; status: Outcome["status"]; text: string; value?: unknown; code?: string; reason?: string }
);
