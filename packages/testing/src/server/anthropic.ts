import type { Answer } from "../script/player.js";
import { bindingFaults } from "../script/reasoning.js";
import { bodyFaults, cacheBlocksOf, conversationOf, messagesBodySchema } from "./anthropic-request.js";
import { type Failure, parseArguments, pieces, serverEvent, type Wire } from "./wire.js";

const ERROR_TYPES: Readonly<Record<number, string>> = {
  400: "invalid_request_error",
  401: "authentication_error",
  402: "billing_error",
  403: "permission_error",
  404: "not_found_error",
  413: "request_too_large",
  429: "rate_limit_error",
  529: "overloaded_error",
};
const STOP_REASONS = { length: "max_tokens", pause: "pause_turn", refusal: "refusal" } as const;

/** The Messages API. */
export const anthropic: Wire = {
  name: "anthropic",
  read(json, headers) {
    const body = messagesBodySchema.parse(json);
    const conversation = conversationOf(body);
    const unversioned = headers["anthropic-version"] ? [] : ["the anthropic-version header is required"];
    return {
      conversation,
      faults: [...unversioned, ...bodyFaults(body), ...bindingFaults(conversation)],
      cacheBlocks: cacheBlocksOf(body),
      stream: body.stream ? stream : undefined,
      whole: (answer) => ({ ...headOf(answer), ...endOf(answer), content: blocksOf(answer).map(({ whole }) => whole) }),
    };
  },
  errorBody,
  overflow: (tokens, limit) => ({ status: 400, message: `prompt is too long: ${tokens} tokens > ${limit} maximum` }),
  overloadEvent: serverEvent(errorBody({ status: 529, message: "Overloaded" }), "error"),
};

function errorBody({ status, message, code }: Failure): unknown {
  const type = ERROR_TYPES[status] ?? "api_error";
  return { type: "error", error: { type, message, details: code ? { error_code: code } : undefined } };
}

function headOf({ id, model, usage }: Answer): { usage: object } & Record<string, unknown> {
  return {
    id: `msg_${id}`,
    type: "message",
    role: "assistant",
    model,
    usage: {
      input_tokens: usage.input,
      cache_creation_input_tokens: usage.cacheWrite,
      cache_read_input_tokens: usage.cacheRead,
      output_tokens: usage.output,
    },
  };
}

function endOf({ stop, calls }: Answer): object {
  const finished = calls.length > 0 ? "tool_use" : "end_turn";
  return { stop_reason: stop ? STOP_REASONS[stop] : finished, stop_sequence: null };
}

/** A content block as it is when whole, as a stream opens it, and the deltas that lead from one to the other. */
interface StreamedBlock {
  whole: object;
  empty: object;
  deltas: object[];
}

function blocksOf({ thinking, text, calls }: Answer): StreamedBlock[] {
  const blocks: StreamedBlock[] = [];
  if (thinking) {
    const { signature } = thinking;
    blocks.push({
      whole: { type: "thinking", thinking: thinking.text, signature },
      empty: { thinking: "", signature: "" },
      deltas: [
        ...pieces(thinking.text).map((piece) => ({ type: "thinking_delta", thinking: piece })),
        { type: "signature_delta", signature },
      ],
    });
  }
  if (text) {
    const deltas = pieces(text).map((piece) => ({ type: "text_delta", text: piece }));
    blocks.push({ whole: { type: "text", text }, empty: { text: "" }, deltas });
  }
  for (const { id, name, json } of calls) {
    blocks.push({
      whole: { type: "tool_use", id: `toolu_${id}`, name, input: parseArguments(json) },
      empty: { input: {} },
      deltas: pieces(json).map((partial_json) => ({ type: "input_json_delta", partial_json })),
    });
  }
  return blocks;
}

function stream(answer: Answer): string[] {
  const head = headOf(answer);
  const message = { ...head, content: [], stop_reason: null, usage: { ...head.usage, output_tokens: 1 } };
  return [
    { type: "message_start", message },
    { type: "ping" },
    ...blocksOf(answer).flatMap(({ whole, empty, deltas }, index) => [
      { type: "content_block_start", index, content_block: { ...whole, ...empty } },
      ...deltas.map((delta) => ({ type: "content_block_delta", index, delta })),
      { type: "content_block_stop", index },
    ]),
    { type: "message_delta", delta: endOf(answer), usage: { input_tokens: null, output_tokens: answer.usage.output } },
    { type: "message_stop" },
  ].map((event) => serverEvent(event, event.type));
}
