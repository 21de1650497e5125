import { type Block, type ModelRef, modelName, type ReplyPart, type ResultPart, textOf } from "@covey/contracts";
import type {
  ChatCompletionAssistantMessageParam,
  ChatCompletionContentPart,
  ChatCompletionContentPartText,
  ChatCompletionCreateParamsStreaming,
  ChatCompletionFunctionTool,
  ChatCompletionMessageFunctionToolCall,
  ChatCompletionMessageParam,
} from "openai/resources/chat/completions";
import { dataUrl } from "../wire/images.js";
import { isBlank, toJson } from "../wire/json.js";
import type { Protocol } from "../wire/protocol.js";
import { imagesOfResults, resultText } from "../wire/results.js";
import { legalTools, OPENAI_MAX_TOOLS } from "../wire/tools.js";
import type { Dialect } from "./dialects.js";
import { ChatReader } from "./reader.js";
import { ownReasoning } from "./reasoning.js";

/** Chat completions, as OpenAI and the servers that copy it speak them. */
export function chatProtocol(model: ModelRef, dialect: Dialect): Protocol {
  const name = modelName(model);
  return {
    listField: "messages",
    takesMarks: dialect.takesMarks ?? false,
    opening(prompt, marked) {
      const tools = legalTools(prompt.tools, OPENAI_MAX_TOOLS).map(
        ({ name, description, inputSchema }): ChatCompletionFunctionTool => ({
          type: "function",
          function: { name, description, parameters: inputSchema },
        }),
      );
      const items: ChatCompletionMessageParam[] = isBlank(prompt.system)
        ? []
        : [{ role: "system", content: textContent(prompt.system, dialect) }];
      return { fields: tools.length > 0 ? { tools } : {}, items: marked ? withMark(items) : items };
    },
    items(message, marked) {
      const items =
        message.role === "user" ? userItems(message.parts, dialect) : [assistantItem(message.parts, name, dialect)];
      return marked ? withMark(items) : items;
    },
    options: ({ model: { level }, maxOutputTokens }): Omit<ChatCompletionCreateParamsStreaming, "messages"> => ({
      model: model.id,
      [dialect.limitField]: maxOutputTokens,
      stream: true,
      stream_options: { include_usage: true },
      ...(level && dialect.reasoning(level)),
    }),
    reader: (onDelta) => new ChatReader(name, onDelta),
  };
}

/** A plain string suits the most servers, but only a list of parts can take a mark. */
function textContent(text: string, dialect: Dialect): string | ChatCompletionContentPartText[] {
  return dialect.takesMarks ? [{ type: "text", text }] : text;
}

function withMark(items: ChatCompletionMessageParam[]): ChatCompletionMessageParam[] {
  const parts = items.flatMap((item): { type: string }[] => (Array.isArray(item.content) ? item.content : []));
  const last = parts.findLast((part) => part.type === "text");
  if (last) Object.assign(last, { cache_control: { type: "ephemeral" } });
  return items;
}

function userItems(parts: readonly (Block | ResultPart)[], dialect: Dialect): ChatCompletionMessageParam[] {
  const results = parts.filter((part) => part.type === "result");
  const items = results.map(
    (result): ChatCompletionMessageParam => ({
      role: "tool",
      tool_call_id: result.callId,
      content: textContent(resultText(result), dialect),
    }),
  );
  const blocks = [...imagesOfResults(results), ...parts.filter((part) => part.type !== "result")];
  if (blocks.some((block) => block.type === "image")) items.push({ role: "user", content: blocks.map(contentPart) });
  else if (blocks.length > 0) items.push({ role: "user", content: textContent(textOf(blocks), dialect) });
  return items;
}

function contentPart(block: Block): ChatCompletionContentPart {
  if (block.type === "text") return { type: "text", text: block.text };
  return { type: "image_url", image_url: { url: dataUrl(block) } };
}

function assistantItem(
  parts: readonly ReplyPart[],
  model: string,
  dialect: Dialect,
): ChatCompletionAssistantMessageParam {
  const text = textOf(parts);
  const reasoning = ownReasoning(parts, model);
  const calls = parts
    .filter((part) => part.type === "call")
    .map(
      ({ id, name, input }, at): ChatCompletionMessageFunctionToolCall => ({
        id,
        type: "function",
        function: { name, arguments: toJson(input) },
        ...(reasoning?.callExtras?.[at] != null && { extra_content: reasoning.callExtras[at] }),
      }),
    );
  const item = { role: "assistant" as const, content: text ? textContent(text, dialect) : null };
  const details = reasoning?.details && { reasoning_details: reasoning.details };
  const thought = reasoning?.field && { [reasoning.field]: reasoning.text };
  if (calls.length === 0) return { ...item, ...(details ?? (dialect.needsReasoning && thought)) };
  return {
    ...item,
    ...(dialect.needsReasoning && { reasoning_content: "" }),
    ...(details ?? thought),
    tool_calls: calls,
  };
}
