import {
  type AgentSpec,
  type ApprovalSubject,
  type Configuration,
  CoveyError,
  entrySchema,
  type LogRecord,
  type Mail,
  type Paths,
  type PermissionMode,
  type PermissionRule,
  type Settings,
  type Tool,
  toolOutputSchema,
} from "@covey/contracts";
import { z } from "zod";
import type { Bundle } from "./ports.js";

/** All that a worker needs to take up a child. */
export interface RunManifest {
  /** A worker refuses any but its own. */
  version: number;
  /** The child's log so far, and the spec that it has now. */
  log: LogRecord[];
  spec: AgentSpec;
  /** For a fork, the part of its parent's log that it starts from. */
  inherited: LogRecord[];
  /** The earlier remote child whose answer it may reuse, with its spec and paths made this child's. */
  earlier?: LogRecord[];
  paths: Paths;
  /** The parent's checkout, and the worktree that stands for the child there. */
  origin: string;
  worktree: { path: string; branch: string };
  snapshot: Bundle;
  settings: Pick<Settings, "prices" | "subagents" | "sandbox" | "maxRepeats" | "env">;
  /** The rules that apply to some files only. Those for all are in its prompt. */
  pathInstructions?: Configuration["pathInstructions"];
  /** The tools that it is offered. The parent runs those marked `isParents`, and any that the worker lacks. */
  tools: (Pick<Tool, "name" | "effect" | "server"> & { isParents: boolean })[];
  terms: Policy;
}

/** The part of a child's authority that can change while it runs. */
export interface Policy {
  mode: PermissionMode;
  rules: PermissionRule[];
  rootNotes: Record<string, unknown>;
  notes: Record<string, unknown>;
  canAsk: boolean;
  /** Whether each model call must be reserved with the parent. */
  budgeted: boolean;
  /** Tools for which the parent has hooks. */
  hooked: string[];
  /** Whether the parent has PermissionRequest hooks for the child. */
  asksHooks?: boolean;
}

export type RelayedPermission =
  { decision: "none" } | { decision: "deny"; reason: string } | { decision: "allow"; input?: Record<string, unknown> };

export type Answer = { id: string } & ({ value: unknown } | { error: { code?: string; message: string } });

export type FromParent =
  | { kind: "terms"; terms: Policy }
  | { kind: "mail"; mail: Mail }
  | { kind: "stop"; reason: string }
  | ({ kind: "answer" } & Answer)
  /** No worker may go on. */
  | { kind: "revoke" };

const call = { callId: z.string(), tool: z.string(), input: z.record(z.string(), z.unknown()) };
const dollars = z.number().nonnegative();

const requestSchema = z.discriminatedUnion("for", [
  // The entry that records the question checks it.
  z.object({ for: z.literal("approval"), callId: z.string(), subject: z.custom<ApprovalSubject>() }),
  z.object({ for: z.literal("tool"), ...call }),
  z.object({ for: z.literal("hooks before"), ...call }),
  z.object({ for: z.literal("hooks permission"), ...call, rules: z.array(z.string()) }),
  z.object({ for: z.literal("hooks after"), ...call, output: toolOutputSchema, notes: z.array(z.string()) }),
  z.object({
    for: z.literal("pause"),
    pause: z.object({ provider: z.string(), code: z.string(), message: z.string(), resetsAt: z.number().optional() }),
  }),
  z.object({
    for: z.literal("budget"),
    model: z.string(),
    quote: z.object({ inputUsd: dollars, perOutputTokenUsd: dollars }),
    maxOutputTokens: z.number(),
  }),
]);
export type Request = z.infer<typeof requestSchema>;

const eventSchema = z.discriminatedUnion("type", [
  z.object({ type: z.literal("delta"), kind: z.enum(["text", "reasoning", "call"]), text: z.string() }),
  z.object({
    type: z.literal("retry"),
    attempt: z.number(),
    delayMs: z.number(),
    status: z.number().optional(),
    error: z.string(),
  }),
  z.object({
    type: z.literal("denied"),
    ...call,
    input: z.unknown(),
    reason: z.string(),
    allowable: z.boolean().optional(),
  }),
  z.object({ type: z.literal("tool_output"), callId: z.string(), text: z.string() }),
  z.object({ type: z.literal("began"), callId: z.string() }),
]);
export type WorkerEvent = z.infer<typeof eventSchema>;

const fromWorkerSchema = z.discriminatedUnion("kind", [
  z.object({ kind: z.literal("claim"), worker: z.string() }),
  z.object({
    kind: z.literal("record"),
    record: z.object({ agentId: z.string(), seq: z.number(), key: z.string(), at: z.number(), entry: entrySchema }),
  }),
  z.object({ kind: z.literal("checkpoint"), parcel: z.unknown() }),
  z.object({ kind: z.literal("report"), id: z.string(), text: z.string() }),
  z.object({ kind: z.literal("event"), event: eventSchema }),
  z.object({ kind: z.literal("request"), id: z.string(), request: requestSchema }),
  z.object({ kind: z.literal("withdraw"), id: z.string() }),
  z.object({ kind: z.literal("repay"), id: z.string(), end: z.enum(["used", "cut", "lost"]) }),
]);
export type FromWorker = z.infer<typeof fromWorkerSchema>;

const frameSchema = z.discriminatedUnion("by", [
  z.object({ by: z.literal("parent"), items: z.array(z.custom<FromParent>()) }),
  z.object({ by: z.literal("worker"), epoch: z.number(), items: z.array(fromWorkerSchema) }),
]);
/** One message of a channel. Its items take effect together or not at all. */
export type Frame = z.infer<typeof frameSchema>;

/**
 * Drops the frames of a worker that has been replaced, even if it is still alive. Every reader sees the same frames in
 * the same order, so all agree on which worker held the child at each point.
 */
export class EpochFence {
  epoch = 0;
  revoked = false;
  /** Whether the child's outcome is in the channel. */
  ended = false;

  admit(message: unknown): Frame | undefined {
    const { data: frame, error } = frameSchema.safeParse(message);
    if (error) {
      const advice = "Check that the session and its workers run the same Covey.";
      throw new CoveyError(`A message from the pool cannot be read. ${advice}\n${z.prettifyError(error)}`, REMOTE);
    }
    if (this.revoked || this.ended) return undefined;
    if (frame.by === "parent") this.revoked = frame.items.some(({ kind }) => kind === "revoke");
    else if (frame.epoch < this.epoch) return undefined;
    else {
      this.epoch = frame.epoch;
      this.ended = frame.items.some((item) => item.kind === "record" && item.record.entry.type === "settled");
    }
    return frame;
  }
}

export const REMOTE = { code: "remote" };
