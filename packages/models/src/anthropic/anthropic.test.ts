import fc from "fast-check";
import { describe, expect, test } from "vitest";
import {
  ask,
  assistant,
  call,
  drip,
  endpoint,
  failureOn,
  KEY,
  png,
  replyTo,
  respond,
  result,
  say,
  sentFor,
  sse,
  user,
} from "../../test/harness.js";

const usage = { input_tokens: 10, output_tokens: 1, cache_read_input_tokens: 200, cache_creation_input_tokens: 30 };
const start = { type: "message_start", message: { usage } };
const block = (index: number, content_block: object, ...deltas: object[]) => [
  { type: "content_block_start", index, content_block },
  ...deltas.map((delta) => ({ type: "content_block_delta", index, delta })),
  { type: "content_block_stop", index },
];
const toolUse = (index: number, ...pieces: string[]) =>
  block(
    index,
    { type: "tool_use", id: `toolu_${index + 1}`, name: "Read", input: {} },
    ...pieces.map((partial_json) => ({ type: "input_json_delta", partial_json })),
  );
const end = (stop_reason: string) => [
  { type: "message_delta", delta: { stop_reason }, usage: { output_tokens: 42, input_tokens: null } },
  { type: "message_stop" },
];
const BILLED = { input: 10, output: 42, cacheRead: 200, cacheWrite: 30 };
const thinking = { type: "thinking", thinking: "Hmm é", signature: "sig" };
const redacted = { type: "redacted_thinking", data: "opaque" };
const reasoning = (data: object, text = "", model = "test/model") => ({
  type: "reasoning" as const,
  model,
  text,
  data,
});

describe("replies", () => {
  const events = [
    start,
    { type: "ping" },
    ...block(
      0,
      { type: "thinking", thinking: "" },
      { type: "thinking_delta", thinking: "Hmm é" },
      { type: "signature_delta", signature: "sig" },
    ),
    ...block(1, redacted),
    { type: "event_of_the_future" },
    ...block(2, { type: "text", text: "" }, { type: "text_delta", text: "🦆 du" }, { type: "text_delta", text: "ck" }),
    ...toolUse(3, '{"path":', '"日本"}'),
    ...toolUse(4, ""),
    ...end("tool_use"),
  ];

  test("are the same wherever the bytes are split, with any line ends", async () => {
    let send = { body: "", cuts: [0] };
    const { provider } = await endpoint("anthropic", (response) => drip(response, send.body, send.cuts));
    const property = fc.asyncProperty(
      fc.array(fc.nat(), { maxLength: 60, size: "max" }),
      fc.constantFrom("\n", "\r\n", "\r"),
      fc.constantFrom("", "\uFEFF"),
      async (cuts, eol, bom) => {
        send = { body: bom + sse(...events).replaceAll("\n", eol), cuts };
        const streamed = { text: "", reasoning: "", call: "" };
        const reply = await ask(provider, {
          onDelta({ kind, text }) {
            streamed[kind] += text;
          },
        });
        expect(reply).toEqual({
          parts: [
            reasoning(thinking, "Hmm é"),
            reasoning(redacted),
            say("🦆 duck"),
            call("toolu_4", { path: "日本" }),
            call("toolu_5"),
          ],
          stop: "end",
          usage: BILLED,
        });
        expect(streamed).toEqual({ text: "🦆 duck", reasoning: "Hmm é", call: '{"path":"日本"}' });
      },
    );
    await fc.assert(property, { seed: 1, numRuns: 40 });
  });

  test("are transient failures, with what was billed, wherever they stop short", async () => {
    for (let count = 1; count < events.length; count++) {
      const error = await failureOn("anthropic", respond(200, sse(...events.slice(0, count))));
      expect(error).toMatchObject({ fault: "transient", details: { usage: { input: 10, cacheRead: 200 } } });
    }
  });

  test.each([
    ["max_tokens", "length", ["toolu_1"]],
    ["refusal", "refusal", []],
    ["pause_turn", "pause", ["toolu_1", "toolu_2"]],
    ["stop_sequence", "end", ["toolu_1", "toolu_2"]],
  ])("that end on %s stop with %s and keep the calls %j", async (reason, stop, ids) => {
    const reply = await replyTo("anthropic", sse(start, ...toolUse(0, "{}"), ...toolUse(1, "{}"), ...end(reason)));
    expect(reply).toMatchObject({ stop, parts: ids.map((id) => call(id)) });
  });

  test.each([
    [end("schema_enforcement_failed"), "transient"],
    [end("model_context_window_exceeded"), "overflow"],
    [[{ type: "error", error: { type: "overloaded_error", message: "Overloaded" } }], "rate_limit"],
    [[{ type: "error", error: { type: "api_error", message: "Oops" } }], "transient"],
    [[{ type: "error", error: { type: "invalid_request_error", message: "No" } }], "rejected"],
    [["{not json"], "transient"],
  ])("fail on %j as %s", async (ending, fault) => {
    const error = await failureOn("anthropic", respond(200, sse(start, ...toolUse(0, "{}"), ...ending)));
    expect(error).toMatchObject({ fault, details: { usage: { input: 10 } } });
  });

  test("may come whole", async () => {
    const content = [thinking, { type: "tool_use", id: "toolu_9", name: "Read", input: { a: 1 } }];
    expect(
      await replyTo("anthropic", { content, stop_reason: "tool_use", usage: { ...usage, output_tokens: 42 } }),
    ).toEqual({
      parts: [reasoning(thinking, "Hmm é"), call("toolu_9", { a: 1 })],
      stop: "end",
      usage: BILLED,
    });
  });
});

describe("requests", () => {
  const prompt = {
    system: "Be brief.",
    tools: [{ name: "Read", description: "Reads", inputSchema: { type: "object", properties: {} } }],
  };
  const messages = [
    user("look"),
    assistant(reasoning(thinking), reasoning(redacted), reasoning(thinking, "", "test/other"), call("a"), call("b")),
    user(result("a", png(5)), { ...result("b", say("no")), isError: true }),
    assistant("done", reasoning(thinking)),
    user("more", " "),
  ];

  test("carry the key, the version and nothing that was not asked for", async () => {
    const { provider, received } = await endpoint("anthropic", undefined, { headers: { "Anthropic-Beta": "a,b" } });
    await ask(provider, { prompt, messages: messages.slice(0, 3) });
    expect(received[0]?.headers).toMatchObject({
      "x-api-key": KEY,
      "anthropic-version": "2023-06-01",
      "anthropic-beta": "a,b",
    });
    const image = { type: "image", source: { type: "base64", media_type: "image/png", data: png(5).data } };
    const use = (id: string) => ({ type: "tool_use", id, name: "Read", input: {} });
    expect(received[0]?.body).toEqual({
      model: "model",
      max_tokens: 4096,
      stream: true,
      tools: [{ name: "Read", description: "Reads", input_schema: { type: "object", properties: {} } }],
      system: [say("Be brief.")],
      messages: [
        { role: "user", content: [say("look")] },
        { role: "assistant", content: [thinking, redacted, use("a"), use("b")] },
        {
          role: "user",
          content: [
            { type: "tool_result", tool_use_id: "a", content: [image] },
            { type: "tool_result", tool_use_id: "b", content: [say("no")], is_error: true },
          ],
        },
      ],
    });
  });

  test("differ only by their marks, which are never on thinking or blank text", async () => {
    const { provider, received } = await endpoint("anthropic");
    await ask(provider, { prompt, messages });
    const mark = ',"cache_control":{"type":"ephemeral"}';
    const property = fc.asyncProperty(
      fc.subarray<"prompt" | number>(["prompt", 0, 1, 2, 3, 4], { maxLength: 4 }),
      async (cacheMarks) => {
        await ask(provider, { prompt, messages, cacheMarks });
        const { raw = "", body } = received.at(-1) ?? {};
        expect(raw.replaceAll(mark, "")).toBe(received[0]?.raw);
        expect(raw.split(mark)).toHaveLength(cacheMarks.length + 1);
        for (const at of cacheMarks) {
          const last = (at === "prompt" ? body.system : body.messages[at].content).at(-1);
          expect(last.cache_control).toEqual({ type: "ephemeral" });
          expect(last.type).not.toBe("thinking");
          expect(last.text).not.toBe(" ");
        }
      },
    );
    await fc.assert(property, { seed: 2, numRuns: 40 });
  });

  test("put the prompt's mark on the last tool when there is no system text", async () => {
    const body = await sentFor("anthropic", { prompt: { ...prompt, system: "" }, cacheMarks: ["prompt"] });
    expect([body.system, body.tools[0].cache_control]).toEqual([undefined, { type: "ephemeral" }]);
  });

  const budget = (budget_tokens: number) => ({ thinking: { type: "enabled", budget_tokens } });
  const shown = { type: "adaptive", display: "summarized" };
  const effort = (level: string) => ({ thinking: shown, output_config: { effort: level } });

  test.each([
    ["claude-sonnet-4-5", "high", 32_000, budget(16_000)],
    ["claude-sonnet-4-20250514", "low", 32_000, budget(4096)],
    ["claude-3-7-sonnet-latest", "max", 32_000, budget(25_600)],
    ["claude-haiku-4-5-20251001", "high", 2000, budget(1600)],
    ["claude-sonnet-4-5", "high", 1024, {}],
    ["claude-3-5-haiku-latest", "high", 8192, {}],
    ["claude-opus-4-6", "xhigh", 32_000, { ...effort("max"), thinking: { type: "adaptive" } }],
    ["claude-opus-4-7", "xhigh", 500, effort("xhigh")],
    ["us.anthropic.claude-opus-4-10-v1:0", "minimal", 32_000, effort("low")],
    ["claude-opus-4-8", "off", 32_000, {}],
    ["claude-opus-4-8", undefined, 32_000, {}],
    ["claude-opus-5", "off", 32_000, { output_config: { effort: "low" } }],
    ["claude-sonnet-5-5", undefined, 32_000, { thinking: shown }],
    ["claude-sonata-9", "medium", 32_000, effort("medium")],
    ["claude-next", "medium", 32_000, effort("medium")],
    ["deepseek-v4-pro", "off", 32_000, { thinking: { type: "disabled" } }],
    ["glm-5.3", "low", 32_000, budget(4096)],
  ] as const)("ask %s for %s reasoning within %i tokens", async (id, level, maxOutputTokens, expected) => {
    const { thinking, output_config } = await sentFor("anthropic", { id, level, maxOutputTokens });
    expect({ thinking, output_config }).toEqual(expected);
  });
});

test("a refusal comes with its reason", async () => {
  const stop_details = { type: "refusal", category: "cyber", explanation: "It could\ndo harm." };
  const events = [{ type: "message_delta", delta: { stop_reason: "refusal", stop_details } }, { type: "message_stop" }];
  expect(await replyTo("anthropic", sse(...events))).toMatchObject({ refusal: "cyber: It could do harm." });
});
