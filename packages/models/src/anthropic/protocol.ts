import type {
  ContentBlockParam,
  ImageBlockParam,
  MessageCreateParamsStreaming,
  MessageParam,
  RedactedThinkingBlockParam,
  TextBlockParam,
  ThinkingBlockParam,
  Tool,
  ToolChoice,
} from "@anthropic-ai/sdk/resources/messages";
import { type Block, type Message, type ModelRef, type ModelRequest, modelName, type Prompt } from "@covey/contracts";
import { isRecord } from "@covey/internal";
import { isBlank } from "../wire/json.js";
import { CACHE_CONTROL } from "../wire/marks.js";
import { CALL_IDS } from "../wire/names.js";
import { type Protocol, samplingFields } from "../wire/protocol.js";
import type { Quirks } from "../wire/quirks.js";
import { hasImages, unflaggedContent } from "../wire/results.js";
import { legalTools } from "../wire/tools.js";
import { AnthropicReader } from "./reader.js";
import { thinkingFields } from "./thinking.js";

/** Anthropic's Messages API. */
export function anthropicProtocol(model: ModelRef, quirks: Quirks): Protocol {
  const name = modelName(model);
  return {
    listField: "messages",
    takesMarks: true,
    callIds: /kimi/i.test(model.id) ? CALL_IDS.any : CALL_IDS.plain,
    opening: (prompt, marked) => ({ fields: promptFields(prompt, marked), items: [] }),
    items(message, marked): MessageParam[] {
      const content = message.parts.flatMap((part) => blocksOf(part, name));
      // A legal message never ends on thinking or blank text, so its last block can take the mark.
      if (marked) mark(content.at(-1));
      return [{ role: message.role, content }];
    },
    options: (request): Omit<MessageCreateParamsStreaming, "messages"> => ({
      model: model.id,
      max_tokens: request.maxOutputTokens,
      stream: true,
      ...thinkingFields(request, !quirks.has("noSummaries")),
      ...samplingFields(request),
      tool_choice: toolChoice(request),
    }),
    reader: (onDelta) => new AnthropicReader(name, onDelta),
  };
}

function toolChoice({ toolChoice: choice }: ModelRequest): ToolChoice | undefined {
  if (typeof choice === "object") return { type: "tool", name: choice.name };
  return choice && { type: choice === "required" ? "any" : choice };
}

function mark(block: object | undefined): void {
  if (block) Object.assign(block, CACHE_CONTROL);
}

function promptFields(prompt: Prompt, marked: boolean): Pick<MessageCreateParamsStreaming, "tools" | "system"> {
  const tools = legalTools(prompt.tools).map(
    ({ name, description, inputSchema }): Tool => ({ name, description, input_schema: inputSchema }),
  );
  const system: TextBlockParam[] = isBlank(prompt.system) ? [] : [{ type: "text", text: prompt.system }];
  if (marked) mark(system[0] ?? tools.at(-1));
  return { ...(tools.length > 0 && { tools }), ...(system.length > 0 && { system }) };
}

function blocksOf(part: Message["parts"][number], model: string): ContentBlockParam[] {
  switch (part.type) {
    case "reasoning":
      return part.model === model && isThinking(part.data) ? [part.data] : [];
    case "call":
      return [{ type: "tool_use", id: part.id, name: part.name, input: part.input }];
    case "result": {
      // A result that is flagged as an error may hold only text.
      const flagged = part.isError && !hasImages(part);
      const content = (flagged ? part.content : unflaggedContent(part)).map(contentBlock);
      return [{ type: "tool_result", tool_use_id: part.callId, content, ...(flagged && { is_error: true }) }];
    }
    default:
      return [contentBlock(part)];
  }
}

function contentBlock(block: Block): TextBlockParam | ImageBlockParam {
  if (block.type === "text") return { type: "text", text: block.text };
  return { type: "image", source: { type: "base64", media_type: block.mediaType, data: block.data } };
}

function isThinking(data: unknown): data is ThinkingBlockParam | RedactedThinkingBlockParam {
  return isRecord(data) && (data.type === "thinking" || data.type === "redacted_thinking");
}
