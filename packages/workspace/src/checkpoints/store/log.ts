// A session's record of changes: a file of JSON lines that is only added to. It lies outside the agents' logs, since a
// landing in another process adds to it too, and so does a call that ends because the session closes.
import { appendFileSync, mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { unlessMissing } from "../../files/real-path.js";
import { receiptSchema } from "../../landing/ledger.js";
import { LOG } from "./layout.js";

const versionSchema = z.object({ kind: z.enum(["file", "link", "folder"]), mode: z.number(), id: z.string() });

const stepSchema = z.object({
  name: z.string(),
  before: versionSchema.nullable(),
  after: versionSchema.nullable(),
  /** `after` was moved here from a place that is not watched. */
  movedIn: z.boolean().optional(),
});
/** One change to one path. */
export type Step = z.infer<typeof stepSchema>;

const originSchema = z.object({
  agent: z.string(),
  /** When its work was asked for, and how long the root's log was at the call. They tell which prompt it is for. */
  askedAt: z.number(),
  rootSeq: z.number().optional(),
  /** It is for no prompt: the person's landing, or a child or a call from code. */
  direct: z.enum(["landing", "code"]).optional(),
  /** A background command. */
  job: z.string().optional(),
});
/** A call that may have made a change. */
export type Origin = z.infer<typeof originSchema>;

export const changeSchema = z.object({
  type: z.literal("change"),
  id: z.string(),
  at: z.number(),
  by: z.array(originSchema),
  /** The person, or another session, is as likely to have made it. */
  unsure: z.boolean().optional(),
  steps: z.array(stepSchema),
  /** What was not recorded, and why. */
  gap: z.string().optional(),
  /** The ledger's folder, and its receipts for the destination before and after. */
  landing: z.object({ ledger: z.string(), before: receiptSchema.optional(), after: receiptSchema }).optional(),
});
export type Change = z.infer<typeof changeSchema>;

export const operationSchema = z.object({
  type: z.enum(["undo", "redo"]),
  id: z.string(),
  at: z.number(),
  subject: z.string(),
  /** It is for one child, and not for whole prompts. */
  child: z.string().optional(),
  /** `change id:index of origin`, for each origin that an undo has dealt with, or that a redo opens again. */
  claims: z.array(z.string()),
  /** The changes that it takes back or makes again. */
  changes: z.array(z.string()),
  /** How many undos a redo takes back, if not one. */
  undos: z.number().optional(),
  /** What it did to the files. */
  steps: z.array(stepSchema),
});
export type Operation = z.infer<typeof operationSchema>;

/** The first `count` records have lost their copies. */
const prunedSchema = z.object({ type: z.literal("pruned"), id: z.string(), count: z.number() });

const recordSchema = z.union([changeSchema, operationSchema, prunedSchema]);
export type LogLine = z.infer<typeof recordSchema>;

export function appendLines(path: string, values: readonly unknown[]): void {
  // Each write begins a line, so one that a full disk cut short cannot spoil the next.
  if (values.length > 0)
    appendFileSync(path, values.map((value) => `\n${JSON.stringify(value)}`).join(""), { mode: 0o600 });
}

/** Undefined for each line that is damaged. */
export function readLines(path: string): unknown[] {
  const text = unlessMissing(() => readFileSync(path, "utf8")) ?? "";
  return text
    .split("\n")
    .filter(Boolean)
    .map((line) => {
      try {
        return JSON.parse(line);
      } catch {
        return undefined;
      }
    });
}

export function appendRecords(folder: string, records: readonly LogLine[]): void {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  appendLines(join(folder, LOG), records);
}

/** A record that was added again after a kill counts once. */
export function readRecords(folder: string): { records: LogLine[]; damaged: number } {
  const parsed = readLines(join(folder, LOG)).map((line) => recordSchema.safeParse(line).data);
  const whole = parsed.filter((record) => record !== undefined);
  const records = [...new Map(whole.map((record) => [record.id, record])).values()];
  return { records, damaged: parsed.length - whole.length };
}
