import fc from "fast-check";
import { expect, test } from "vitest";
import {
  ask,
  assistant,
  call,
  drip,
  endpoint,
  failureOn,
  png,
  replyTo,
  respond,
  result,
  say,
  sentFor,
  sse,
  user,
} from "../../test/harness.js";

const thought = {
  type: "reasoning",
  id: "rs_1",
  summary: [{ type: "summary_text", text: "Hmm" }],
  encrypted_content: "opaque",
};
const message = { type: "message", id: "msg_1", content: [{ type: "output_text", text: "é🦆" }] };
const functionCall = { type: "function_call", id: "fc_1", call_id: "call_a", name: "Read", arguments: '{"n":1}' };
const usage = { input_tokens: 100, output_tokens: 7, input_tokens_details: { cached_tokens: 60 } };
const added = { type: "response.output_item.added" };
const items = (...list: object[]) => list.flatMap((item) => [added, { type: "response.output_item.done", item }]);
const end = (status: string, rest = {}) => ({ type: `response.${status}`, response: { usage, output: [], ...rest } });

const PARTS = [
  { type: "reasoning" as const, model: "test/gpt-5.5", text: "Hmm", data: thought },
  { type: "text" as const, text: "é🦆" },
  call("call_a", { n: 1 }),
];
const REPLY = { parts: PARTS, stop: "end", usage: { input: 40, output: 7, cacheRead: 60, cacheWrite: 0 } };

test("a reply is the same wherever its bytes are split", async () => {
  const body = sse(...items({ ...thought, status: "completed" }, message, functionCall), end("completed"));
  let cuts: number[] = [];
  const { provider } = await endpoint("responses", (response) => drip(response, body, cuts));
  const property = fc.asyncProperty(fc.array(fc.nat(), { maxLength: 60, size: "max" }), async (chosen) => {
    cuts = chosen;
    expect(await ask(provider, { id: "gpt-5.5" })).toEqual(REPLY);
  });
  await fc.assert(property, { seed: 4, numRuns: 40 });
});

test("a reply may come whole", async () => {
  const body = { status: "completed", error: null, output: [thought, message, functionCall], usage };
  expect(await replyTo("responses", body, { id: "gpt-5.5" })).toEqual(REPLY);
});

test.each([
  ["is reported as incomplete", items({ ...functionCall, call_id: "call_b", arguments: '{"n', status: "incomplete" })],
  ["never ends", [added]],
])("a cut call that %s is left out", async (_how, cut) => {
  const ending = end("incomplete", { incomplete_details: { reason: "max_output_tokens" } });
  const reply = await replyTo("responses", sse(...items(functionCall), ...cut, ending));
  expect(reply).toMatchObject({ stop: "length", parts: [call("call_a", { n: 1 })] });
});

test.each([
  [[], "transient"],
  [[added, end("completed")], "transient"],
  [[end("failed", { error: { code: "server_error", message: "Oops" } })], "transient"],
  [[end("failed", { error: { code: "rate_limit_exceeded", message: "Slow" } })], "rate_limit"],
  [[end("failed", { error: { code: "context_length_exceeded", message: "Long" } })], "overflow"],
  [[{ type: "error", code: "insufficient_quota", message: "Pay" }], "quota"],
])("a stream that ends with %j fails as %s", async (ending, fault) => {
  expect((await failureOn("responses", respond(200, sse(...items(message), ...ending)))).fault).toBe(fault);
});

test("a request holds the whole conversation, and asks the server to keep nothing", async () => {
  const prompt = {
    system: "Be brief.",
    tools: [{ name: "Read", description: "Reads", inputSchema: { type: "object" } }],
  };
  const messages = [user("hi"), assistant(...PARTS), user(result("call_a", say("see"), png(5)))];
  const image = { type: "input_image", image_url: `data:image/png;base64,${png(5).data}`, detail: "auto" };
  expect(await sentFor("responses", { id: "gpt-5.5", prompt, messages, maxOutputTokens: 3 })).toEqual({
    model: "gpt-5.5",
    instructions: "Be brief.",
    tools: [
      {
        type: "function",
        name: "Read",
        description: "Reads",
        parameters: { type: "object", properties: {} },
        strict: false,
      },
    ],
    input: [
      { type: "message", role: "user", content: [{ type: "input_text", text: "hi" }] },
      thought,
      { type: "message", role: "assistant", content: "é🦆", phase: "commentary" },
      { type: "function_call", call_id: "call_a", name: "Read", arguments: '{"n":1}' },
      { type: "function_call_output", call_id: "call_a", output: [{ type: "input_text", text: "see" }, image] },
    ],
    max_output_tokens: 16,
    stream: true,
    store: false,
    include: ["reasoning.encrypted_content"],
    reasoning: { summary: "auto" },
  });
  expect((await sentFor("responses", { id: "gpt-5", messages })).input).not.toContainEqual(thought);
});

test.each([
  ["o3", "off", "low"],
  ["gpt-5-mini", "off", "minimal"],
  ["gpt-5", "max", "high"],
  ["gpt-5-pro", "low", "high"],
  ["gpt-5.1", "minimal", "low"],
  ["gpt-5.4", "off", "none"],
  ["gpt-5.5", "max", "xhigh"],
  ["gpt-9", "max", "max"],
  ["gpt-5.2-chat-latest", "high", undefined],
  ["gpt-4.1", "high", undefined],
] as const)("%s at level %s is asked for the effort %s", async (id, level, effort) => {
  expect((await sentFor("responses", { id, level })).reasoning?.effort).toBe(effort);
});

test("from GPT-5.6, fresh siblings share a marked prompt and a cache key, and a mark changes nothing else", async () => {
  const mark = { prompt_cache_breakpoint: { mode: "explicit" } };
  const id = "gpt-6.1-sol";
  const messages = [user("one"), assistant(call("a")), user(result("a", say("ok")))];
  const first = await sentFor("responses", { id, messages, cacheMarks: ["prompt", 2] });
  const second = await sentFor("responses", { id, messages: [user("two")], cacheMarks: ["prompt"] });
  const system = { type: "message", role: "developer", content: [{ type: "input_text", text: "Be brief.", ...mark }] };
  expect([first.instructions, first.input[0], second.input[0]]).toEqual([undefined, system, system]);
  expect([typeof first.prompt_cache_key, first.prompt_cache_key]).toEqual(["string", second.prompt_cache_key]);
  expect(first.input[3].output).toEqual([{ type: "input_text", text: "ok", ...mark }]);
  const unmarked = JSON.stringify(first, (key, value) => (key === "prompt_cache_breakpoint" ? undefined : value));
  expect(JSON.parse(unmarked)).toEqual(await sentFor("responses", { id, messages }));
});
