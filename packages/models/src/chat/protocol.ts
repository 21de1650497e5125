import {
  type Block,
  type ModelRef,
  type ModelRequest,
  modelName,
  type ReplyPart,
  type ResultPart,
  textOf,
} from "@covey/contracts";
import type {
  ChatCompletionContentPart,
  ChatCompletionContentPartText,
  ChatCompletionCreateParamsStreaming,
  ChatCompletionFunctionTool,
  ChatCompletionMessageFunctionToolCall,
  ChatCompletionMessageParam,
} from "openai/resources/chat/completions";
import { bareId, isOpenAi } from "../catalog/families.js";
import { UNSIGNED } from "../gemini/parts.js";
import { dataUrl } from "../wire/images.js";
import { isBlank, toJson } from "../wire/json.js";
import { markLast } from "../wire/marks.js";
import { CALL_IDS } from "../wire/names.js";
import { type Protocol, samplingFields } from "../wire/protocol.js";
import type { Quirks } from "../wire/quirks.js";
import { imagesOfResults, resultText } from "../wire/results.js";
import { STAND_INS } from "../wire/stand-ins.js";
import { legalTools, OPENAI_MAX_TOOLS, plainTools } from "../wire/tools.js";
import type { Dialect } from "./dialects.js";
import { ChatReader } from "./reader.js";
import { ownReasoning } from "./reasoning.js";

const FILLER: ChatCompletionMessageParam = { role: "assistant", content: STAND_INS.acknowledgement };

/** Chat completions, as OpenAI and the servers that copy it speak them. */
export function chatProtocol(model: ModelRef, dialect: Dialect, quirks: Quirks): Protocol {
  const name = modelName(model);
  const reasoningOwner = quirks.has("noReasoningBack") ? undefined : name;
  const filler = quirks.has("alternatingRoles") ? FILLER : undefined;
  return {
    listField: "messages",
    takesMarks: dialect.mark !== undefined,
    callIds: isOpenAi(bareId(model.id)) || /claude/i.test(model.id) ? CALL_IDS.common : CALL_IDS.any,
    filler,
    opening(prompt, marked) {
      const tools = (quirks.has("plainSchemas") ? plainTools : legalTools)(prompt.tools, OPENAI_MAX_TOOLS).map(
        ({ name, description, inputSchema }): ChatCompletionFunctionTool => ({
          type: "function",
          function: { name, description, parameters: inputSchema },
        }),
      );
      const items: ChatCompletionMessageParam[] = isBlank(prompt.system)
        ? []
        : [{ role: "system", content: textContent(prompt.system, dialect) }];
      return { fields: tools.length > 0 ? { tools } : {}, items: marked ? withMark(items, dialect) : items };
    },
    items(message, marked) {
      const items =
        message.role === "user"
          ? userItems(message.parts, dialect, filler)
          : [assistantItem(message.parts, reasoningOwner, dialect)];
      return marked ? withMark(items, dialect) : items;
    },
    options: (request): Omit<ChatCompletionCreateParamsStreaming, "messages"> => ({
      model: model.id,
      [dialect.limitField]: request.maxOutputTokens,
      stream: true,
      ...(!quirks.has("noStreamOptions") && { stream_options: { include_usage: true } }),
      ...(request.model.level && dialect.reasoning(request.model.level)),
      ...samplingFields(request),
      tool_choice: choiceOf(request),
    }),
    reader: (onDelta) => new ChatReader(name, onDelta),
  };
}

function choiceOf({ toolChoice: choice }: ModelRequest): ChatCompletionCreateParamsStreaming["tool_choice"] {
  return typeof choice === "object" ? { type: "function", function: { name: choice.name } } : choice;
}

/** A plain string suits the most servers, but only a list of parts can take a mark. */
function textContent(text: string, dialect: Dialect): string | ChatCompletionContentPartText[] {
  return dialect.mark ? [{ type: "text", text }] : text;
}

function withMark(items: ChatCompletionMessageParam[], { mark = {} }: Dialect): ChatCompletionMessageParam[] {
  const contents = items.map((item) => item.content);
  markLast(contents, "text", mark);
  return items;
}

function userItems(
  parts: readonly (Block | ResultPart)[],
  dialect: Dialect,
  filler: ChatCompletionMessageParam | undefined,
): ChatCompletionMessageParam[] {
  const results = parts.filter((part) => part.type === "result");
  const items = results.map(
    (result): ChatCompletionMessageParam => ({
      role: "tool",
      tool_call_id: result.callId,
      content: textContent(resultText(result), dialect),
    }),
  );
  const blocks = [...imagesOfResults(results), ...parts.filter((part) => part.type !== "result")];
  if (filler && results.length > 0 && blocks.length > 0) items.push(filler);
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
  model: string | undefined,
  dialect: Dialect,
): ChatCompletionMessageParam {
  const text = textOf(parts);
  const { field, text: thought, details, callExtras } = ownReasoning(parts, model) ?? {};
  const extras = callExtras ?? (dialect.signsCalls ? [{ google: { thought_signature: UNSIGNED } }] : []);
  const calls = parts
    .filter((part) => part.type === "call")
    .map(
      ({ id, name, input }, at): ChatCompletionMessageFunctionToolCall => ({
        id,
        type: "function",
        function: { name, arguments: toJson(input) },
        ...(extras[at] != null && { extra_content: extras[at] }),
      }),
    );
  // Most servers want reasoning back only with the calls that it led to, and `reasoning` only repeats the details.
  const wanted = (calls.length > 0 || dialect.noReasoning !== undefined) && !(details && field === "reasoning");
  const thinking = { type: "thinking", thinking: [{ type: "text", text: thought }] };
  return {
    role: "assistant",
    content: text ? textContent(text, dialect) : null,
    ...(dialect.noReasoning !== undefined && { reasoning_content: dialect.noReasoning }),
    ...(field && wanted && { [field]: thought }),
    ...(field === "content" && { [field as string]: text ? [thinking, { type: "text", text }] : [thinking] }),
    ...(details && { reasoning_details: details }),
    ...(calls.length > 0 && { tool_calls: calls }),
  };
}
