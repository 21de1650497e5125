import { type Block, type ModelRef, modelName, type ReplyPart, type ResultPart } from "@covey/contracts";
import type {
  FunctionTool,
  ResponseCreateParamsStreaming,
  ResponseInputImage,
  ResponseInputItem,
  ResponseInputText,
  ResponseReasoningItem,
} from "openai/resources/responses/responses";
import { effortFor, gptVersion, isOpenAi, isOpenAiReasoner } from "../catalog/families.js";
import { dataUrl } from "../wire/images.js";
import { isBlank, isObject, toJson } from "../wire/json.js";
import type { Protocol } from "../wire/protocol.js";
import { hasImages, resultText, unflaggedContent } from "../wire/results.js";
import { legalTools, OPENAI_MAX_TOOLS } from "../wire/tools.js";
import { ResponsesReader } from "./reader.js";

/** The API refuses a smaller limit. */
const MIN_OUTPUT_TOKENS = 16;

/** OpenAI's Responses API, used without state on the server. */
export function responsesProtocol(model: ModelRef): Protocol {
  const name = modelName(model);
  return {
    listField: "input",
    takesMarks: false,
    opening(prompt) {
      const tools = legalTools(prompt.tools, OPENAI_MAX_TOOLS).map(
        ({ name, description, inputSchema }): FunctionTool => ({
          type: "function",
          name,
          description,
          parameters: inputSchema,
          strict: false,
        }),
      );
      const fields: Pick<ResponseCreateParamsStreaming, "tools" | "instructions"> = {
        ...(tools.length > 0 && { tools }),
        ...(!isBlank(prompt.system) && { instructions: prompt.system }),
      };
      return { fields, items: [] };
    },
    items: (message) => (message.role === "user" ? userItems(message.parts) : assistantItems(message.parts, model)),
    options: (request): ResponseCreateParamsStreaming => ({
      model: model.id,
      max_output_tokens: Math.max(MIN_OUTPUT_TOKENS, request.maxOutputTokens),
      stream: true,
      store: false,
      ...reasoningFields(request.model),
    }),
    reader: (onDelta) => new ResponsesReader(name, onDelta),
  };
}

function reasoningFields({ id, level }: ModelRef): Pick<ResponseCreateParamsStreaming, "include" | "reasoning"> {
  if (isOpenAi(id) && !isOpenAiReasoner(id)) return {};
  const include = ["reasoning.encrypted_content" as const];
  return level ? { include, reasoning: { effort: effortFor(id, level) } } : { include };
}

function userItems(parts: readonly (Block | ResultPart)[]): ResponseInputItem[] {
  const items = parts.filter((part) => part.type === "result").map(resultItem);
  const content = parts.filter((part) => part.type !== "result").map(contentPart);
  return content.length > 0 ? [...items, { type: "message", role: "user", content }] : items;
}

function resultItem(result: ResultPart): ResponseInputItem {
  const output = hasImages(result) ? unflaggedContent(result).map(contentPart) : resultText(result);
  return { type: "function_call_output", call_id: result.callId, output };
}

function contentPart(block: Block): ResponseInputText | ResponseInputImage {
  if (block.type === "text") return { type: "input_text", text: block.text };
  return { type: "input_image", image_url: dataUrl(block), detail: "auto" };
}

function assistantItems(parts: readonly ReplyPart[], model: ModelRef): ResponseInputItem[] {
  // Newer models stop early if their remarks between calls come back looking like final answers.
  const phase = parts.some((part) => part.type === "call") ? "commentary" : "final_answer";
  return parts.flatMap((part): ResponseInputItem[] => {
    switch (part.type) {
      case "text":
        return [
          { type: "message", role: "assistant", content: part.text, ...(gptVersion(model.id) >= 503 && { phase }) },
        ];
      case "call":
        return [{ type: "function_call", call_id: part.id, name: part.name, arguments: toJson(part.input) }];
      default:
        return part.model === modelName(model) && isSelfContained(part.data) ? [part.data] : [];
    }
  });
}

/** An item that has only an id would be looked up on the server, which has stored nothing. */
function isSelfContained(data: unknown): data is ResponseReasoningItem {
  if (!isObject(data) || data.type !== "reasoning") return false;
  return Boolean(data.encrypted_content) || (Array.isArray(data.content) && data.content.length > 0);
}
