import { once } from "node:events";
import { createAnthropic } from "@ai-sdk/anthropic";
import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import { describe, expect, test } from "vitest";
import {
  type Answer,
  ask,
  assistant,
  call,
  failure,
  greet,
  HELLO,
  KEY,
  png,
  respond,
  result,
  say,
  serve,
  sse,
  user,
} from "../../test/harness.js";
import { type AiSdkLanguageModel, type AiSdkOptions, aiSdkProvider } from "../index.js";

const MARK = { type: "ephemeral" };

describe("with real provider packages", () => {
  async function anthropic(answer: Answer = greet, options: AiSdkOptions = {}) {
    const server = await serve(answer);
    return {
      ...server,
      provider: aiSdkProvider("sdk", createAnthropic({ baseURL: server.url, apiKey: KEY }), options),
    };
  }

  test("a ping is no sign of progress, so a server that sends nothing else is timed out", async () => {
    const ping = sse({ type: "ping" });
    const start = sse({ type: "message_start", message: { id: "m", model: "m", usage: { input_tokens: 1 } } });
    const { provider } = await anthropic(respond(200, start + ping + ping));
    const kinds: unknown[] = [];
    await failure(provider, { onActivity: (kind) => kinds.push(kind) });
    expect(kinds.filter((kind) => kind === "keep-alive")).toHaveLength(2);
    expect(kinds).toContain(undefined);
  });

  test("the level, cache marks, images and the user's options reach the server", async () => {
    const { provider, received } = await anthropic(greet, {
      providerOptions: { anthropic: { metadata: { userId: "u1" } } },
    });
    const messages = [user("half \ud83d"), assistant(call("a:1")), user(result("a:1", png(5)))];
    await ask(provider, {
      id: "claude-sonnet-4-5",
      level: "low",
      maxOutputTokens: 10_000,
      messages,
      cacheMarks: ["prompt", 0],
    });
    expect(received[0]?.body).toMatchObject({
      max_tokens: 10_000,
      thinking: { type: "enabled", budget_tokens: 4096 },
      metadata: { user_id: "u1" },
      system: [{ cache_control: MARK }],
      messages: [
        { content: [{ text: "half \uFFFD", cache_control: MARK }] },
        { content: [{ type: "tool_use", id: "a_1_0" }] },
        { content: [{ tool_use_id: "a_1_0" }, { type: "text" }, { source: { data: png(5).data } }] },
      ],
    });
    await ask(provider, { id: "claude-opus-4-7", level: "xhigh" });
    expect(received[1]?.body).toMatchObject({ thinking: { type: "adaptive" }, output_config: { effort: "xhigh" } });
  });

  test("an abort closes the socket", async () => {
    const stop = new AbortController();
    const { provider, received } = await anthropic((response) =>
      response.write(HELLO.anthropic.replace(/data: [^\n]*message_stop.*/s, "")),
    );
    await expect(
      ask(provider, { id: "claude-opus-5", signal: stop.signal, onActivity: () => stop.abort(new Error("stopped")) }),
    ).rejects.toThrow("stopped");
    await received[0]?.closed;
  });

  test("a closed port is unreachable", async () => {
    const { provider, server } = await anthropic();
    await once(server.close(), "close");
    expect((await failure(provider, { id: "claude-opus-5" })).fault).toBe("unreachable");
  });

  test("a stream that just stops is not taken for a reply", async () => {
    const { url, received } = await serve(respond(200, sse({ choices: [{ delta: { content: "half" } }] })));
    const provider = aiSdkProvider("sdk", createOpenAICompatible({ name: "local", baseURL: url })("model"));
    expect((await failure(provider, { level: "max" })).fault).toBe("transient");
    expect(received[0]?.body.reasoning_effort).toBe("high");
  });

  test("models are described from the price list and the options", async () => {
    const { provider } = await anthropic(greet, {
      models: { mine: { contextWindow: 8000 } },
    });
    const usage = { input: 1000, output: 1000, cacheRead: 0, cacheWrite: 0 };
    const [listed, mine] = [await provider.describe("claude-sonnet-4-5"), await provider.describe("mine")];
    expect([listed.cost(usage), mine.cost(usage), mine.contextWindow]).toEqual([0.018, null, 8000]);
  });
});

describe("with models of other versions", () => {
  function scripted(
    specificationVersion: AiSdkLanguageModel["specificationVersion"],
    parts: { type: string; [field: string]: unknown }[],
  ) {
    const calls: object[] = [];
    const doStream = async (options: object) => {
      calls.push(options);
      return { stream: ReadableStream.from(parts) };
    };
    return {
      calls,
      provider: aiSdkProvider("sdk", { specificationVersion, provider: "maker.chat", modelId: "model", doStream }),
    };
  }

  test("version 2's usage is read, and what it attaches to a call goes back", async () => {
    const providerMetadata = { maker: { thoughtSignature: "sig" } };
    const { provider, calls } = scripted("v2", [
      { type: "tool-call", toolCallId: "a", toolName: "Read", input: "{}", providerMetadata },
      {
        type: "finish",
        finishReason: "tool-calls",
        usage: { inputTokens: 100, outputTokens: 5, cachedInputTokens: 60 },
      },
    ]);
    const { parts, usage } = await ask(provider);
    expect(usage).toEqual({ input: 40, output: 5, cacheRead: 60, cacheWrite: 0 });
    await ask(provider, { messages: [user("hi"), assistant(...parts), user(result("a", say("ok")))] });
    expect(calls[1]).toMatchObject({
      prompt: [
        {},
        {},
        { content: [{ type: "tool-call", providerOptions: providerMetadata }] },
        { content: [{ toolName: "Read" }] },
      ],
    });
  });

  test("version 4 gets its own form of level and image", async () => {
    const { provider, calls } = scripted("v4", [{ type: "finish", finishReason: { unified: "length" }, usage: {} }]);
    expect((await ask(provider, { level: "off", messages: [user(png(5))] })).stop).toBe("length");
    expect(calls[0]).toMatchObject({
      reasoning: "none",
      prompt: [{}, { content: [{ data: { type: "data", data: png(5).data } }] }],
    });
  });

  test("one model is the default, and no other id or key is silently taken for its own", async () => {
    const { provider } = scripted("v3", []);
    expect(provider.defaultModel).toBe("model");
    expect((await failure(provider, { id: "other" })).message).toBe("sdk has no model other. Use sdk/model.");
    expect((await failure(provider, { apiKey: KEY })).message).toContain("holds its own key");
  });

  test.each(["openai/gpt-5", undefined, { specificationVersion: "v1", doStream() {} }])(
    "%j is refused at once",
    (model) => {
      expect(() => aiSdkProvider("sdk", model as never)).toThrow("AI SDK 5, 6 or 7");
    },
  );
});
