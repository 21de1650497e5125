import {
  type Block,
  type Message,
  type ModelRef,
  type ModelRequest,
  modelName,
  type ReplyPart,
  type ResultPart,
  textOf,
} from "@covey/contracts";
import { geminiVersion } from "../catalog/families.js";
import { type ImageLimits, OPENAI_IMAGES } from "../wire/images.js";
import { isBlank } from "../wire/json.js";
import { CALL_IDS } from "../wire/names.js";
import type { Protocol } from "../wire/protocol.js";
import type { Quirks } from "../wire/quirks.js";
import { imagesOfResults } from "../wire/results.js";
import { STAND_INS } from "../wire/stand-ins.js";
import { plainTools } from "../wire/tools.js";
import { type GeminiPart, signatureIn, UNSIGNED } from "./parts.js";
import { GeminiReader } from "./reader.js";
import { thinkingConfig } from "./thinking.js";

const MAX_TOOLS = 512;
const MODES = { auto: "AUTO", required: "ANY", none: "NONE" };

/** A request with images in it may have 20 MB in all. */
export const GEMINI_IMAGES: ImageLimits = { ...OPENAI_IMAGES, maxBytes: 18_000_000, maxTotalBytes: 18_000_000 };

interface Content {
  role: "user" | "model";
  parts: GeminiPart[];
}

interface Recipient {
  /** `provider/model`. */
  name: string;
  /** From Gemini 3, calls must be signed, and a result may hold images. */
  current: boolean;
  takesIds: boolean;
}

/** Gemini's `streamGenerateContent`, on Google's own API and on Vertex AI. */
export function geminiProtocol(model: ModelRef, quirks: Quirks): Protocol {
  const to = { name: modelName(model), current: geminiVersion(model.id) >= 300, takesIds: !quirks.has("noCallIds") };
  return {
    listField: "contents",
    takesMarks: false,
    callIds: CALL_IDS.any,
    opening({ system, tools }) {
      const functionDeclarations = plainTools(tools, MAX_TOOLS).map(({ name, description, inputSchema }) => ({
        name,
        description,
        parametersJsonSchema: inputSchema,
      }));
      const fields = {
        ...(!isBlank(system) && { systemInstruction: { parts: [{ text: system }] } }),
        ...(tools.length > 0 && { tools: [{ functionDeclarations }] }),
      };
      return { fields, items: [] };
    },
    items: (message, _marked, before): Content[] =>
      message.role === "user"
        ? userContents(message.parts, before, to)
        : [{ role: "model", parts: modelParts(message.parts, to) }],
    options: (request) => ({
      generationConfig: {
        maxOutputTokens: request.maxOutputTokens,
        temperature: request.temperature,
        topP: request.topP,
        thinkingConfig: thinkingConfig(request, !quirks.has("noSummaries")),
      },
      toolConfig: toolConfig(request),
    }),
    reader: (onDelta) => new GeminiReader(to.name, onDelta),
  };
}

function toolConfig({ toolChoice: choice }: ModelRequest): object | undefined {
  if (!choice) return undefined;
  const functionCallingConfig =
    typeof choice === "string" ? { mode: MODES[choice] } : { mode: "ANY", allowedFunctionNames: [choice.name] };
  return { functionCallingConfig };
}

/** The results have a message to themselves, which must have exactly as many parts as there were calls. */
function userContents(parts: readonly (Block | ResultPart)[], before: Message | undefined, to: Recipient): Content[] {
  const calls = before?.role === "assistant" ? before.parts.filter((part) => part.type === "call") : [];
  const results = parts.filter((part) => part.type === "result");
  const blocks = [...(to.current ? [] : imagesOfResults(results)), ...parts.filter((part) => part.type !== "result")];
  return [results.map((result, at) => resultPart(result, calls[at]?.name ?? "", to)), blocks.map(blockPart)]
    .filter((some) => some.length > 0)
    .map((some) => ({ role: "user", parts: some }));
}

function resultPart({ callId, content, isError }: ResultPart, name: string, to: Recipient): GeminiPart {
  const blocks = to.current ? content.map(readable) : content;
  const images = to.current ? blocks.filter((block) => block.type === "image").map(blockPart) : [];
  const text = textOf(blocks) || (to.current ? STAND_INS.imageAttached : STAND_INS.imageFollows);
  return {
    functionResponse: {
      ...(to.takesIds && { id: callId }),
      name,
      response: isError ? { error: text } : { output: text },
      ...(images.length > 0 && { parts: images }),
    },
  };
}

function readable(block: Block): Block {
  return block.type === "image" && block.mediaType === "image/gif"
    ? { type: "text", text: STAND_INS.imageIsGif }
    : block;
}

function blockPart(given: Block): GeminiPart {
  const block = readable(given);
  return block.type === "text" ? { text: block.text } : { inlineData: { mimeType: block.mediaType, data: block.data } };
}

function modelParts(parts: readonly ReplyPart[], to: Recipient): GeminiPart[] {
  const firstCall = parts.find((part) => part.type === "call");
  return parts.flatMap((part, at): GeminiPart[] => {
    if (part.type === "reasoning") {
      const { on, signature: thoughtSignature } = signatureIn(part, to.name) ?? {};
      if (on === "reasoning") return [{ text: part.text, thought: true, thoughtSignature }];
      // The text that it signed was blank.
      return on === "text" && parts[at + 1]?.type !== "text" ? [{ text: "", thoughtSignature }] : [];
    }
    const held = signatureIn(parts[at - 1], to.name);
    const thoughtSignature = held?.on === part.type ? held.signature : undefined;
    if (part.type === "text") return [{ text: part.text, thoughtSignature }];
    const functionCall = { ...(to.takesIds && { id: part.id }), name: part.name, args: part.input };
    // Of calls that are made together, only the first is signed.
    const standIn = to.current && part === firstCall ? UNSIGNED : undefined;
    return [{ functionCall, thoughtSignature: thoughtSignature ?? standIn }];
  });
}
