import { z } from "zod";
import { PERMISSION_MODES } from "./authority.js";

export const questionsSchema = z
  .array(
    z.object({
      question: z.string().describe("The whole question"),
      header: z.string().describe("A label of a word or two"),
      multiSelect: z.boolean().default(false).describe("Whether several options may be chosen"),
      options: z
        .array(z.object({ label: z.string(), description: z.string() }))
        .min(2)
        .max(4),
    }),
  )
  .min(1)
  .max(4);

const subjectSchema = z.discriminatedUnion("kind", [
  z.object({
    kind: z.literal("permission"),
    tool: z.string(),
    /** As hooks left it. The answer holds for this input alone. JSON leaves out one that is undefined. */
    input: z.unknown().optional() as z.ZodType<unknown>,
    reason: z.string(),
    /** The allow rules that an answer for the session, or for always, would add. */
    rules: z.array(z.string()),
  }),
  z.object({ kind: z.literal("questions"), questions: questionsSchema }),
  z.object({ kind: z.literal("plan"), plan: z.string() }),
]);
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
    /** For questions: each question's text, and what the person chose or typed. */
    answers: z.record(z.string(), z.string()).optional(),
    /** For a plan: the mode to carry it out in. */
    mode: z.enum(PERMISSION_MODES).optional(),
  }),
  z.object({ decision: z.literal("deny"), message: z.string().optional() }),
]);
export type ApprovalAnswer = z.infer<typeof approvalAnswerSchema>;
