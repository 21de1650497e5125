import { z } from "zod";
import { type Conversation, mergeTurns, type Part, type Turn } from "../script/conversation.js";
import { MAX_TOOLS } from "./openai.js";
import { parseArguments } from "./wire.js";

/** Begins the id of a call that came with reasoning, so that the server can tell, without state, what must come back. */
export const REASONED_CALL = "call_r";

const text = z.object({ type: z.literal("text"), text: z.string() });
const image = z.object({ type: z.literal("image_url"), image_url: z.object({ url: z.string() }) });
const plainText = z.union([z.string(), z.array(text)]);

const messageSchema = z.discriminatedUnion("role", [
  z.object({ role: z.enum(["system", "developer"]), content: plainText }),
  z.object({ role: z.literal("user"), content: z.union([z.string(), z.array(z.union([text, image]))]) }),
  z.object({ role: z.literal("tool"), tool_call_id: z.string(), content: plainText }),
  z.object({
    role: z.literal("assistant"),
    content: plainText.nullish(),
    reasoning_content: z.string().optional(),
    tool_calls: z
      .array(
        z.object({
          id: z.string(),
          type: z.literal("function"),
          function: z.object({ name: z.string(), arguments: z.string() }),
        }),
      )
      .min(1)
      .optional(),
  }),
]);
type Message = z.infer<typeof messageSchema>;

const toolSchema = z.object({
  type: z.literal("function"),
  function: z.object({
    name: z.string(),
    description: z.string().default(""),
    parameters: z.record(z.string(), z.unknown()),
  }),
});

export const chatBodySchema = z.looseObject({
  model: z.string(),
  messages: z.array(messageSchema),
  tools: z.array(toolSchema).min(1).max(MAX_TOOLS).optional(),
  stream: z.boolean().optional(),
  stream_options: z.looseObject({ include_usage: z.boolean().optional() }).optional(),
  max_tokens: z.int().positive().optional(),
  max_completion_tokens: z.int().positive().optional(),
  reasoning_effort: z.string().optional(),
});
type Body = z.infer<typeof chatBodySchema>;

export function conversationOf(body: Body): Conversation {
  const system = body.messages.filter(({ role }) => role === "system" || role === "developer");
  return {
    model: body.model,
    system: system.map(textIn).join("\n"),
    tools: (body.tools ?? []).map(({ function: { parameters, ...tool } }) => ({ ...tool, inputSchema: parameters })),
    turns: mergeTurns(body.messages.flatMap(turnsOf)),
    maxOutputTokens: body.max_completion_tokens ?? body.max_tokens,
  };
}

function contentOf({ content }: Message): Part[] {
  if (typeof content === "string") return content ? [{ type: "text", text: content }] : [];
  return (content ?? []).map((part) => (part.type === "text" ? part : { type: "image" }));
}

function textIn(message: Message): string {
  return contentOf(message)
    .flatMap((part) => (part.type === "text" ? [part.text] : []))
    .join("\n");
}

function turnsOf(message: Message): Turn[] {
  if (message.role === "user") return [{ role: "user", parts: contentOf(message) }];
  if (message.role === "tool") {
    const result: Part = { type: "result", id: message.tool_call_id, text: textIn(message), isError: false, images: 0 };
    return [{ role: "user", parts: [result] }];
  }
  if (message.role !== "assistant") return [];
  const thought = message.reasoning_content;
  const reasoning: Part[] = thought ? [{ type: "reasoning", text: thought, signature: "" }] : [];
  const calls = (message.tool_calls ?? []).map(
    ({ id, function: made }): Part => ({ type: "call", id, name: made.name, input: parseArguments(made.arguments) }),
  );
  return [{ role: "assistant", parts: [...reasoning, ...contentOf(message), ...calls] }];
}

export function* bodyFaults(body: Body): Generator<string> {
  if (body.stream_options && !body.stream) yield "stream_options needs stream";
  yield* reasoningModelFaults(body);
  for (const [at, message] of body.messages.entries()) {
    const before = body.messages[at - 1];
    if (message.role === "tool" && before?.role !== "tool" && !(before?.role === "assistant" && before.tool_calls)) {
      yield "a tool message must follow its call directly";
    }
    if (message.role !== "assistant" || !body.model.startsWith("deepseek")) continue;
    if (message.reasoning_content === undefined && message.tool_calls?.some(({ id }) => id.startsWith(REASONED_CALL))) {
      yield "reasoning_content must be passed back with the calls that it led to";
    }
  }
}

function* reasoningModelFaults({ model, tools, max_tokens, reasoning_effort: effort }: Body): Generator<string> {
  const version = Number(/^gpt-(\d+(?:\.\d+)?)/.exec(model)?.[1]);
  if (max_tokens !== undefined && (version >= 5 || /^o\d/.test(model))) {
    yield `max_tokens is not supported with ${model}: use max_completion_tokens`;
  }
  if (tools && effort !== "none" && (version >= 5.5 || (version >= 5.4 && effort))) {
    yield `Function tools with reasoning_effort are not supported for ${model} in /v1/chat/completions`;
  }
}
