import type { Answer } from "../script/player.js";
import { cachedEverywhere, errorBody, overflow, promptTokens } from "./openai.js";
import { bodyFaults, conversationOf, encrypt, responsesBodySchema } from "./responses-request.js";
import { pieces, serverEvent, type Wire } from "./wire.js";

const FAILED = {
  type: "response.failed",
  sequence_number: 0,
  response: { status: "failed", output: [], error: { code: "server_error", message: "The server is overloaded" } },
};

/** OpenAI's Responses API, without stored state. */
export const responses: Wire = {
  name: "responses",
  read(json) {
    const body = responsesBodySchema.parse(json);
    const encrypted = body.include.includes("reasoning.encrypted_content");
    return {
      conversation: conversationOf(body),
      faults: [...bodyFaults(body)],
      cacheBlocks: cachedEverywhere([...body.tools, body.instructions ?? "", ...body.input]),
      stream: body.stream ? (answer) => stream(answer, itemsOf(answer, encrypted)) : undefined,
      whole: (answer) => responseOf(answer, itemsOf(answer, encrypted)),
    };
  },
  errorBody,
  overflow,
  overloadEvent: serverEvent(FAILED, FAILED.type),
};

/** An output item as it is when whole, as a stream opens it, and the events that lead from one to the other. */
interface StreamedItem {
  whole: { id: string } & Record<string, unknown>;
  empty: object;
  events: ({ type: string } & Record<string, unknown>)[];
}

function itemsOf({ id: serial, model, thinking, text, calls }: Answer, encrypted: boolean): StreamedItem[] {
  const items: StreamedItem[] = [];
  const suffix = thinking ? `_rs_${serial}` : "";
  if (thinking) {
    const id = `rs_${serial}`;
    const summary = thinking.text ? [{ type: "summary_text", text: thinking.text }] : [];
    items.push({
      whole: { type: "reasoning", id, summary, encrypted_content: encrypted ? encrypt(model, id) : null },
      empty: { summary: [] },
      events: deltas("reasoning_summary_text", thinking.text, { summary_index: 0 }),
    });
  }
  if (text) {
    const part = { type: "output_text", text, annotations: [] };
    items.push({
      whole: { type: "message", id: `msg_${serial}${suffix}`, role: "assistant", status: "completed", content: [part] },
      empty: { status: "in_progress", content: [] },
      events: [
        { type: "response.content_part.added", content_index: 0, part: { ...part, text: "" } },
        ...deltas("output_text", text, { content_index: 0 }),
        { type: "response.content_part.done", content_index: 0, part },
      ],
    });
  }
  for (const { id, name, json } of calls) {
    items.push({
      whole: {
        type: "function_call",
        id: `fc_${id}${suffix}`,
        call_id: `call_${id}`,
        name,
        arguments: json,
        status: "completed",
      },
      empty: { status: "in_progress", arguments: "" },
      events: deltas("function_call_arguments", json, {}),
    });
  }
  return items;
}

function deltas(kind: string, text: string, place: object): StreamedItem["events"] {
  return pieces(text).map((delta) => ({ type: `response.${kind}.delta`, delta, ...place }));
}

function responseOf(
  { id, model, stop, usage }: Answer,
  items: readonly StreamedItem[],
): { status: string } & Record<string, unknown> {
  const reason = stop && { length: "max_output_tokens", refusal: "content_filter", pause: undefined }[stop];
  return {
    id: `resp_${id}`,
    object: "response",
    created_at: 1,
    model,
    status: reason ? "incomplete" : "completed",
    error: null,
    incomplete_details: reason ? { reason } : null,
    output: items.map((item) => item.whole),
    usage: {
      input_tokens: promptTokens(usage),
      input_tokens_details: { cached_tokens: usage.cacheRead },
      output_tokens: usage.output,
      output_tokens_details: { reasoning_tokens: 0 },
      total_tokens: promptTokens(usage) + usage.output,
    },
  };
}

function stream(answer: Answer, items: readonly StreamedItem[]): string[] {
  const response = responseOf(answer, items);
  const opening = { ...response, status: "in_progress", incomplete_details: null, output: [], usage: null };
  return [
    { type: "response.created", response: opening },
    ...items.flatMap(({ whole, empty, events }, output_index) => [
      { type: "response.output_item.added", output_index, item: { ...whole, ...empty } },
      ...events.map((event) => ({ ...event, output_index, item_id: whole.id })),
      { type: "response.output_item.done", output_index, item: whole },
    ]),
    { type: `response.${response.status}`, response },
  ].map((event, sequence_number) => serverEvent({ ...event, sequence_number }, event.type));
}
