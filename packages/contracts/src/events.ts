import type { ApprovalRequest } from "./approvals.js";
import type { ToolCall } from "./conversation.js";
import type { Display } from "./display.js";
import type { Diagnostic } from "./errors.js";
import type { LogRecord, ToolOutput } from "./log.js";
import type { Delta } from "./model.js";

/** `subagent` marks what is mirrored from a child: observers see it, and the parent's model never does. */
type Source = "root" | "subagent";

/** A call that the gate or the person refused. */
export interface Denial {
  agentId: string;
  callId: string;
  tool: string;
  input: unknown;
  reason: string;
  /** There was nobody to ask, and an allow rule or another mode would let it run. */
  allowable?: boolean;
}

/** What holds agents back: a usage limit, or requests for approval. */
export interface Pause {
  /** Empty for approvals. */
  provider: string;
  /** `quota`, `rate_limit` for a long wait, or `approval`. */
  code: string;
  message: string;
  /** Milliseconds since 1970, if the provider said when. */
  resetsAt?: number;
  /** With `approval`, all that waits for an answer. */
  requests?: ApprovalRequest[];
}

/** What a session tells its listeners. Only entries are stored. */
export type SessionEvent =
  /** An entry has become durable. */
  | ({ type: "entry" } & LogRecord)
  /** Part of a reply that is not yet whole. A `reply` entry replaces the deltas; a `retry` or `settled` voids them. */
  | ({ type: "delta"; agentId: string } & Delta)
  | { type: "retry"; agentId: string; attempt: number; delayMs: number; status?: number; error: string }
  | { type: "activity"; agentId: string; activity: "queued" | "working" | "waiting" }
  /** A call starts, with its tool's `display` of that, or, with `output`, has ended. A child's `id` is `tool_subagent_<agentId>_<callId>`. */
  | {
      type: "tool";
      source: Source;
      id: string;
      agentId: string;
      call: ToolCall;
      output?: ToolOutput;
      display?: Display;
    }
  /** A plugin has changed its item in the status line. */
  | { type: "status" }
  /** What a running command has printed since the last such event. Of a flood it holds the end. */
  | { type: "tool_output"; agentId: string; callId: string; text: string }
  | { type: "approval"; source: Source; id: string; request: ApprovalRequest }
  /** It was answered, or its asker was stopped. */
  | { type: "approval_closed"; requestId: string }
  | ({ type: "denied" } & Denial)
  | { type: "diagnostic"; diagnostic: Diagnostic }
  /** Agents are held at a usage limit. If `waiting`, they go on by themselves when it resets. */
  | { type: "paused"; pause: Pause; waiting: boolean }
  | { type: "unpaused" }
  /** The last event of all. */
  | { type: "closed" }
  /** The store has failed, so nothing more will run. */
  | { type: "fatal"; message: string };
