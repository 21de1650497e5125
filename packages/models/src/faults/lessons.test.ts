import { createAnthropic } from "@ai-sdk/anthropic";
import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import type { Provider } from "@covey/contracts";
import { describe, expect, test } from "vitest";
import {
  type Answer,
  type Api,
  ask,
  assistant,
  call,
  endpoint,
  failure,
  greet,
  providerNamed,
  type Question,
  respond,
  result,
  say,
  serve,
  user,
} from "../../test/harness.js";
import { aiSdkProvider } from "../index.js";

const tools = ["Read", "Grep"].map((name) => ({ name, description: "", inputSchema: { type: "object" } }));
const prompt = { system: "Be brief.", tools };
const SETTINGS = { temperature: 0, topP: 0.5, toolChoice: { name: "Read" } };

async function warningsOf(provider: Provider, question: Question): Promise<string[]> {
  const warnings = new Set<string>();
  await ask(provider, { prompt, ...question, onWarning: (message) => warnings.add(message) });
  return [...warnings];
}

/** Refuses every request whose body matches. */
function refusing(pattern: RegExp, message: string): Answer {
  return (response, request) =>
    (pattern.test(request.raw) ? respond(400, { error: { message } }) : greet)(response, request);
}

async function preset(name: string, answer = greet, api?: Api) {
  const { url: baseUrl, received } = await serve(answer);
  return { received, provider: providerNamed(name, { providers: { [name]: { baseUrl, apiKey: "key", api } } }) };
}

describe("settings", () => {
  const sampling = { temperature: 0, top_p: 0.5 };
  const onChat = { ...sampling, tool_choice: { type: "function", function: { name: "Read" } } };

  test.each([
    ["anthropic", { ...sampling, max_tokens: 4096, tool_choice: { type: "tool", name: "Read" } }],
    ["chat", { ...onChat, max_tokens: 4096 }],
    ["responses", { ...sampling, max_output_tokens: 4096, tool_choice: { type: "function", name: "Read" } }],
    [
      "gemini",
      {
        generationConfig: { temperature: 0, topP: 0.5, maxOutputTokens: 4096 },
        toolConfig: { functionCallingConfig: { mode: "ANY", allowedFunctionNames: ["Read"] } },
      },
    ],
  ] as const)("are sent on %s", async (api, expected) => {
    const { provider, received } = await endpoint(api);
    expect(await warningsOf(provider, SETTINGS)).toEqual([]);
    expect(received[0]?.body).toMatchObject(expected);
  });

  test("reach an AI SDK model, unless it is known not to take them", async () => {
    const { url, received } = await serve(greet);
    const local = aiSdkProvider("sdk", createOpenAICompatible({ name: "local", baseURL: url }));
    expect(await warningsOf(local, SETTINGS)).toEqual([]);
    expect(received[0]?.body).toMatchObject(onChat);
    const claude = aiSdkProvider("sdk", createAnthropic({ baseURL: url, apiKey: "key" }));
    expect(await warningsOf(claude, { id: "claude-sonnet-5-5", ...SETTINGS })).toHaveLength(3);
    expect(received[1]?.raw).not.toMatch(/temperature|top_p|"tool_choice":\{"type":"tool/);
  });

  test.each([
    ["anthropic", "claude-haiku-4-5", undefined, ["topP"]],
    ["anthropic", "claude-haiku-4-5", "low", ["topP", "temperature", "toolChoice"]],
    ["anthropic", "claude-opus-4-8", undefined, ["topP", "temperature"]],
    ["anthropic", "claude-sonnet-5-5", "off", ["topP", "temperature", "toolChoice"]],
    ["openrouter", "openai/o3", undefined, ["topP", "temperature"]],
    ["openai", "gpt-4.1", undefined, []],
    ["openai", "gpt-5.2", undefined, []],
    ["openai", "gpt-5.2", "low", ["topP", "temperature"]],
    ["openai", "gpt-6.1-sol", "off", ["topP", "temperature"]],
    ["deepseek", "deepseek-v4-pro", undefined, ["topP", "temperature", "toolChoice"]],
    ["deepseek", "deepseek-v4-pro", "off", []],
    ["moonshot", "kimi-k3", undefined, ["topP", "temperature"]],
    ["ollama", "qwen3", undefined, ["toolChoice"]],
  ] as const)("for %s/%s at level %s go without %j, with a warning", async (name, id, level, left) => {
    const { provider, received } = await preset(name);
    const warnings = await warningsOf(provider, { id, level, ...SETTINGS });
    expect(warnings).toEqual(
      left.map((setting) => expect.stringContaining(`${setting} is not sent to ${name}/${id},`)),
    );
    const { top_p: topP, temperature, tool_choice: toolChoice } = received[0]?.body ?? {};
    const absent = Object.entries({ topP, temperature, toolChoice }).filter(([, value]) => value === undefined);
    expect(absent.map(([setting]) => setting)).toEqual(left);
  });

  test("cannot name a tool that the agent lacks", async () => {
    const { provider, received } = await endpoint("chat");
    expect(await warningsOf(provider, { toolChoice: { name: "Nope" } })).toEqual([expect.stringContaining('"Nope"')]);
    expect(received[0]?.body.tool_choice).toBeUndefined();
  });

  test.each([
    ["chat", "required"],
    ["anthropic", { type: "any" }],
  ] as const)("name a tool to llama.cpp on %s by offering no other", async (api, choice) => {
    const { provider, received } = await preset("llamacpp", greet, api);
    await ask(provider, { prompt, toolChoice: { name: "Grep" } });
    expect(received[0]?.body).toMatchObject({ tool_choice: choice, tools: [expect.anything()] });
    expect(received[0]?.raw).toContain("Grep");
  });

  test("show by the count that llama.cpp's Responses API has cut a reply", async () => {
    const { provider } = await preset("llamacpp", greet, "responses");
    const { stop, usage } = await ask(provider);
    expect([stop, (await ask(provider, { maxOutputTokens: usage.output })).stop]).toEqual(["end", "length"]);
  });

  test.each([
    [/temperature/, "Unsupported parameter: 'temperature'", "temperature is not sent"],
    [/top_p/, "`temperature` and `top_p` cannot both be specified", "topP is not sent"],
    [/tool_choice/, "Thinking mode does not support this tool_choice", "toolChoice is not sent"],
    [/reasoning_effort/, "`reasoning_effort` is not supported with this model", "level low is not sent"],
    [/:64000/, "max_tokens is too large: 64000. This model supports at most 16,384 tokens", "lowered to 16384"],
    [/:64000/, "maxOutputTokens of 64000 but the range is from 1 (inclusive) to 8193 (exclusive)", "lowered to 8192"],
  ])("that match %s are refused once, and then left out with a warning", async (pattern, message, warning) => {
    const { provider, received } = await endpoint("chat", refusing(pattern, message));
    const question = { ...SETTINGS, level: "low", maxOutputTokens: 64_000 } as const;
    expect(await warningsOf(provider, question)).toEqual([expect.stringContaining(warning)]);
    expect(await warningsOf(provider, question)).toEqual([expect.stringContaining(warning)]);
    expect(received).toHaveLength(3);
  });

  test("are refused value by value, and siblings that were all refused all go on", async () => {
    const { provider, received } = await endpoint("chat", refusing(/"temperature":2/, "temperature: range: 0..1"));
    const hot = await Promise.all([1, 2, 3].map(() => warningsOf(provider, { temperature: 2 })));
    expect(hot.flat()).toHaveLength(3);
    await ask(provider, { temperature: 0.2 });
    expect(received.at(-1)?.body.temperature).toBe(0.2);
  });

  test("that were not sent are not blamed", async () => {
    const { provider, received } = await endpoint("chat", refusing(/./, "temperature, stream_options: no"));
    expect((await failure(provider)).fault).toBe("rejected");
    expect(received).toHaveLength(2);
  });
});

describe("a server's quirk", () => {
  const thought = {
    type: "reasoning",
    model: "test/model",
    text: "hm",
    data: { type: "chat", field: "reasoning" },
  } as const;
  const messages = [
    user("hi"),
    assistant(thought, call("toolu_01A")),
    user(result("toolu_01A", say("ok"))),
    user("more"),
  ];

  test.each([
    ["responses", "gpt-5.5", /summary/, "Your organization must be verified to generate reasoning summaries."],
    ["responses", "gpt-6.1-sol", /prompt_cache/, "Unknown parameter: 'input[0].content[0].prompt_cache_breakpoint'."],
    ["anthropic", "claude-opus-5", /display/, "thinking.adaptive.display: Extra inputs are not permitted"],
    ["gemini", "model", /"id"/, "Invalid JSON payload. Unknown name \"id\" at 'contents[1].parts[0].function_call'"],
    [
      "chat",
      "model",
      /"max_tokens/,
      "'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead.",
    ],
    ["chat", "model", /stream_options/, "Unrecognized request argument supplied: stream_options"],
    [
      "chat",
      "model",
      /id":"(?![a-z\d]{9}")/i,
      "Tool call id was toolu_01A but must be a-z, A-Z, 0-9, with a length of 9.",
    ],
    ["chat", "model", /"ok"\},\{"role":"user/, "Unexpected role 'user' after role 'tool'"],
    [
      "chat",
      "model",
      /^(?!.*"reasoning_content":"[^"])/,
      "thinking is enabled but reasoning_content is missing in assistant tool call message",
    ],
    ["chat", "model", /"reasoning":/, "'messages.2' : property 'reasoning' is unsupported"],
  ] as const)("on %s for %s, shown by refusing %s, is learnt in one try", async (api, id, pattern, message) => {
    const { provider, received } = await endpoint(api, refusing(pattern, message));
    expect(await warningsOf(provider, { id, messages, cacheMarks: ["prompt"] })).toEqual([]);
    await ask(provider, { id, messages, cacheMarks: ["prompt"] });
    expect(received).toHaveLength(3);
  });

  test("is known beforehand of Mistral, which takes no user message after a result", async () => {
    const { provider, received } = await preset("mistral");
    await ask(provider, { messages: [...messages.slice(0, 2), user(result("toolu_01A"), "and"), user("more")] });
    const roles = received[0]?.body.messages.map(({ role }: { role: string }) => role);
    expect(roles.join(" ")).toBe("system user assistant tool assistant user assistant user");
    expect(received[0]?.body.stream_options).toBeUndefined();
  });
});

test("a pattern that llama.cpp cannot turn into a grammar is left out, and a parameter of that name is not", async () => {
  const said = "JSON schema conversion failed:\nPattern must start with '^' and end with '$'";
  const { provider, received } = await preset("openai", refusing(/"pattern":"/, said), "chat");
  const inputSchema = { type: "object", properties: { pattern: { type: "string", pattern: "\\S" } } };
  await ask(provider, { prompt: { system: "", tools: [{ name: "Find", description: "", inputSchema }] } });
  expect(received.at(-1)?.raw).toContain('"properties":{"pattern":{"type":"string"}}');
});

test("pings, comments and empty chunks are keep-alives, and a reply's own events are not", async () => {
  const chunk = (delta: object, more = {}) =>
    `data: ${JSON.stringify({ id: Math.random(), choices: [{ delta, ...more }] })}\n\n`;
  const pieces = [
    ": wait\n\n",
    "event: ping\ndata: {}\n\n",
    chunk({}),
    chunk({ content: "" }),
    chunk({ content: "hi" }),
  ];
  const kinds: unknown[] = [];
  let send = () => {};
  const { provider } = await preset("groq", (response) => {
    response.writeHead(200, { "content-type": "text/event-stream" }).flushHeaders();
    const rest = [...pieces];
    send = () => {
      const piece = rest.shift();
      if (piece) response.write(piece);
      else if (!response.writableEnded) response.end(`${chunk({}, { finish_reason: "stop" })}data: [DONE]\n\n`);
    };
  });
  await ask(provider, { onActivity: (kind) => kinds.push(kind) && send() });
  expect(kinds.slice(1, 6)).toEqual(["keep-alive", "keep-alive", "keep-alive", "keep-alive", undefined]);
});
