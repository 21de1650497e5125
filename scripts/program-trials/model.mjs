// A scripted model for other programs. Unlike the one in @covey/testing, it takes whatever they send.
import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";

export const KEY = "the-real-key-of-the-trial";

const event = (data) => `${data.type ? `event: ${data.type}\n` : ""}data: ${JSON.stringify(data)}\n\n`;
let serial = 0;

/** Each gives the events of a reply that holds text or one call. */
const WRITERS = {
  messages: ({ text, call }, input, id) => [
    { type: "message_start", message: { id, role: "assistant", content: [], usage: { input_tokens: input } } },
    {
      type: "content_block_start",
      index: 0,
      content_block: call ? { type: "tool_use", id, name: call.name, input: {} } : { type: "text", text: "" },
    },
    {
      type: "content_block_delta",
      index: 0,
      delta: call
        ? { type: "input_json_delta", partial_json: JSON.stringify(call.input) }
        : { type: "text_delta", text },
    },
    { type: "content_block_stop", index: 0 },
    { type: "message_delta", delta: { stop_reason: call ? "tool_use" : "end_turn" }, usage: { output_tokens: 50 } },
    { type: "message_stop" },
  ],
  responses({ text, call }, input, id) {
    const item = call
      ? { type: "function_call", id, call_id: id, name: call.name, arguments: JSON.stringify(call.input) }
      : { type: "message", id, role: "assistant", content: [{ type: "output_text", text, annotations: [] }] };
    const usage = { input_tokens: input, output_tokens: 50, total_tokens: input + 50 };
    return [
      { type: "response.created", response: { id } },
      { type: "response.output_item.added", output_index: 0, item: { ...item, ...(!call && { content: [] }) } },
      ...(call ? [] : [{ type: "response.output_text.delta", item_id: id, content_index: 0, delta: text }]),
      { type: "response.output_item.done", output_index: 0, item },
      { type: "response.completed", response: { id, output: [item], usage } },
    ];
  },
  streamGenerateContent({ text, call }, input) {
    const parts = [call ? { functionCall: { name: call.name, args: call.input } } : { text }];
    const usageMetadata = { promptTokenCount: input, candidatesTokenCount: 50 };
    return [{ candidates: [{ content: { role: "model", parts }, finishReason: "STOP" }], usageMetadata }];
  },
};

/**
 * `answer` gets each request, with all its conversation as `heard` and its number of tool `results`. It gives
 * `{text}`, `{call}`, `{status}`, or nothing to leave the request hanging.
 */
export async function startModel(answer) {
  const requests = [];
  const server = createServer(async (incoming, response) => {
    const body = await json(incoming).catch(() => ({}));
    const heard = JSON.stringify(body.messages ?? body.input ?? body.contents ?? "");
    const results = heard.match(/"(?:tool_result|function_call_output|functionResponse)"/g)?.length ?? 0;
    const offers = JSON.stringify([body.tools, body.input?.map?.(({ tools }) => tools)]);
    const request = {
      url: incoming.url,
      headers: incoming.headers,
      body,
      heard,
      results,
      isStep: offers.includes('"name"'),
    };
    requests.push(request);
    const write = WRITERS[/(\w+)(?:\?.*)?$/.exec(incoming.url)[1]];
    const hasKey = Object.values(incoming.headers).some((value) => value.includes(KEY));
    const reply = write && hasKey ? await answer(request) : { status: hasKey ? 404 : 401 };
    if (!reply) return;
    if (reply.status) {
      const error = { type: "invalid_request_error", message: reply.message ?? "scripted failure" };
      return response.writeHead(reply.status, { "content-type": "application/json" }).end(JSON.stringify({ error }));
    }
    const events = write(reply, Math.ceil(JSON.stringify(body).length / 4), `id_${++serial}`);
    response.writeHead(200, { "content-type": "text/event-stream" }).end(events.map(event).join(""));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    requests,
    close: () => server.close().closeAllConnections(),
  };
}
