import { z } from "zod";
import { PERMISSION_MODES } from "./authority.js";
import { displaySchema } from "./display.js";

const questionSchema = z.object({
  question: z.string().describe("The whole question"),
  header: z.string().describe("A label of a word or two"),
  multiSelect: z.boolean().default(false).describe("Whether several options may be chosen"),
  options: z
    .array(z.object({ label: z.string(), description: z.string() }))
    .min(2)
    .max(4),
});
export const questionsSchema = z.array(questionSchema).min(1).max(4);

/** Beside a model's questions, an MCP server's form: any number of fields, of which one with no options takes text. */
const askedSchema = z.array(questionSchema.extend({ options: z.array(questionSchema.shape.options.element) })).min(1);

const subjectSchema = z.discriminatedUnion("kind", [
  z.object({
    kind: z.literal("permission"),
    tool: z.string(),
    /** As hooks left it. The answer holds for this input alone. JSON leaves out one that is undefined. */
    input: z.unknown().optional() as z.ZodType<unknown>,
    reason: z.string(),
    /** The allow rules that an answer for the session, or for always, would add. */
    rules: z.array(z.string()),
    /** The reason without its subject, if it is more than that no rule covers the call. */
    why: z.string().optional(),
    /** Rules that cover calls like this one too, such as a command's prefix. An answer may give them as its `rules`. */
    wider: z.array(z.string()).optional(),
    /** The mode `acceptEdits` would let it through. */
    isEdit: z.boolean().optional(),
    /** What it would change. */
    display: displaySchema.optional(),
  }),
  z.object({ kind: z.literal("questions"), questions: askedSchema }),
  z.object({ kind: z.literal("plan"), plan: z.string() }),
]);
/** What is asked: a permission, questions, or a plan. */
export type ApprovalSubject = z.infer<typeof subjectSchema>;

/** Something that an agent, at any depth, asks of the root's person. */
export const approvalRequestSchema = z.object({
  id: z.string(),
  callId: z.string(),
  origin: z.object({ agentId: z.string(), type: z.string(), description: z.string(), depth: z.number() }),
  subject: subjectSchema,
});
export type ApprovalRequest = z.infer<typeof approvalRequestSchema>;

export const approvalAnswerSchema = z.discriminatedUnion("decision", [
  z.object({
    decision: z.literal("allow"),
    /** For a permission; `once` if absent. */
    scope: z.enum(["once", "session", "always"]).optional(),
    /** With such a scope, the allow rules to add in place of the subject's. */
    rules: z.array(z.string()).optional(),
    /** For a permission: moves a session that is in the mode `default` to `acceptEdits`. */
    acceptEdits: z.boolean().optional(),
    /** For questions: each question's text, and what the person chose or typed. */
    answers: z.record(z.string(), z.string()).optional(),
    /** For a plan: the mode to carry it out in. */
    mode: z.enum(PERMISSION_MODES).optional(),
  }),
  z.object({
    decision: z.literal("deny"),
    message: z.string().optional(),
    /** For a permission: the later calls of the same reply are not run, unless they have begun. */
    skipRest: z.boolean().optional(),
  }),
]);
/** The person's answer to an `ApprovalRequest`. */
export type ApprovalAnswer = z.infer<typeof approvalAnswerSchema>;
