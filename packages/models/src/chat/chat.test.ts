import type { ProviderSettings, ReplyPart } from "@covey/contracts";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import {
  type Answer,
  ask,
  assistant,
  call,
  drip,
  endpoint,
  failureOn,
  greet,
  KEY,
  png,
  providerNamed,
  replyTo,
  respond,
  result,
  say,
  sentFor,
  serve,
  sse,
  user,
} from "../../test/harness.js";

const delta = (content: object, finish_reason: string | null = null) => ({
  choices: [{ delta: content, finish_reason }],
});
const piece = (head: object, name: string | undefined, args: unknown) =>
  delta({ tool_calls: [{ ...head, function: { name, arguments: args } }] });
const finish = (reason = "stop") => [delta({}, reason), "[DONE]"];
const made = (input: object, name = "Read") => ({
  type: "call",
  id: expect.stringMatching(/^[\w-]{1,40}$/),
  name,
  input,
});

async function preset(name: string, answer: Answer = greet) {
  const { url, received } = await serve(answer);
  const settings: ProviderSettings = { baseUrl: url, apiKey: KEY };
  return { provider: providerNamed(name, { providers: { [name]: settings } }), received };
}

describe("replies", () => {
  test("are the same wherever the bytes are split", async () => {
    const usage = {
      prompt_tokens: 100,
      completion_tokens: 7,
      prompt_tokens_details: { cached_tokens: 60, cache_write_tokens: 10 },
    };
    const body = `: keep-alive\n\n${sse(
      { choices: [] },
      delta({ role: "assistant", content: "é🦆" }),
      piece({ index: 0, id: "call_a" }, "Read", '{"p":'),
      piece({ index: 1, id: "call_b" }, "Glob", ""),
      piece({ index: 0 }, undefined, '"日本"}'),
      delta({}, "tool_calls"),
      { choices: [], usage },
      "[DONE]",
    )}`;
    let cuts: number[] = [];
    const { provider } = await endpoint("chat", (response) => drip(response, body, cuts));
    const property = fc.asyncProperty(fc.array(fc.nat(), { maxLength: 60, size: "max" }), async (chosen) => {
      cuts = chosen;
      expect(await ask(provider)).toEqual({
        parts: [say("é🦆"), call("call_a", { p: "日本" }), call("call_b", {}, "Glob")],
        stop: "end",
        usage: { input: 30, output: 7, cacheRead: 60, cacheWrite: 10 },
      });
    });
    await fc.assert(property, { seed: 3, numRuns: 40 });
  });

  const split = (head: object, n: number) => [
    piece(head, "Read", '{"n":'),
    piece({ ...head, id: undefined }, undefined, `${n}}`),
  ];
  const whole = (head: object, n: number) => piece(head, "Read", `{"n":${n}}`);

  test.each([
    ["no index", [...split({ id: "a" }, 1), ...split({ id: "b" }, 2)]],
    ["an index that is always 0", [...split({ index: 0, id: "a" }, 1), ...split({ index: 0, id: "b" }, 2)]],
    ["no id", [...split({ index: 0 }, 1), ...split({ index: 1 }, 2)]],
    ["neither", [...split({}, 1), ...split({}, 2)]],
    ["whole calls with no id at index 0", [whole({ index: 0 }, 1), whole({ index: 0 }, 2)]],
    ["one id for both", [whole({ index: 0, id: "x" }, 1), whole({ index: 1, id: "x" }, 2)]],
    ["one id and one index for both", [whole({ index: 0, id: "x" }, 1), whole({ index: 0, id: "x" }, 2)]],
    ["arguments as objects", [piece({ id: "a" }, "Read", { n: 1 }), piece({ id: "b" }, "Read", { n: 2 })]],
    [
      "an empty object before the arguments",
      [piece({ index: 0, id: "a" }, "Read", {}), piece({ index: 0 }, undefined, '{"n":1}'), whole({ index: 1 }, 2)],
    ],
    ["arguments encoded twice", [piece({ id: "a" }, "Read", JSON.stringify('{"n":1}')), whole({ id: "b" }, 2)]],
    [
      "the id and name on every piece",
      [...['{"n"', ":1}", ""].map((json) => piece({ index: 0, id: "a" }, "Read", json)), whole({ index: 1 }, 2)],
    ],
    [
      "the name alone on every piece",
      [...['{"n"', ":1}", ""].map((json) => piece({ index: 0 }, "Read", json)), whole({ index: 1 }, 2)],
    ],
    [
      "a new id on every piece",
      [piece({ index: 0, id: "a" }, "Read", '{"n"'), piece({ index: 0, id: "z" }, "", ":1}"), whole({ index: 1 }, 2)],
    ],
    [
      "a name in pieces",
      [piece({ index: 0, id: "a" }, "Re", ""), piece({ index: 0 }, "ad", '{"n":1}'), whole({ index: 1 }, 2)],
    ],
    ["ids that are no ids", [whole({ id: "<a b>" }, 1), whole({ id: "x".repeat(999) }, 2)]],
  ])("hold two calls, given %s", async (_quirk, chunks) => {
    const { parts, stop } = await replyTo("chat", sse(...chunks, ...finish()));
    expect([parts, stop]).toEqual([[made({ n: 1 }), made({ n: 2 })], "end"]);
    expect(new Set(parts.map((part) => part.type === "call" && part.id)).size).toBe(2);
  });

  test.each(["call_0", "call_7"])("never repeat the id %s, though the server does", async (id) => {
    const { provider } = await endpoint("chat", respond(200, sse(whole({ id }, 1), ...finish())));
    const first = await ask(provider);
    // Ids that count from zero stay unique even once the earlier turn has been summarised away.
    const messages = id === "call_0" ? [user("summary")] : [user("hi"), assistant(...first.parts), user(result(id))];
    expect((await ask(provider, { messages })).parts).not.toEqual(first.parts);
  });

  test.each(['{"n": ', "[1]", '"text"', "{} {}"])("mark the arguments %s as malformed", async (json) => {
    const { parts } = await replyTo("chat", sse(piece({ id: "a" }, "Read", json), ...finish("tool_calls")));
    expect(parts).toEqual([{ ...call("a"), malformed: json }]);
  });

  test("leave out the call that the limit cut", async () => {
    const reply = await replyTo(
      "chat",
      sse(whole({ id: "a" }, 1), piece({ id: "b" }, "Bash", ""), ...finish("length")),
    );
    expect(reply).toMatchObject({ stop: "length", parts: [call("a", { n: 1 })] });
  });

  test.each([
    ["no [DONE]", sse(delta({ content: "hi" }, "stop"))],
    ["no finish reason", sse(delta({ content: "hi" }), "[DONE]")],
    ["no last blank line", sse(delta({ content: "hi" }, "stop")).trimEnd()],
    ["content in parts", sse(delta({ content: [say("hi")], tool_calls: null }, "stop"))],
    ["one JSON document", { choices: [{ message: { content: "hi" }, finish_reason: "stop" }] }],
  ])("are whole, with estimated usage, given %s", async (_quirk, body) => {
    const { parts, usage } = await replyTo("chat", body, { messages: [user("word ".repeat(800))] });
    expect([parts, usage.output, Math.round(usage.input / 100)]).toEqual([[say("hi")], 1, 10]);
  });

  test.each([
    [sse(delta({ content: "half" })), "transient"],
    [sse("[DONE]"), "transient"],
    ["", "transient"],
    [sse(delta({ content: "half" }), ...finish("error")), "transient"],
    [sse(delta({ content: "half" }), { error: { code: 429, message: "slow down" } }, "[DONE]"), "rate_limit"],
    [sse({ choices: [{ error: { code: 402, message: "pay" }, finish_reason: "error" }] }), "quota"],
    [sse({ error: "model crashed" }), "transient"],
    ['error: {"code":400,"type":"exceed_context_size_error","message":"too long"}\n\n', "overflow"],
    ['{"error":{"code":401,"message":"who are you"}}', "auth"],
  ])("fail on %j as %s", async (body, fault) => {
    expect((await failureOn("chat", respond(200, body))).fault).toBe(fault);
  });

  test("stop with a refusal", async () => {
    expect(await replyTo("chat", sse(delta({ refusal: "No." }), ...finish()))).toMatchObject({
      stop: "refusal",
      parts: [say("No.")],
    });
  });
});

describe("reasoning", () => {
  async function sentBack(name: string, chunks: object[], nextModel = "model") {
    const { provider, received } = await preset(name, respond(200, sse(...chunks, ...finish())));
    const { parts } = await ask(provider);
    // Through JSON, as it would come from the store.
    const messages = [user("hi"), assistant(...JSON.parse(JSON.stringify(parts))), user(result("a", say("ok")))];
    await ask(provider, { id: nextModel, messages });
    return received[1]?.body.messages[2];
  }
  const read = piece({ id: "a" }, "Read", "{}");

  test.each(["reasoning_content", "reasoning"])("goes back in %s, to its own model only", async (field) => {
    const chunks = [delta({ [field]: "Hm" }), delta({ [field]: "m." }), read];
    expect((await sentBack("ollama", chunks))[field]).toBe("Hmm.");
    expect(await sentBack("ollama", chunks, "other")).not.toHaveProperty(field);
  });

  test("is sent to DeepSeek as empty where there is none", async () => {
    expect((await sentBack("deepseek", [read])).reasoning_content).toBe("");
  });

  test("goes back to OpenRouter as whole details", async () => {
    const text = { type: "reasoning.text", index: 0 };
    const encrypted = { type: "reasoning.encrypted", index: 1, data: "xyz" };
    const details = [
      { ...text, text: "Hm", signature: "" },
      { ...text, text: "m." },
      { ...text, signature: "sig" },
      encrypted,
    ];
    const message = await sentBack("openrouter", [
      ...details.map((detail) => delta({ reasoning_details: [detail] })),
      read,
    ]);
    expect(message.reasoning_details).toEqual([{ ...text, text: "Hmm.", signature: "sig" }, encrypted]);
  });

  test("goes back on the call where it came on the call", async () => {
    const extra_content = { google: { thought_signature: "sig" } };
    const message = await sentBack("ollama", [piece({ id: "a", extra_content }, "Read", "{}")]);
    expect(message.tool_calls[0].extra_content).toEqual(extra_content);
  });

  test.each([
    ["openai", "gpt-4.1", "high", { max_tokens: 4096 }],
    ["ollama", "gpt-oss:20b", "max", { max_tokens: 4096, reasoning_effort: "high" }],
    ["ollama", "qwen3", "off", { max_tokens: 4096, reasoning_effort: "none" }],
    ["azure", "gpt-5", "off", { max_completion_tokens: 4096, reasoning_effort: "minimal" }],
    ["azure", "o3", undefined, { max_completion_tokens: 4096 }],
    ["openrouter", "openai/gpt-5", "low", { max_tokens: 4096, reasoning: { effort: "low" } }],
    [
      "deepseek",
      "deepseek-v4-pro",
      "xhigh",
      { max_tokens: 4096, thinking: { type: "enabled" }, reasoning_effort: "max" },
    ],
    [
      "deepseek",
      "deepseek-flash",
      "minimal",
      { max_tokens: 4096, thinking: { type: "enabled" }, reasoning_effort: "low" },
    ],
    ["zai", "glm-5.3", "off", { max_tokens: 4096, thinking: { type: "enabled" }, reasoning_effort: "low" }],
    ["zai", "glm-4.7", "off", { max_tokens: 4096, thinking: { type: "disabled" } }],
    ["zai", "glm-4.7", "max", { max_tokens: 4096, thinking: { type: "enabled" } }],
    ["openrouter", "openai/gpt-6.1-sol", "off", { max_tokens: 4096, reasoning: { effort: "low" } }],
    ["moonshot", "kimi-k3", "medium", { max_completion_tokens: 4096, reasoning_effort: "high" }],
    ["moonshot", "kimi-k2.6", "off", { max_completion_tokens: 4096, thinking: { type: "disabled" } }],
    ["moonshot", "kimi-k2.7-code", "off", { max_completion_tokens: 4096 }],
    ["groq", "openai/gpt-oss-20b", "off", { max_completion_tokens: 4096, reasoning_effort: "low" }],
    [
      "llamacpp",
      "any",
      "off",
      { max_tokens: 4096, reasoning_effort: "none", chat_template_kwargs: { enable_thinking: false } },
    ],
  ] as const)("is asked of %s/%s at level %s", async (name, id, level, expected) => {
    const { provider, received } = await preset(name);
    await ask(provider, { id, level });
    const always = { model: id, messages: expect.any(Array), stream: true, stream_options: { include_usage: true } };
    expect(received[0]?.body).toEqual({ ...always, ...expected });
  });
});

describe("requests", () => {
  const messages = [
    user("hi"),
    assistant(call("a"), call("b")),
    user(result("a", png(5)), { ...result("b", say("no")), isError: true }),
  ];

  test("answer calls with text, and show their images afterwards", async () => {
    expect((await sentFor("chat", { messages })).messages.slice(3)).toEqual([
      { role: "tool", tool_call_id: "a", content: expect.stringContaining("image follows") },
      { role: "tool", tool_call_id: "b", content: "Error: no" },
      {
        role: "user",
        content: [
          say("Image returned by tool call a:"),
          { type: "image_url", image_url: { url: `data:image/png;base64,${png(5).data}` } },
        ],
      },
    ]);
  });

  test.each([
    ["anthropic/claude-sonnet-5.5", 2],
    ["openai/gpt-5", 0],
  ])("to OpenRouter's %s carry %i cache marks", async (id, count) => {
    const { provider, received } = await preset("openrouter");
    await ask(provider, { id, messages });
    await ask(provider, { id, messages, cacheMarks: ["prompt", 2] });
    const pieces = received[1]?.raw.split(',"cache_control":{"type":"ephemeral"}');
    expect([pieces?.length, pieces?.join("")]).toEqual([count + 1, received[0]?.raw]);
  });
});

describe("what servers have of their own", () => {
  const reply = (delta: object, usage?: object) => sse({ choices: [{ delta, finish_reason: "stop" }], usage });
  const calling = (id: string) => ({ tool_calls: [{ id, function: { name: "Read", arguments: "{}" } }] });
  const idsIn = (parts: ReplyPart[]) => parts.flatMap((part) => (part.type === "call" ? [part.id] : []));

  /** The assistant message that stands for a reply in the next request. */
  async function returned(delta: object, id = "model") {
    const { parts } = await replyTo("chat", reply(delta), { id });
    return (await sentFor("chat", { id, messages: [user("hi"), assistant(...parts), user("more")] })).messages[2];
  }

  test("both forms of reasoning go back if both came", async () => {
    const reasoning = { reasoning_content: "hm", reasoning_details: [{ type: "reasoning.text", text: "hm" }] };
    expect(await returned({ ...reasoning, ...calling("a") })).toMatchObject(reasoning);
  });

  test("Mistral's thinking goes back as content", async () => {
    const content = [{ type: "thinking", thinking: [say("hm")] }, say("Yes.")];
    expect(await returned({ content })).toEqual({ role: "assistant", content });
  });

  test("Gemini's signature outlives compaction, and has a stand-in", async () => {
    const [made] = calling("a").tool_calls;
    const signed = { tool_calls: [{ ...made, extra_content: { google: { thought_signature: "sig" } } }] };
    expect((await replyTo("chat", reply(signed))).parts[0]).toMatchObject({ type: "reasoning", portable: true });
    expect(JSON.stringify(await returned(calling("a"), "gemini-3.8-flash"))).toContain("skip_thought_signature");
  });

  test.each([
    ["deepseek", "deepseek-v4-pro", ""],
    ["moonshot", "kimi-k2.6", " "],
  ])("%s gets reasoning_content on a plain reply that has none", async (name, id, standIn) => {
    const { url: baseUrl, received } = await serve(greet);
    const provider = providerNamed(name, { providers: { [name]: { baseUrl, apiKey: "key" } } });
    await ask(provider, { id, messages: [user("hi"), assistant("Hello."), user("more")] });
    expect(received[0]?.body.messages[2].reasoning_content).toBe(standIn);
  });

  test.each([
    [115, 15],
    [110, 10],
  ])("with a total of %i tokens, the output is %i", async (total_tokens, output) => {
    const usage = { prompt_tokens: 100, completion_tokens: 10, completion_tokens_details: { reasoning_tokens: 5 } };
    expect((await replyTo("chat", reply({ content: "x" }, { ...usage, total_tokens }))).usage.output).toBe(output);
  });

  test.each(["functions.Read:0", "call_0", `call-${"1".repeat(38)}`])(
    "the id %s is kept, but not for Claude",
    async (id) => {
      const task = { ...user("hi"), isTask: true };
      const { parts } = await replyTo("chat", reply(calling(id)), { messages: [task] });
      const messages = [task, assistant(...parts), user(result(id, say("ok")))];
      expect((await sentFor("chat", { messages })).messages[3].tool_call_id).toBe(id);
      const forClaude = await sentFor("chat", { id: "anthropic/claude-opus-5", messages });
      expect(forClaude.messages[3].tool_call_id).toMatch(/^[\w-]{1,40}$/);
    },
  );

  test("an id that Kimi repeats is counted on, in its own form", async () => {
    const messages = [user("hi"), assistant(call("functions.Read:0")), user(result("functions.Read:0"))];
    const { parts } = await replyTo("chat", reply(calling("functions.Read:0")), { messages });
    expect(idsIn(parts)).toEqual(["functions.Read:1"]);
  });
});
