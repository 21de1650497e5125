import { describe, expect, onTestFinished, test } from "vitest";
import {
  attempts,
  call,
  type ProviderServer,
  type ProviderServerOptions,
  type Script,
  startProviderServer,
} from "../index.js";

const PATHS = { anthropic: "messages", chat: "chat/completions", responses: "responses" };
type Wire = keyof typeof PATHS;

async function start(script: Script = {}, options?: ProviderServerOptions): Promise<ProviderServer> {
  const server = await startProviderServer(script, options);
  onTestFinished(server.close);
  return server;
}

const user = (content: unknown) => ({ role: "user", content });
const assistant = (content: unknown) => ({ role: "assistant", content });

function post(server: ProviderServer, wire: Wire, messages: unknown[], more: object = {}): Promise<Response> {
  const body = wire === "responses" ? { input: messages } : { messages, max_tokens: 2000 };
  return fetch(`${server.url}/v1/${PATHS[wire]}`, {
    method: "POST",
    headers: { "anthropic-version": "2023-06-01", "x-api-key": "test-key" },
    body: JSON.stringify({ model: "some-model", ...body, ...more }),
  });
}

async function json(response: Promise<Response>) {
  return JSON.parse(await (await response).text());
}

describe("a script", () => {
  test("is followed from the last marker, by the replies that the conversation holds", async () => {
    const server = await start({ a: ["first", "second"], b: ["other"], "*": "anyone" });
    const said = async (...messages: unknown[]) => (await json(post(server, "anthropic", messages))).content[0].text;
    const begun = [user("[[a]] go"), assistant("x")];
    expect(await said(...begun, user("more"))).toBe("second");
    expect(await said(user("[[a]] go"))).toBe("first");
    expect(await said(...begun, user("[[b]] fork"))).toBe("other");
    expect(await said(...begun, user("more"), assistant("y"), user("more"))).toBe("a done");
    expect(await said(user("[[constructor]]"))).toBe("anyone");
  });

  test("can fail an attempt, with headers, and answer the next", async () => {
    const server = await start({ a: [attempts({ status: 429, headers: { "retry-after": "3" } }, "fine")] });
    const first = await post(server, "chat", [user("[[a]]")]);
    expect([first.status, first.headers.get("retry-after")]).toEqual([429, "3"]);
    expect((await post(server, "chat", [user("[[a]]")])).status).toBe(200);
  });

  test("that throws is reported among the refusals", async () => {
    const server = await start({ a: () => Promise.reject(new Error("oops")) });
    expect((await post(server, "chat", [user("[[a]]")])).status).toBe(400);
    expect(server.refused).toEqual([expect.stringContaining("oops")]);
  });
});

describe.each([
  ["anthropic", "message_stop"],
  ["chat", "[DONE]"],
  ["responses", "response.completed"],
] as const)("%s", (wire, ending) => {
  const stream = (server: ProviderServer, text: string) => post(server, wire, [user(text)], { stream: true });

  test("ends a whole stream, and not a broken one", async () => {
    const server = await start({ cut: { text: "x", cut: true }, busy: { text: "x", cut: "overloaded" } });
    expect(await (await stream(server, "[[a]]")).text()).toContain(ending);
    await expect(stream(server, "[[cut]]").then((response) => response.text())).rejects.toThrow();
    const overloaded = await (await stream(server, "[[busy]]")).text();
    expect(overloaded).toMatch(/overloaded/i);
    expect(overloaded).not.toContain(ending);
  });

  test("refuses a wrong key, and a conversation past the context limit", async () => {
    expect((await stream(await start({}, { apiKey: "another" }), "hello")).status).toBe(401);
    const overflow = await stream(await start({}, { contextLimit: 100 }), "word ".repeat(100));
    expect(await overflow.text()).toMatch(/prompt is too long|context_length_exceeded/);
  });
});

const use = (id: string) => ({ type: "tool_use", id, name: "Look", input: {} });
const result = (id: string) => ({ type: "tool_result", tool_use_id: id, content: "found" });
const marked = (text: string) => ({ type: "text", text, cache_control: { type: "ephemeral" } });
const hello = [user("hello")];
const tool = (name: string, input_schema: object = { type: "object" }) => ({ name, input_schema });
const chatTools = [{ type: "function", function: { name: "Look", parameters: { type: "object" } } }];

test.each<[string, Wire, unknown[], object?]>([
  ["has no result", "anthropic", [...hello, assistant([use("a")]), user("next")]],
  ["answers no call", "anthropic", [user([result("a")])]],
  ["two results", "anthropic", [...hello, assistant([use("a")]), user([result("a"), result("a")])]],
  ["must come first", "anthropic", [...hello, assistant([use("a")]), user("wait"), user([result("a")])]],
  ["used twice", "anthropic", [...hello, assistant([use("a"), use("a")]), user([result("a")])]],
  ["must match pattern", "anthropic", [...hello, assistant([use("a.1")]), user([result("a.1")])]],
  ["blank", "anthropic", [user(" ")]],
  ["no content", "anthropic", [...hello, user([])]],
  ["surrogate", "anthropic", [user("\ud83d")]],
  ["must end with", "anthropic", [...hello, assistant("hi")]],
  ["cache breakpoints", "anthropic", [user([..."abcde"].map(marked))]],
  ["temperature", "anthropic", hello, { temperature: 0 }],
  ["max_tokens", "anthropic", hello, { max_tokens: undefined }],
  ["name not allowed", "anthropic", hello, { tools: [tool("a.b")] }],
  ["plain object", "anthropic", hello, { tools: [tool("a", { type: "object", anyOf: [] })] }],
  ["below max_tokens", "anthropic", hello, { thinking: { type: "enabled", budget_tokens: 2000 } }],
  [
    "enabled is not",
    "anthropic",
    hello,
    { model: "claude-opus-4-7", thinking: { type: "enabled", budget_tokens: 1024 } },
  ],
  ["adaptive", "anthropic", hello, { model: "claude-sonnet-4-20250514", thinking: { type: "adaptive" } }],
  ["tools", "chat", hello, { tools: [] }],
  ["max_completion_tokens", "chat", hello, { model: "o3" }],
  ["reasoning_effort", "chat", hello, { model: "gpt-5.5", tools: chatTools, max_tokens: undefined }],
  [
    "has no result",
    "responses",
    [...hello, { type: "function_call", call_id: "a", name: "Look", arguments: "{}" }, ...hello],
  ],
  ["input_text is not allowed", "responses", [...hello, assistant([{ type: "input_text", text: "hi" }]), ...hello]],
])("refuses: %s (%s)", async (reason, wire, messages, more) => {
  const server = await start();
  expect((await post(server, wire, messages, more)).status).toBe(400);
  expect(server.refused).toEqual([expect.stringContaining(reason)]);
});

describe("reasoning", () => {
  const thinker = { a: [{ thinking: "hmm", ...call("Look") }] };
  const task = user("[[a]] go");

  test("is bound to its prefix, but for cache marks", async () => {
    const server = await start(thinker);
    const [thinking, made] = (await json(post(server, "anthropic", [task]))).content;
    const goOn = (first: unknown, blocks: unknown[], more?: object) =>
      post(server, "anthropic", [first, assistant([...blocks, made]), user([result(made.id)])], more);
    await goOn(user([marked("[[a]] go")]), [thinking]);
    await goOn(task, [], { system: "changed" });
    expect(server.refused).toEqual([]);
    await goOn(task, [thinking], { system: "changed" });
    await goOn(user("[[a]] changed"), [thinking]);
    await goOn(task, [{ ...thinking, thinking: "changed" }]);
    expect(server.refused.map((reason) => /different conversation|altered/.exec(reason)?.[0])).toEqual([
      "different conversation",
      "different conversation",
      "altered",
    ]);
  });

  test("items must come back, encrypted and in order", async () => {
    const server = await start(thinker);
    const include = ["reasoning.encrypted_content"];
    const [reasoning, made] = (await json(post(server, "responses", [task], { include }))).output;
    const output = { type: "function_call_output", call_id: made.call_id, output: "found" };
    const status = async (...items: unknown[]) => (await post(server, "responses", [task, ...items, output])).status;
    expect(await status(reasoning, made)).toBe(200);
    expect(await status({ ...made, id: undefined })).toBe(200);
    expect(await status(made)).toBe(400);
    expect(await status(made, reasoning)).toBe(400);
    expect(await status({ ...reasoning, encrypted_content: null }, made)).toBe(400);
  });

  test("must go back to DeepSeek with its calls", async () => {
    const server = await start(thinker);
    const { message } = (await json(post(server, "chat", [task]))).choices[0];
    const output = { role: "tool", tool_call_id: message.tool_calls[0].id, content: "found" };
    const status = async (sent: object) =>
      (await post(server, "chat", [task, sent, output], { model: "deepseek-chat" })).status;
    expect([await status(message), await status({ ...message, reasoning_content: undefined })]).toEqual([200, 400]);
  });
});

describe("the prompt cache", () => {
  const long = "word ".repeat(2000);
  const plain = (count: number) => Array.from({ length: count }, () => ({ type: "text", text: "more" }));

  test.each([
    ["is read at a later mark", [marked(long)], [{ type: "text", text: long }, ...plain(5), marked("end")], true],
    [
      "is not seen from 20 blocks away",
      [marked(long)],
      [{ type: "text", text: long }, ...plain(19), marked("end")],
      false,
    ],
    ["is written only at marks", [{ type: "text", text: long }], [marked(long)], false],
    ["holds no short prefix", [marked("short")], [marked("short")], false],
  ])("%s", async (_, first, second, isRead) => {
    const server = await start();
    await json(post(server, "anthropic", [user(first)]));
    const { usage } = await json(post(server, "anthropic", [user(second)]));
    expect(usage.cache_read_input_tokens > 0).toBe(isRead);
  });

  test("cannot be read before the first reply begins", async () => {
    const ask = () => json(post(server, "anthropic", [user([marked(long)])]));
    const server: ProviderServer = await start({
      "*": ({ attempt }) => (attempt === 0 ? ask().then(() => "late") : "early"),
    });
    await ask();
    await ask();
    expect(server.requests.map(({ usage }) => usage.cacheRead > 0)).toEqual([false, false, true]);
    expect(server.peak).toBe(2);
  });
});
