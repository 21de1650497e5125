import { z } from "zod";
import { type Conversation, mergeTurns, type Part } from "../script/conversation.js";
import type { CacheBlock } from "../script/prompt-cache.js";

const cacheable = { cache_control: z.looseObject({ type: z.literal("ephemeral") }).nullish() };
const callId = z.string().regex(/^[\w-]+$/);
const text = z.object({ type: z.literal("text"), text: z.string(), ...cacheable });
const image = z.object({
  type: z.literal("image"),
  source: z.object({
    type: z.literal("base64"),
    media_type: z.enum(["image/jpeg", "image/png", "image/gif", "image/webp"]),
    data: z.string().max(5 * 1024 * 1024),
  }),
  ...cacheable,
});

/** Content is a list of blocks, or a string that stands for one text block. */
function content<Block extends z.ZodType>(block: Block): z.ZodType<z.infer<Block>[]> {
  return z.preprocess((value) => (typeof value === "string" ? [{ type: "text", text: value }] : value), z.array(block));
}

const blockSchema = z.discriminatedUnion("type", [
  text,
  image,
  z.strictObject({ type: z.literal("thinking"), thinking: z.string(), signature: z.string() }),
  z.object({
    type: z.literal("tool_use"),
    id: callId,
    name: z.string(),
    input: z.record(z.string(), z.unknown()),
    ...cacheable,
  }),
  z.object({
    type: z.literal("tool_result"),
    tool_use_id: callId,
    content: content(z.discriminatedUnion("type", [text, image])).default([]),
    is_error: z.boolean().optional(),
    ...cacheable,
  }),
]);
type Block = z.infer<typeof blockSchema>;

export const messagesBodySchema = z.looseObject({
  model: z.string(),
  max_tokens: z.int().positive(),
  stream: z.boolean().optional(),
  system: content(text).default([]),
  tools: z
    .array(
      z.object({
        name: z.string(),
        description: z.string().default(""),
        input_schema: z.record(z.string(), z.unknown()),
        ...cacheable,
      }),
    )
    .default([]),
  messages: z.array(z.object({ role: z.enum(["user", "assistant"]), content: content(blockSchema) })),
  thinking: z
    .looseObject({ type: z.enum(["enabled", "adaptive", "disabled"]), budget_tokens: z.int().optional() })
    .optional(),
  output_config: z.looseObject({ effort: z.enum(["low", "medium", "high", "xhigh", "max"]).optional() }).optional(),
  ...cacheable,
});
type Body = z.infer<typeof messagesBodySchema>;

export function conversationOf(body: Body): Conversation {
  return {
    model: body.model,
    system: textIn(body.system),
    tools: body.tools.map(({ name, description, input_schema }) => ({ name, description, inputSchema: input_schema })),
    turns: mergeTurns(body.messages.map(({ role, content }) => ({ role, parts: content.map(partOf) }))),
    maxOutputTokens: body.max_tokens,
  };
}

function textIn(blocks: readonly Block[]): string {
  return blocks.flatMap((block) => (block.type === "text" ? [block.text] : [])).join("\n");
}

function partOf(block: Block): Part {
  switch (block.type) {
    case "text":
      return { type: "text", text: block.text };
    case "image":
      return { type: "image" };
    case "thinking":
      return { type: "reasoning", text: block.thinking, signature: block.signature };
    case "tool_use":
      return { type: "call", id: block.id, name: block.name, input: block.input };
    case "tool_result":
      return {
        type: "result",
        id: block.tool_use_id,
        text: textIn(block.content),
        isError: block.is_error === true,
        images: block.content.filter((inner) => inner.type === "image").length,
      };
  }
}

export function cacheBlocksOf(body: Body): CacheBlock[] {
  const said = body.messages.flatMap(({ role, content }) => content.map((block) => ({ role, ...block })));
  const blocks = [...body.tools, ...body.system, ...said];
  return blocks.map((block, at) => ({
    text: JSON.stringify({ ...block, cache_control: undefined }),
    marked: Boolean(
      ("cache_control" in block && block.cache_control) || (body.cache_control && at === blocks.length - 1),
    ),
  }));
}

export function* bodyFaults(body: Body): Generator<string> {
  for (const name of ["temperature", "top_p", "top_k"]) if (name in body) yield `${name} is not supported`;
  const blocks = body.messages.flatMap((message) => message.content);
  const inResults = blocks.flatMap((block) => (block.type === "tool_result" ? block.content : []));
  if (body.messages.some((message) => message.content.length === 0)) yield "a message has no content";
  if ([...body.system, ...inResults].some((block) => block.type === "text" && !block.text.trim())) {
    yield "a text block is blank";
  }
  const marks = [body, ...body.tools, ...body.system, ...blocks, ...inResults];
  if (marks.filter((block) => "cache_control" in block && block.cache_control).length > 4) {
    yield "more than 4 cache breakpoints";
  }
  yield* thinkingFaults(body);
}

function* thinkingFaults({ model, thinking, output_config, max_tokens }: Body): Generator<string> {
  const [, major, minor = 0] = /^claude-(?:[a-z]+-)?(\d+)(?:-(\d)(?!\d))?/.exec(model) ?? [];
  // NaN for a model of another family, which no comparison below refuses.
  const version = Number(`${major}.${minor}`);
  if (thinking?.type === "adaptive" && version < 4.6) yield `adaptive thinking is not supported on ${model}`;
  if (output_config?.effort === "xhigh" && version < 4.7) yield `effort xhigh is not supported on ${model}`;
  if (thinking?.type !== "enabled") return;
  if (version >= 4.7) yield `thinking.type enabled is not supported on ${model}`;
  const budget = thinking.budget_tokens ?? 0;
  if (budget < 1024 || budget >= max_tokens) yield "thinking.budget_tokens must be at least 1024 and below max_tokens";
}
