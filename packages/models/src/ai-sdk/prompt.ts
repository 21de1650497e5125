import { type Block, type Message, type ModelRequest, modelName, type ReplyPart, textOf } from "@covey/contracts";
import { isRecord } from "@covey/internal";
import { ANTHROPIC_IMAGES } from "../wire/images.js";
import { isBlank, toJson } from "../wire/json.js";
import { legalConversation } from "../wire/legal-conversation.js";
import { imagesOfResults } from "../wire/results.js";
import { STAND_INS } from "../wire/stand-ins.js";
import type { AiSdkLanguageModel, AiSdkProviderOptions, Carried } from "./language-model.js";

type Version = AiSdkLanguageModel["specificationVersion"];

interface SdkMessage {
  role: "system" | "user" | "assistant" | "tool";
  content: string | object[];
  providerOptions?: AiSdkProviderOptions;
}

/** Each provider reads its own entry, and passes over the others. */
const CACHE_MARK: AiSdkProviderOptions = {
  anthropic: { cacheControl: { type: "ephemeral" } },
  openrouter: { cacheControl: { type: "ephemeral" } },
};

/** The conversation in the SDK's form. The provider is unknown, so the strictest limits on images apply. */
export function sdkPrompt(request: ModelRequest, version: Version): SdkMessage[] {
  const { messages, positions } = legalConversation(request.messages, ANTHROPIC_IMAGES);
  const { system } = request.prompt;
  const opening: SdkMessage[] = isBlank(system) ? [] : [{ role: "system", content: system.toWellFormed() }];
  const turns = messages.map((message, at) =>
    message.role === "user"
      ? userMessages(message, messages[at - 1], version)
      : [assistantMessage(message.parts, modelName(request.model))],
  );
  for (const mark of request.cacheMarks ?? []) {
    const last = (mark === "prompt" ? opening : turns[positions[mark] ?? -1])?.at(-1);
    if (last) last.providerOptions = CACHE_MARK;
  }
  return [...opening, ...turns.flat()];
}

/** Images in results go in a message of the user's, since many providers would send them as JSON text. */
function userMessages(
  message: Message & { role: "user" },
  before: Message | undefined,
  version: Version,
): SdkMessage[] {
  const calls = before?.role === "assistant" ? before.parts.filter((part) => part.type === "call") : [];
  const results = message.parts.filter((part) => part.type === "result");
  const answers = results.map(({ callId, content, isError }, at) => ({
    type: "tool-result",
    toolCallId: callId,
    toolName: calls[at]?.name,
    output: { type: isError ? "error-text" : "text", value: textOf(content).toWellFormed() || STAND_INS.imageFollows },
  }));
  const blocks = [...imagesOfResults(results), ...message.parts.filter((part) => part.type !== "result")];
  const both: SdkMessage[] = [
    { role: "tool", content: answers },
    { role: "user", content: blocks.map((block) => userPart(block, version)) },
  ];
  return both.filter(({ content }) => content.length > 0);
}

function userPart(block: Block, version: Version): object {
  if (block.type === "text") return { type: "text", text: block.text.toWellFormed() };
  const { mediaType, data } = block;
  return { type: "file", mediaType, data: version === "v4" ? { type: "data", data } : data };
}

function assistantMessage(parts: readonly ReplyPart[], model: string): SdkMessage {
  const content = parts.flatMap((part, at): object[] => {
    if (part.type === "reasoning") {
      const own = carried(part, "ai-sdk-reasoning", model);
      return own ? [{ type: "reasoning", text: part.text.toWellFormed(), providerOptions: own.providerOptions }] : [];
    }
    const providerOptions = carried(parts[at - 1], "ai-sdk-note", model)?.providerOptions;
    if (part.type === "text") return [{ type: "text", text: part.text.toWellFormed(), providerOptions }];
    const input: unknown = JSON.parse(toJson(part.input));
    return [{ type: "tool-call", toolCallId: part.id, toolName: part.name, input, providerOptions }];
  });
  return { role: "assistant", content };
}

function carried(part: ReplyPart | undefined, type: Carried["type"], model: string): Partial<Carried> | undefined {
  const own = part?.type === "reasoning" && part.model === model && part.data;
  return isRecord(own) && own.type === type ? own : undefined;
}
