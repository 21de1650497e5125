import { z } from "zod";

const textSchema = z.object({ type: z.literal("text"), text: z.string() });
const imageSchema = z.object({
  type: z.literal("image"),
  mediaType: z.enum(["image/png", "image/jpeg", "image/gif", "image/webp"]),
  /** Base64. */
  data: z.string(),
});
export const blockSchema = z.discriminatedUnion("type", [textSchema, imageSchema]);

const callSchema = z.object({
  type: z.literal("call"),
  id: z.string(),
  name: z.string(),
  input: z.record(z.string(), z.unknown()),
  /** Set, with an empty `input`, when the model's arguments were not a JSON object. The call then gets an error result. */
  malformed: z.string().optional(),
});
const reasoningSchema = z.object({
  type: z.literal("reasoning"),
  /** `provider/model`. The block goes back to that model only. */
  model: z.string(),
  /** For display; may be empty. */
  text: z.string(),
  /** The provider's own form, opaque to everything else. */
  data: z.unknown(),
  /** It stays valid when earlier messages change, so compaction keeps it for as long as its message stays. */
  portable: z.boolean().optional(),
});
export const replyPartSchema = z.discriminatedUnion("type", [textSchema, callSchema, reasoningSchema]);

/** Token counts. `input` leaves out the cached ones, so a request's size is `input + cacheRead + cacheWrite`. */
export const usageSchema = z.object({
  input: z.number(),
  output: z.number(),
  cacheRead: z.number(),
  cacheWrite: z.number(),
});

export type Block = z.infer<typeof blockSchema>;
export type ToolCall = z.infer<typeof callSchema>;
export type ReplyPart = z.infer<typeof replyPartSchema>;
export type Usage = z.infer<typeof usageSchema>;

export interface ResultPart {
  type: "result";
  callId: string;
  content: readonly Block[];
  isError: boolean;
}

/**
 * A message never changes once made, so its serialised form may be cached by identity.
 * The results of an assistant message's calls fill the next message alone, in the order of the calls.
 * Two user messages may follow each other.
 */
export type Message =
  | {
      readonly role: "user";
      readonly parts: readonly (Block | ResultPart)[];
      /** It holds a task from the person or the parent, which compaction keeps word for word. */
      readonly isTask?: boolean;
    }
  | { readonly role: "assistant"; readonly parts: readonly ReplyPart[] };

export const NO_USAGE: Usage = Object.freeze({ input: 0, output: 0, cacheRead: 0, cacheWrite: 0 });

export function addUsage(a: Usage, b: Usage): Usage {
  return {
    input: a.input + b.input,
    output: a.output + b.output,
    cacheRead: a.cacheRead + b.cacheRead,
    cacheWrite: a.cacheWrite + b.cacheWrite,
  };
}

export function totalTokens(usage: Usage): number {
  return usage.input + usage.output + usage.cacheRead + usage.cacheWrite;
}

/** The text parts, joined by newlines. */
export function textOf(parts: readonly (Block | ReplyPart | ResultPart)[]): string {
  return parts.flatMap((part) => (part.type === "text" ? [part.text] : [])).join("\n");
}
