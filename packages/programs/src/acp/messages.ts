// The parts of ACP's messages that Covey reads. What is optional may also be malformed, and then counts as absent.
import { z } from "@covey/contracts";

const optional = <Value extends z.ZodType>(schema: Value) => schema.optional().catch(undefined);
const text = optional(z.string());
const textBlock = optional(z.object({ type: z.literal("text"), text: z.string() }));
const count = z.number().min(0).catch(0);

const callSchema = z.object({
  toolCallId: z.string(),
  kind: text,
  status: text,
  title: text,
  content: optional(z.array(z.object({ type: text, content: textBlock, path: text, oldText: text, newText: text }))),
  locations: optional(z.array(z.object({ path: z.string() }))),
  rawInput: z.unknown().optional(),
  rawOutput: z.unknown().optional(),
});
export type ProgramCall = z.infer<typeof callSchema>;

export const updateSchema = z.object({
  sessionId: z.string(),
  update: z.discriminatedUnion("sessionUpdate", [
    z.object({
      sessionUpdate: z.enum(["agent_message_chunk", "agent_thought_chunk"]),
      content: textBlock,
      messageId: text,
    }),
    callSchema.extend({ sessionUpdate: z.enum(["tool_call", "tool_call_update"]) }),
    z.object({
      sessionUpdate: z.literal("usage_update"),
      cost: optional(z.object({ amount: z.number().min(0), currency: z.string() })),
    }),
  ]),
});
export type Update = z.infer<typeof updateSchema>["update"];

export const permissionSchema = z.object({
  toolCall: callSchema,
  options: z.array(z.object({ optionId: z.string(), kind: z.string() })),
});

export const initializedSchema = z.object({
  protocolVersion: z.unknown(),
  agentCapabilities: optional(
    z.object({
      loadSession: optional(z.boolean()),
      promptCapabilities: optional(z.object({ image: optional(z.boolean()) })),
    }),
  ),
});

const choice = z.object({ value: text, options: optional(z.array(z.object({ value: text }))) });

export const sessionSchema = z.object({
  sessionId: text,
  modes: optional(z.object({ currentModeId: text, availableModes: z.array(z.object({ id: z.string() })) })),
  configOptions: optional(z.array(z.object({ id: z.string(), category: text, options: optional(z.array(choice)) }))),
});
export type SessionOffer = z.infer<typeof sessionSchema>;

export const turnEndSchema = z.object({
  stopReason: z.string(),
  usage: optional(
    z.object({ inputTokens: count, outputTokens: count, cachedReadTokens: count, cachedWriteTokens: count }),
  ),
});
export type TurnEnd = z.infer<typeof turnEndSchema>;
