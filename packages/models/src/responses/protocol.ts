import { type Block, type ModelRef, modelName, type ReplyPart, type ResultPart } from "@covey/contracts";
import { digest, isRecord } from "@covey/internal";
import type {
  FunctionTool,
  ResponseCreateParamsStreaming,
  ResponseInputImage,
  ResponseInputItem,
  ResponseInputText,
  ResponseReasoningItem,
} from "openai/resources/responses/responses";
import { bareId, gptVersion, isOpenAi, isOpenAiReasoner, takesBreakpoints } from "../catalog/families.js";
import { effortFor } from "../catalog/levels.js";
import { dataUrl } from "../wire/images.js";
import { isBlank, toJson } from "../wire/json.js";
import { BREAKPOINT, markLast } from "../wire/marks.js";
import { CALL_IDS } from "../wire/names.js";
import { type Protocol, samplingFields } from "../wire/protocol.js";
import type { Quirks } from "../wire/quirks.js";
import { hasImages, resultText, unflaggedContent } from "../wire/results.js";
import { legalTools, OPENAI_MAX_TOOLS } from "../wire/tools.js";
import { ResponsesReader } from "./reader.js";

/** The API refuses a smaller limit. */
const MIN_OUTPUT_TOKENS = 16;

/** OpenAI's Responses API, used without state on the server. */
export function responsesProtocol(model: ModelRef, quirks: Quirks): Protocol {
  const name = modelName(model);
  const takesMarks = takesBreakpoints(model.id) && !quirks.has("noBreakpoints");
  return {
    listField: "input",
    takesMarks,
    callIds: isOpenAi(bareId(model.id)) ? CALL_IDS.plain : CALL_IDS.any,
    opening(prompt, marked) {
      const tools = legalTools(prompt.tools, OPENAI_MAX_TOOLS).map(
        ({ name, description, inputSchema }): FunctionTool => ({
          type: "function",
          name,
          description,
          parameters: inputSchema,
          strict: false,
        }),
      );
      const fields: Pick<ResponseCreateParamsStreaming, "tools"> = tools.length > 0 ? { tools } : {};
      if (isBlank(prompt.system)) return { fields, items: [] };
      if (!takesMarks) return { fields: { ...fields, instructions: prompt.system }, items: [] };
      // `instructions` cannot hold a breakpoint. The key sends all requests with this prompt to the same cache.
      const content = [{ type: "input_text" as const, text: prompt.system, ...(marked && BREAKPOINT) }];
      const system: ResponseInputItem = { type: "message", role: "developer", content };
      return { fields: { ...fields, prompt_cache_key: digest(prompt) }, items: [system] };
    },
    items: (message, marked) =>
      message.role === "user" ? userItems(message.parts, takesMarks, marked) : assistantItems(message.parts, model),
    options: ({ toolChoice: choice, ...request }): ResponseCreateParamsStreaming => ({
      model: model.id,
      max_output_tokens: Math.max(MIN_OUTPUT_TOKENS, request.maxOutputTokens),
      stream: true,
      store: false,
      ...reasoningFields(request.model, quirks),
      ...samplingFields(request),
      tool_choice: typeof choice === "object" ? { type: "function", name: choice.name } : choice,
    }),
    reader: (onDelta) => new ResponsesReader(name, onDelta),
  };
}

function reasoningFields(
  model: ModelRef,
  quirks: Quirks,
): Pick<ResponseCreateParamsStreaming, "include" | "reasoning"> {
  const id = bareId(model.id);
  if (isOpenAi(id) && !isOpenAiReasoner(id)) return {};
  const include = ["reasoning.encrypted_content" as const];
  const effort = model.level && effortFor(id, model.level);
  // Without a summary, nothing at all is shown while the model thinks.
  const summary = isOpenAi(id) && effort !== "none" && !quirks.has("noSummaries") ? "auto" : undefined;
  return effort || summary ? { include, reasoning: { effort, summary } } : { include };
}

/** Only a list of parts can take a mark, so where marks are used every result is one, marked or not. */
function userItems(parts: readonly (Block | ResultPart)[], asLists: boolean, marked: boolean): ResponseInputItem[] {
  const results = parts
    .filter((part) => part.type === "result")
    .map((result) => ({
      type: "function_call_output" as const,
      call_id: result.callId,
      output: output(result, asLists),
    }));
  const content = parts.filter((part) => part.type !== "result").map(contentPart);
  if (marked) markLast([...results.map((result) => result.output), content], "input_text", BREAKPOINT);
  return content.length > 0 ? [...results, { type: "message", role: "user", content }] : results;
}

function output(result: ResultPart, asList: boolean): string | (ResponseInputText | ResponseInputImage)[] {
  if (hasImages(result)) return unflaggedContent(result).map(contentPart);
  return asList ? [{ type: "input_text", text: resultText(result) }] : resultText(result);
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
          {
            type: "message",
            role: "assistant",
            content: part.text,
            ...(gptVersion(bareId(model.id)) >= 503 && { phase }),
          },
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
  if (!isRecord(data) || data.type !== "reasoning") return false;
  return Boolean(data.encrypted_content) || (Array.isArray(data.content) && data.content.length > 0);
}
