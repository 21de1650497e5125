import { z } from "zod";
import { approvalAnswerSchema, approvalRequestSchema } from "./approvals.js";
import { ceilingSchema, PERMISSION_MODES } from "./authority.js";
import { blockSchema, replyPartSchema, usageSchema } from "./conversation.js";
import { displaySchema, shellRunSchema } from "./display.js";
import { modelRefSchema, modelSettingsSchema, promptSchema, stopReasonSchema } from "./model.js";

/** JSON values, by name. */
const valuesSchema = z.record(z.string(), z.unknown());

const agentSpecSchema = z.object({
  /** Its profile's name, or `fork`, or `root`. */
  type: z.string(),
  description: z.string(),
  /** What its parent calls it in `SendMessage`. */
  name: z.string().optional(),
  color: z.string().optional(),
  /** The parent's tool call that made it. */
  callId: z.string().optional(),
  /** Made from code: its result goes to the caller, and its parent is not told. */
  detached: z.boolean().optional(),
  model: modelRefSchema,
  modelSettings: modelSettingsSchema.optional(),
  /** The plugin's driver that takes its steps, if the loop does not. */
  driver: z.string().optional(),
  /** Its system prompt and the tools that it is offered, as first sent. */
  prompt: promptSchema,
  ceiling: ceilingSchema,
  /** The root's is the session's mode. A child's is the standing approval in the user's profile for it. */
  mode: z.enum(PERMISSION_MODES).optional(),
  maxTurns: z.number().optional(),
  maxBudgetUsd: z.number().optional(),
  cwd: z.string(),
  /** Its own memory folder, which lies outside the ceiling. */
  memoryFolder: z.string().optional(),
  /** What plugins keep with it, under their names. */
  extras: valuesSchema,
});
/** An agent's set-up, as stored in its first entry. */
export type AgentSpec = z.infer<typeof agentSpecSchema>;

const receiptFileSchema = z.object({
  /** From the root of the project or worktree. Absolute if it lies elsewhere. */
  path: z.string(),
  status: z.enum(["added", "modified", "deleted", "renamed"]),
  /** Lines. Both are 0 if `uncounted`. */
  added: z.number(),
  removed: z.number(),
  /** The path that a renamed file had. */
  from: z.string().optional(),
  uncounted: z.enum(["binary", "large"]).optional(),
});
export type ReceiptFile = z.infer<typeof receiptFileSchema>;

/** What a child and its own children did in all its runs so far, as the runtime saw it. */
const receiptSchema = z.object({
  files: z.array(receiptFileSchema),
  /** `attempts` counts the times that it ran in the last run, which is 0 if the child never came to answer. */
  check: z.object({ command: z.string(), passed: z.boolean(), attempts: z.number() }).nullable(),
  /** Calls that were refused. */
  denied: z.number(),
  /** Changed paths in its worktree that `writes` does not cover. They keep it from landing. */
  outside: z.array(z.string()).optional(),
  /** Paths that changed while its commands and another agent's ran at once, so that either may have done it. */
  unattributed: z.array(z.string()).optional(),
  /** Why `files` may lack something. */
  incomplete: z.string().optional(),
});
export type Receipt = z.infer<typeof receiptSchema>;

/** How one run of an agent ended. */
const outcomeSchema = z.object({
  status: z.enum(["completed", "partial", "failed", "stopped"]),
  /** Its last text. */
  text: z.string(),
  /** Why it did not complete. `code` is `max_turns`, `max_budget`, `check_failed`, `check_refused`, `stopped` or an error's code. */
  cause: z.object({ code: z.string(), message: z.string() }).optional(),
  /** A typed result. */
  value: z.unknown().optional(),
  /** Shown to the parent above the text. */
  warnings: z.array(z.string()).optional(),
  /** Shown to the parent below the text, as `name: value` lines. */
  facts: z.record(z.string(), z.string()).optional(),
  /** A child's. It is not stored if there is nothing to say. */
  receipt: receiptSchema.optional(),
});
export type Outcome = z.infer<typeof outcomeSchema>;

const mailSchema = z.object({
  /** Mail with an id that the agent has seen is dropped, so sending twice is safe. */
  id: z.string(),
  /**
   * `prompt`: from the person or the parent. `notice`: a task has ended.
   * `report`: from a child at work. `reminder`: from the runtime.
   */
  kind: z.enum(["prompt", "notice", "report", "reminder"]),
  content: z.array(blockSchema),
  /** The agent or job that it comes from; absent for the person and the runtime. A job's notice ends the job. */
  from: z.string().optional(),
  /** The person sent it to a child directly. */
  byPerson: z.boolean().optional(),
  /** With a child's notice, for a call that waits on it. */
  outcome: outcomeSchema.optional(),
  /** It does not wake the agent, and arrives before the next step that is taken anyway. */
  quiet: z.boolean().optional(),
  /** The slash command that the person typed, if `content` is what it stands for. */
  typed: z.string().optional(),
  /** The person's own command, which `content` tells the model of. */
  shell: shellRunSchema.optional(),
});
/** A message in an agent's inbox. */
export type Mail = z.infer<typeof mailSchema>;

/** Background work that is not an agent, such as a shell command. */
const jobSchema = z.object({ id: z.string(), callId: z.string(), description: z.string(), outputFile: z.string() });
export type Job = z.infer<typeof jobSchema>;

export const toolOutputSchema = z.object({
  content: z.array(blockSchema),
  isError: z.boolean(),
  /** For the person. The model is sent `content` alone. */
  display: displaySchema.optional(),
  /** The id of mail that this result conveys, which leaves the inbox in the same step. */
  takes: z.string().optional(),
  /** Ends the agent's run with a typed value. */
  ends: z.object({ value: z.unknown().optional() }).optional(),
});
/** What a call gives back. */
export type ToolOutput = z.infer<typeof toolOutputSchema>;

const spending = {
  model: z.string(),
  usage: usageSchema,
  /** Null when the model's price is unknown. */
  costUsd: z.number().nullable(),
  /** What the call would have cost more with no cache. */
  savedUsd: z.number().optional(),
};

export const entrySchema = z.discriminatedUnion("type", [
  /** Always first. A fork's conversation starts as its parent's was after the entry `forkAt`. */
  z.object({
    type: z.literal("created"),
    parentId: z.string().nullable(),
    spec: agentSpecSchema,
    forkAt: z.number().optional(),
    /** A conversation from elsewhere, with which its own begins. */
    history: z.array(z.object({ role: z.enum(["user", "assistant"]), text: z.string() })).optional(),
    notes: valuesSchema.optional(),
  }),
  z.object({ type: z.literal("changed"), spec: agentSpecSchema.partial() }),
  z.object({ type: z.literal("mail"), mail: mailSchema }),
  /** All mail in the inbox joins the conversation; with `only`, just that mail, in that order. */
  z.object({ type: z.literal("delivered"), only: z.array(z.string()).optional() }),
  z.object({
    type: z.literal("reply"),
    parts: z.array(replyPartSchema),
    stop: stopReasonSchema,
    /** Why the provider refused, if it said. */
    refusal: z.string().optional(),
    /** Its text is no answer. */
    sentBack: z.boolean().optional(),
    ...spending,
  }),
  /** A model call outside the conversation, or one that broke off. */
  z.object({ type: z.literal("spent"), purpose: z.string(), ...spending }),
  /** A call that must not run twice is about to run. */
  z.object({ type: z.literal("intent"), callId: z.string() }),
  z.object({ type: z.literal("result"), callId: z.string(), ...toolOutputSchema.shape }),
  /** Drops the reasoning so far that is not portable, and shrinks the conversation in the ways given. Numbers are indexes of messages. */
  z.object({
    type: z.literal("compacted"),
    /** Portable reasoning goes too, since the provider has refused it. */
    allReasoning: z.boolean().optional(),
    /** Tool results before this are cleared. */
    clearBefore: z.number().optional(),
    /** The files that went with the tasks before this are cleared. */
    clearFilesBefore: z.number().optional(),
    /** Any text but a task's is cut to this many characters. */
    clipTo: z.number().optional(),
    /** `clipTo` also applies to replies and their calls' arguments, and to the tasks before this. */
    clipAllBefore: z.number().optional(),
    /** The messages before `before`, but for those in `keep`, give way to `text`. */
    summary: z.object({ before: z.number(), keep: z.array(z.number()), text: z.string() }).optional(),
    /** What plugins say that the agent must still know. It joins the end, in place of any earlier restatement. */
    restated: z.string().optional(),
  }),
  /** A plugin's durable state for this agent. */
  z.object({ type: z.literal("note"), name: z.string(), value: z.unknown().optional() }),
  z.object({ type: z.literal("job"), job: jobSchema }),
  z.object({ type: z.literal("asked"), request: approvalRequestSchema }),
  z.object({ type: z.literal("answered"), id: z.string(), answer: approvalAnswerSchema }),
  /** A new process has taken up a run that an earlier one left. The time since the entry before was not spent on it. */
  z.object({ type: z.literal("recovered") }),
  /** The present run is to end as `stopped`. */
  z.object({ type: z.literal("stop"), reason: z.string() }),
  z.object({ type: z.literal("settled"), outcome: outcomeSchema }),
  /** The conversation goes back to before the `delivered` entry `to`, and the inbox is emptied. */
  z.object({ type: z.literal("rewound"), to: z.number() }),
]);
/** One thing that happened to an agent. This is the storage format. */
export type Entry = z.infer<typeof entrySchema>;

/** An entry, with its place in an agent's log. */
export interface LogRecord {
  agentId: string;
  /** Counts from 1 in each agent's log. */
  seq: number;
  /** Unique in the agent's log: an entry with a key that is already there is not appended again. */
  key: string;
  /** Milliseconds since 1970. */
  at: number;
  entry: Entry;
}
