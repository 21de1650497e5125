import { z } from "zod";
import { type Conversation, mergeTurns, type Part, type Turn } from "../script/conversation.js";
import { digest } from "../script/reasoning.js";
import { MAX_TOOLS } from "./openai.js";
import { parseArguments } from "./wire.js";

const contentSchema = z.union([
  z.string(),
  z.array(
    z.discriminatedUnion("type", [
      z.object({ type: z.enum(["input_text", "output_text"]), text: z.string() }),
      z.object({ type: z.literal("input_image"), image_url: z.string() }),
    ]),
  ),
]);
const id = z.string().optional();

const itemSchema = z.discriminatedUnion("type", [
  z.object({
    type: z.literal("message").optional(),
    id,
    role: z.enum(["system", "developer", "user", "assistant"]),
    content: contentSchema,
  }),
  z.object({ type: z.literal("function_call"), id, call_id: z.string(), name: z.string(), arguments: z.string() }),
  z.object({ type: z.literal("function_call_output"), id, call_id: z.string(), output: contentSchema }),
  z.object({
    type: z.literal("reasoning"),
    id,
    summary: z.array(z.object({ type: z.literal("summary_text"), text: z.string() })),
    encrypted_content: z.string().nullish(),
  }),
]);
type Item = z.infer<typeof itemSchema>;

const toolSchema = z.object({
  type: z.literal("function"),
  name: z.string(),
  description: z.string().default(""),
  parameters: z.record(z.string(), z.unknown()),
});

export const responsesBodySchema = z.looseObject({
  model: z.string(),
  instructions: z.string().nullish(),
  input: z.preprocess(
    (input) => (typeof input === "string" ? [{ role: "user", content: input }] : input),
    z.array(itemSchema),
  ),
  tools: z.array(toolSchema).max(MAX_TOOLS).default([]),
  stream: z.boolean().optional(),
  include: z.array(z.string()).default([]),
  max_output_tokens: z.int().min(16).optional(),
});
type Body = z.infer<typeof responsesBodySchema>;

/** Stands for a reasoning item's encrypted content, which only its own model can read. */
export function encrypt(model: string, itemId: string | undefined): string {
  return `encrypted.${digest(model, itemId)}`;
}

export function conversationOf(body: Body): Conversation {
  const system = body.input.flatMap((item) =>
    "role" in item && (item.role === "system" || item.role === "developer") ? [textIn(item.content)] : [],
  );
  return {
    model: body.model,
    system: [...(body.instructions ? [body.instructions] : []), ...system].join("\n"),
    tools: body.tools.map(({ name, description, parameters }) => ({ name, description, inputSchema: parameters })),
    turns: mergeTurns(body.input.flatMap(turnsOf)),
    maxOutputTokens: body.max_output_tokens,
  };
}

function partsIn(content: z.infer<typeof contentSchema>): Part[] {
  if (typeof content === "string") return [{ type: "text", text: content }];
  return content.map((part) => ("text" in part ? { type: "text", text: part.text } : { type: "image" }));
}

function textIn(content: z.infer<typeof contentSchema>): string {
  return partsIn(content)
    .flatMap((part) => (part.type === "text" ? [part.text] : []))
    .join("\n");
}

function turnsOf(item: Item): Turn[] {
  switch (item.type) {
    case "function_call": {
      const input = parseArguments(item.arguments);
      return [{ role: "assistant", parts: [{ type: "call", id: item.call_id, name: item.name, input }] }];
    }
    case "function_call_output": {
      const images = partsIn(item.output).filter((part) => part.type === "image").length;
      const text = textIn(item.output);
      return [{ role: "user", parts: [{ type: "result", id: item.call_id, text, isError: false, images }] }];
    }
    case "reasoning": {
      const text = item.summary.map((part) => part.text).join("\n");
      return [{ role: "assistant", parts: [{ type: "reasoning", text, signature: item.encrypted_content ?? "" }] }];
    }
    default:
      return item.role === "user" || item.role === "assistant"
        ? [{ role: item.role, parts: partsIn(item.content) }]
        : [];
  }
}

export function* bodyFaults(body: Body): Generator<string> {
  for (const name of ["messages", "max_tokens", "previous_response_id"]) {
    if (name in body) yield `${name} is not supported`;
  }
  const returned = new Set<string | undefined>();
  for (const [at, item] of body.input.entries()) {
    // An item made after reasoning has an id that ends with that reasoning's.
    const required = /_(rs_\d+)$/.exec(item.id ?? "")?.[1];
    if (required && !returned.has(required)) yield `item ${item.id} was provided without its required reasoning item`;
    if ("role" in item) yield* contentTypeFaults(item.role, item.content);
    if (item.type !== "reasoning") continue;
    returned.add(item.id);
    if (!item.encrypted_content) yield `item ${item.id} was not found: items are not stored`;
    else if (item.encrypted_content !== encrypt(body.model, item.id)) {
      yield `the encrypted content of item ${item.id} could not be verified`;
    }
    const next = body.input[at + 1];
    if (!next || turnsOf(next)[0]?.role !== "assistant") {
      yield `item ${item.id} of type reasoning was provided without its required following item`;
    }
  }
}

function* contentTypeFaults(role: string, content: z.infer<typeof contentSchema>): Generator<string> {
  for (const { type } of typeof content === "string" ? [] : content) {
    if ((type === "output_text") !== (role === "assistant")) yield `${type} is not allowed in a message of the ${role}`;
  }
}
