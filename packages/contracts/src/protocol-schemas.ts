// The schemas of protocol.ts, for where messages cross between processes. Within one, nothing is validated.
import { z } from "zod";
import { approvalAnswerSchema, approvalRequestSchema } from "./approvals.js";
import { PERMISSION_MODES } from "./authority.js";
import { blockSchema, replyPartSchema, usageSchema } from "./conversation.js";
import { displaySchema, shellRunSchema } from "./display.js";
import { type Entry, entrySchema, toolOutputSchema } from "./log.js";
import type { ClientEvent, ClientMessage, Method, MethodParams, MethodResult, ServerMessage } from "./protocol.js";

export interface ProtocolSchemas {
  clientMessage: z.ZodType<ClientMessage>;
  serverMessage: z.ZodType<ServerMessage>;
  methods: { [M in Method]: { params: z.ZodType<MethodParams<M>>; result: z.ZodType<MethodResult<M>> } };
}

let schemas: ProtocolSchemas | undefined;

/** Built on first use, so that a run in one process never pays for them. */
export function protocolSchemas(): ProtocolSchemas {
  schemas ??= build();
  return schemas;
}

function build(): ProtocolSchemas {
  const parts = sharedParts();
  const methods = methodSchemas(parts);
  const state = stateSchema(parts);
  const id = z.union([z.string(), z.number()]);
  const [first, ...rest] = Object.entries(methods).map(([method, { params }]) =>
    z.object({ type: z.literal("request"), id, method: z.literal(method), params }),
  );
  const clientMessage = z.discriminatedUnion("type", [
    z.object({
      type: z.literal("attach"),
      version: z.number(),
      after: z.string().optional(),
      fromNow: z.boolean().optional(),
      agents: z.enum(["paged", "running"]).optional(),
    }),
    z.discriminatedUnion("method", [first as NonNullable<typeof first>, ...rest]),
  ]) as z.ZodType as z.ZodType<ClientMessage>;
  const serverMessage = z.discriminatedUnion("type", [
    z.object({
      type: z.literal("attached"),
      version: z.number(),
      state,
      isTask: z.boolean().optional(),
      moreAgents: z.number().optional(),
    }),
    z.object({ type: z.literal("event"), event: eventSchema(parts) }),
    z.object({ type: z.literal("state"), state: state.partial() }),
    z.object({ type: z.literal("response"), id, result: z.unknown() }),
    z.object({ type: z.literal("error"), id: id.optional(), code: z.string(), message: z.string() }),
  ]);
  return { clientMessage, serverMessage, methods };
}

/** The member of a discriminated union that has this `type`. */
function variant<Union extends z.ZodObject<{ type: z.ZodLiteral<string> }>, Type extends string>(
  { options }: { options: readonly Union[] },
  type: Type,
): Extract<Union, { shape: { type: z.ZodLiteral<Type> } }> {
  return options.find(({ shape }) => shape.type.value === type) as never;
}

type Parts = ReturnType<typeof sharedParts>;

function sharedParts() {
  const text = z.string();
  const outcome = variant(entrySchema, "settled").shape.outcome;
  const status = z.enum(["running", ...outcome.shape.status.options]);
  const spending = {
    usage: usageSchema,
    costUsd: z.number().nullable(),
    savedUsd: z.number(),
    contextSavedTokens: z.number(),
  };
  return {
    outcome,
    status,
    spending,
    call: variant(replyPartSchema, "call"),
    activity: z.enum(["queued", "working", "waiting"]),
    mode: z.enum(PERMISSION_MODES),
    record: { agentId: text, seq: z.number(), key: text, at: z.number(), entry: entrySchema as z.ZodType<Entry> },
    denial: {
      agentId: text,
      callId: text,
      tool: text,
      input: z.unknown(),
      reason: text,
      allowable: z.boolean().optional(),
    },
    pause: z.object({ provider: text, code: text, message: text, resetsAt: z.number().optional() }),
    counts: z.object({ total: z.number(), completed: z.number(), failed: z.number() }),
    task: z.object({
      id: text,
      kind: z.enum(["agent", "command"]),
      parentId: text,
      callId: text.optional(),
      description: text,
      agentType: text.optional(),
      status,
      outputFile: text.optional(),
    }),
  };
}

function stateSchema({ outcome, status, spending, call, activity, mode, pause, counts, task }: Parts) {
  const text = z.string();
  const agent = z.object({
    id: text,
    parentId: text.nullable(),
    depth: z.number(),
    type: text,
    description: text,
    name: text.optional(),
    color: text.optional(),
    callId: text.optional(),
    model: text,
    status,
    activity: activity.optional(),
    background: z.boolean(),
    outcome: outcome.optional(),
    receipt: outcome.shape.receipt,
    lastCall: call.optional(),
    progress: text.optional(),
    toolUses: z.number(),
    contextTokens: z.number(),
    createdAt: z.number(),
    elapsedMs: z.number(),
    runningSince: z.number().optional(),
    ...spending,
  });
  return z.object({
    id: text,
    cwd: text,
    model: text,
    mode,
    tools: z.array(text),
    mcpServers: z.array(
      z.looseObject({ name: text, status: z.enum(["connected", "failed"]), tools: z.number(), error: text.optional() }),
    ),
    profiles: z.array(text),
    skills: z.array(text),
    agents: z.array(agent),
    jobs: z.array(task),
    approvals: z.array(approvalRequestSchema),
    totals: z.object(spending),
    pause: pause.extend({ waiting: z.boolean() }).nullable(),
    statusItems: z
      .array(z.object({ plugin: text, text, tone: z.enum(["info", "success", "warning", "error"]) }))
      .optional(),
    shell: z.object({ id: text, command: text }).nullable(),
    batch: counts.nullish(),
  });
}

function eventSchema({ outcome, call, activity, record, denial, pause, counts, task }: Parts) {
  const text = z.string();
  const event = <Type extends string, Shape extends z.ZodRawShape>(type: Type, shape: Shape) =>
    z.object({ type: z.literal(type), ...shape });
  const source = z.enum(["root", "subagent"]);
  const severity = z.enum(["error", "warning", "info"]);
  const schema = z.discriminatedUnion("type", [
    event("entry", { ...record, task: task.optional(), cursor: text.optional() }),
    event("delta", { agentId: text, kind: z.enum(["text", "reasoning", "call"]), text }),
    event("retry", {
      agentId: text,
      attempt: z.number(),
      delayMs: z.number(),
      status: z.number().optional(),
      error: text,
    }),
    event("activity", { agentId: text, activity }),
    event("tool", {
      source,
      id: text,
      agentId: text,
      call,
      output: toolOutputSchema.optional(),
      display: displaySchema.optional(),
    }),
    event("status", {}),
    event("tool_output", { agentId: text, callId: text, text }),
    event("shell_changed", {}),
    event("approval", { source, id: text, request: approvalRequestSchema }),
    event("approval_closed", { requestId: text }),
    event("denied", denial),
    event("diagnostic", { diagnostic: z.object({ path: text, line: z.number().optional(), severity, message: text }) }),
    event("paused", { pause, waiting: z.boolean() }),
    event("unpaused", {}),
    event("closed", {}),
    event("fatal", { message: text }),
    event("batch_item", { item: text, status: outcome.shape.status, text, counts }),
    event("batch_changed", {}),
    event("landing_progress", { text }),
    event("worktrees_changed", {}),
  ]);
  // This fails to compile when a type of event has no schema above.
  return schema satisfies ClientEvent["type"] extends z.infer<typeof schema>["type"] ? unknown : never;
}

function methodSchemas(parts: Parts): ProtocolSchemas["methods"] {
  const { outcome, spending, mode, record, denial, pause, counts } = parts;
  const text = z.string();
  // Strict, so that a misspelt parameter is an error and is not ignored.
  const method = <Shape extends z.ZodRawShape, Result extends z.ZodType>(params: Shape, result: Result) => ({
    params: z.strictObject(params),
    result,
  });
  const until = z.enum(["turn", "tree"]).optional();
  const run = outcome.extend({
    turns: z.number(),
    durationMs: z.number(),
    denials: z.array(z.object(denial)),
    totals: z.object(spending),
    paused: pause.optional(),
    shared: z.boolean().optional(),
  });
  const command = z.object({
    name: text,
    description: text,
    argumentHint: text.optional(),
    aliases: z.array(text).optional(),
    source: z.enum(["built-in", "skill"]),
    plugin: text.optional(),
  });
  const commandResult = z.discriminatedUnion("kind", [
    z.object({ kind: z.literal("done"), text, draft: text.optional(), warning: text.optional() }),
    z.object({ kind: z.literal("nothing"), text }),
    z.object({
      kind: z.literal("report"),
      title: text,
      table: z.array(z.array(text)).optional(),
      gauge: z.number().optional(),
      patch: text.optional(),
      text,
    }),
    z.object({
      kind: z.literal("choice"),
      title: text,
      text: text.optional(),
      options: z.array(z.object({ label: text, detail: text.optional(), value: text })),
      other: text.optional(),
    }),
    z.object({
      kind: z.literal("switch"),
      options: z.object({ resume: text.optional(), model: text.optional(), permissionMode: mode.optional() }),
      running: z.number(),
    }),
  ]);
  const profile = z.object({
    name: text,
    description: text,
    source: text,
    enabled: z.boolean(),
    model: text.optional(),
    tools: z.array(text).optional(),
    path: text.optional(),
    prompt: text,
    isEditable: z.boolean(),
    faults: z.array(text),
  });
  const profileChange = z.discriminatedUnion("kind", [
    z.object({ kind: z.literal("create"), scope: z.enum(["user", "project"]), description: text, prompt: text }),
    z.object({ kind: z.literal("edit"), field: z.enum(["description", "prompt", "tools"]), text }),
    z.object({ kind: z.literal("replace"), original: text, edited: text }),
    z.object({ kind: z.literal("enable"), enabled: z.boolean() }),
    z.object({ kind: z.literal("model"), model: text }),
    z.object({ kind: z.literal("remove") }),
  ]);
  const landingState = z.enum(["working", "ready", "landed", "conflict", "failed_check"]);
  const worktree = z.object({
    agentId: text,
    state: z.enum([...landingState.options, "removed", "unreadable"]),
    reason: text.optional(),
  });
  const landingRow = z.object({
    id: text,
    description: text.optional(),
    state: landingState,
    reason: text.optional(),
    files: z.array(z.object({ change: z.enum(["added", "modified", "deleted"]), path: text })),
    leftOut: z.array(text).optional(),
    output: text.optional(),
    commit: text.optional(),
    returns: z.number().optional(),
    returnedBecause: text.optional(),
  });
  const landing = z.object({
    landed: z.array(landingRow),
    left: z.array(landingRow),
    check: z.object({ command: text, runs: z.number(), failsWithoutChanges: text.optional() }).optional(),
    warnings: z.array(text),
  });
  const reason = z.enum(["too_large", "not_kept", "moved_in", "unattributed", "not_empty"]);
  const remarks = { left: z.array(z.object({ path: text, reason })), warnings: z.array(text) };
  const undone = z.object({
    status: z.enum(["done", "ready", "conflict", "nothing"]),
    subject: text,
    files: landingRow.shape.files,
    conflicts: z.array(text),
    stopped: z.array(text),
    landings: z.array(text),
    ...remarks,
  });
  const { files } = outcome.shape.receipt.unwrap().shape;
  const dryRun = z.boolean().optional();
  return {
    send: method({ prompt: z.union([text, z.array(blockSchema)]), until }, run),
    carryOn: method({ until }, run),
    interrupt: method({}, z.null()),
    answer: method({ requestId: text, answer: approvalAnswerSchema }, z.null()),
    message: method({ agentId: text, text }, z.enum(["steered", "queued", "resumed_background"])),
    stop: method({ taskId: text }, z.null()),
    moveToBackground: method({ agentId: text }, z.null()),
    setMode: method({ mode }, z.null()),
    log: method({ agentId: text }, z.array(z.object(record))),
    contextWindow: method({}, z.number()),
    context: method(
      {},
      z.object({
        window: z.number(),
        used: z.number(),
        compactsAt: z.number(),
        parts: z.array(z.object({ name: text, tokens: z.number() })),
      }),
    ),
    shell: method({ command: text }, shellRunSchema),
    files: method({}, z.array(text)),
    branch: method({}, text.nullable()),
    taskOutput: method({ taskId: text }, text),
    commands: method({}, z.array(command)),
    command: method({ name: text, argument: text.optional() }, commandResult),
    profiles: method({}, z.array(profile)),
    profileFile: method({ name: text }, text),
    changeProfile: method({ name: text, change: profileChange }, z.object({ path: text.optional() })),
    knownModels: method({}, z.array(text)),
    batchSize: method({ glob: text }, z.number()),
    usualCheck: method({}, text.nullable()),
    batch: method({ glob: text, prompt: text, agent: text.optional() }, counts.extend({ halted: text.optional() })),
    stopBatch: method({}, z.null()),
    worktrees: method({ agentIds: z.array(text) }, z.array(worktree)),
    diff: method({ agentId: text }, z.object({ patch: text, isCut: z.boolean(), leftOut: z.array(text) })),
    land: method({ agentIds: z.array(text), check: text.optional() }, landing),
    stopLanding: method({}, z.null()),
    discard: method({ agentId: text }, z.null()),
    changes: method({ agent: text.optional() }, z.object({ files, patch: text, isCut: z.boolean(), ...remarks })),
    undo: method({ agent: text.optional(), dryRun, unattributed: z.boolean().optional() }, undone),
    redo: method({ dryRun }, undone),
    close: method({}, z.null()),
  };
}
