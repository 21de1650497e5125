import type { Answer } from "../script/player.js";
import { bodyFaults, chatBodySchema, conversationOf, REASONED_CALL } from "./chat-request.js";
import { cachedEverywhere, errorBody, overflow, promptTokens } from "./openai.js";
import { pieces, serverEvent, type Wire } from "./wire.js";

/** Chat completions, as OpenAI and compatible servers speak it. */
export const chat: Wire = {
  name: "chat",
  read(json) {
    const body = chatBodySchema.parse(json);
    return {
      conversation: conversationOf(body),
      faults: [...bodyFaults(body)],
      cacheBlocks: cachedEverywhere([...(body.tools ?? []), ...body.messages]),
      stream: body.stream ? (answer) => stream(answer, body.stream_options?.include_usage === true) : undefined,
      whole,
    };
  },
  errorBody,
  overflow,
  overloadEvent: serverEvent(errorBody({ status: 503, message: "The server is overloaded", code: "server_error" })),
};

function callsOf({
  calls,
  thinking,
}: Answer): { id: string; type: string; function: { name: string; arguments: string } }[] {
  const prefix = thinking ? REASONED_CALL : "call_";
  return calls.map(({ id, name, json }) => ({
    id: prefix + id,
    type: "function",
    function: { name, arguments: json },
  }));
}

function finishReasonOf({ stop, calls }: Answer): string {
  if (stop === "length") return "length";
  if (stop === "refusal") return "content_filter";
  return calls.length > 0 ? "tool_calls" : "stop";
}

function usageOf({ usage }: Answer): object {
  return {
    prompt_tokens: promptTokens(usage),
    completion_tokens: usage.output,
    total_tokens: promptTokens(usage) + usage.output,
    prompt_tokens_details: { cached_tokens: usage.cacheRead },
  };
}

function headOf({ id, model }: Answer, object: string): object {
  return { id: `chatcmpl-${id}`, object, created: 1, model };
}

function whole(answer: Answer): object {
  const message = {
    role: "assistant",
    content: answer.text || null,
    reasoning_content: answer.thinking?.text,
    tool_calls: answer.calls.length > 0 ? callsOf(answer) : undefined,
  };
  const choices = [{ index: 0, message, finish_reason: finishReasonOf(answer) }];
  return { ...headOf(answer, "chat.completion"), choices, usage: usageOf(answer) };
}

function stream(answer: Answer, withUsage: boolean): string[] {
  const head = headOf(answer, "chat.completion.chunk");
  const chunk = (delta: object, finish_reason: string | null = null): string =>
    serverEvent({ ...head, choices: [{ index: 0, delta, finish_reason }] });
  return [
    ": keep-alive\n\n",
    chunk({ role: "assistant", content: "" }),
    ...pieces(answer.thinking?.text ?? "").map((reasoning_content) => chunk({ reasoning_content })),
    ...pieces(answer.text).map((content) => chunk({ content })),
    ...callsOf(answer).flatMap((call, index) => [
      chunk({ tool_calls: [{ index, ...call, function: { ...call.function, arguments: "" } }] }),
      ...pieces(call.function.arguments).map((piece) =>
        chunk({ tool_calls: [{ index, function: { arguments: piece } }] }),
      ),
    ]),
    chunk({}, finishReasonOf(answer)),
    ...(withUsage ? [serverEvent({ ...head, choices: [], usage: usageOf(answer) })] : []),
    "data: [DONE]\n\n",
  ];
}
