import { z } from "zod";
import { type Conversation, mergeTurns, type Part, type Turn } from "../script/conversation.js";
import { digest } from "../script/reasoning.js";

const STAND_IN = "skip_thought_signature_validator";

const record = z.record(z.string(), z.unknown());
const inlineData = z.strictObject({ mimeType: z.enum(["image/png", "image/jpeg", "image/webp"]), data: z.string() });
const partSchema = z.strictObject({
  text: z.string().optional(),
  thought: z.boolean().optional(),
  thoughtSignature: z.string().optional(),
  inlineData: inlineData.optional(),
  functionCall: z.strictObject({ id: z.string().optional(), name: z.string(), args: record.default({}) }).optional(),
  functionResponse: z
    .strictObject({
      id: z.string().optional(),
      name: z.string().min(1),
      response: record,
      parts: z.array(z.strictObject({ inlineData })).optional(),
    })
    .optional(),
});
const contentSchema = z.strictObject({ role: z.enum(["user", "model"]), parts: z.array(partSchema).min(1) });
type Content = z.infer<typeof contentSchema>;

const declaration = z.strictObject({ name: z.string(), description: z.string(), parametersJsonSchema: record });

/** Strict, since Gemini refuses a field that it does not know. */
export const geminiBodySchema = z.strictObject({
  contents: z.array(contentSchema),
  systemInstruction: z.object({ parts: z.array(z.object({ text: z.string().min(1) })) }).optional(),
  tools: z.array(z.strictObject({ functionDeclarations: z.array(declaration).min(1) })).default([]),
  toolConfig: record.optional(),
  generationConfig: z
    .looseObject({
      maxOutputTokens: z.int().positive().max(65_536).optional(),
      thinkingConfig: z
        .strictObject({
          includeThoughts: z.boolean().optional(),
          thinkingBudget: z.int().min(-1).max(32_768).optional(),
          thinkingLevel: z.enum(["MINIMAL", "LOW", "MEDIUM", "HIGH"]).optional(),
        })
        .optional(),
    })
    .default({}),
});
type Body = z.infer<typeof geminiBodySchema>;

/** A signature is valid for its own model and call, whatever came before. */
export function signCall(model: string, id: string | undefined): string {
  return digest(model, id);
}

export function conversationOf(body: Body, model: string): Conversation {
  return {
    model,
    system: (body.systemInstruction?.parts ?? []).map((part) => part.text).join("\n"),
    tools: body.tools
      .flatMap((tool) => tool.functionDeclarations)
      .map(({ parametersJsonSchema, ...tool }) => ({ ...tool, inputSchema: parametersJsonSchema })),
    turns: mergeTurns(body.contents.map(turnOf)),
    maxOutputTokens: body.generationConfig.maxOutputTokens,
  };
}

function turnOf({ role, parts }: Content, at: number): Turn {
  const read = parts.flatMap(({ functionCall: call, functionResponse: result, ...part }, index): Part[] => {
    // Without ids, calls and results are paired by their order.
    const nth = parts.slice(0, index).filter((earlier) => earlier.functionCall || earlier.functionResponse).length;
    if (call) return [{ type: "call", id: call.id ?? `${at}.${nth}`, name: call.name, input: call.args }];
    if (result) {
      const { id = `${at - 1}.${nth}`, response, parts: images = [] } = result;
      const text = String(response.error ?? response.output);
      return [{ type: "result", id, text, isError: "error" in response, images: images.length }];
    }
    if (part.inlineData) return [{ type: "image" }];
    return part.thought || (part.thoughtSignature && !part.text) ? [] : [{ type: "text", text: part.text ?? "" }];
  });
  return { role: role === "model" ? "assistant" : "user", parts: read };
}

export function* bodyFaults(body: Body, model: string): Generator<string> {
  const old = /^gemini-[12]\b/.test(model);
  const { thinkingBudget, thinkingLevel } = body.generationConfig.thinkingConfig ?? {};
  if (thinkingLevel && (old || thinkingBudget !== undefined)) yield "Thinking level is not supported here";
  if (thinkingBudget === 0 && model.includes("-pro")) yield "This model only works in thinking mode";
  if (body.toolConfig && body.tools.length === 0) yield "Function calling config is set without function_declarations";
  if (/"\$(?:ref|schema)":"/.test(JSON.stringify(body.tools))) yield "a schema holds a reference";
  const turnStart = body.contents.findLastIndex(({ role, parts }) => role === "user" && parts.some(({ text }) => text));
  for (const [at, content] of body.contents.entries()) {
    yield* resultFaults(content, body.contents[at - 1], old);
    const calls = content.parts.filter((part) => part.functionCall);
    if (!old && at > turnStart && calls[0] && !calls[0].thoughtSignature) {
      yield "Function call is missing a thought_signature in functionCall parts";
    }
    for (const { thoughtSignature: given = STAND_IN, functionCall: call } of calls) {
      if (given !== STAND_IN && given !== signCall(model, call?.id)) yield "Corrupted thought signature";
    }
  }
}

function* resultFaults({ parts }: Content, before: Content | undefined, old: boolean): Generator<string> {
  if (!parts.some((part) => part.functionResponse)) return;
  const called = (before?.parts ?? []).flatMap((part) => part.functionCall?.name ?? []);
  if (parts.map((part) => part.functionResponse?.name).join() !== called.join()) {
    yield "a function response turn must have one part for each call, under its name";
  }
  if (old && parts.some((part) => part.functionResponse?.parts)) {
    yield "Multimodal function responses are not supported for this model";
  }
}
