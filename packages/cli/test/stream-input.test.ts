import { call, delegate } from "@covey/testing";
import { expect, test } from "vitest";
import { MODELS } from "../../bootstrap/test/repository.js";
import { profile, until, workspace } from "./harness.js";

const OUTPUT = ["-p", "--output-format", "stream-json"];
const STREAMED = [...OUTPUT, "--input-format", "stream-json", "--model", MODELS.anthropic];
const PNG = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==";

const user = (content: unknown): string => `${JSON.stringify({ type: "user", message: { role: "user", content } })}\n`;
const control = (id: string, request: object): string =>
  `${JSON.stringify({ type: "control_request", request_id: id, request })}\n`;
const linesOf = (stdout: string, type?: string) =>
  stdout
    .split("\n")
    .slice(0, -1)
    .map((line) => JSON.parse(line))
    .filter((line) => !type || line.type === type);

/** Puts messages together as a client of the Messages API does, and fails on an event that is out of place. */
function assemble(events) {
  const messages = [];
  let [message, block, json] = [undefined, undefined, ""];
  for (const event of events) {
    expect(message === undefined).toBe(event.type === "message_start");
    expect(block !== undefined).toBe(/^content_block_(delta|stop)$/.test(event.type));
    if (event.type === "message_start") message = event.message;
    if (event.type === "content_block_start") block = event.content_block;
    if (event.type === "content_block_start") message.content.push(block);
    if ("index" in event) expect(event.index).toBe(message.content.length - 1);
    if (event.delta?.text) block.text += event.delta.text;
    if (event.delta?.thinking) block.thinking += event.delta.thinking;
    json += event.delta?.partial_json ?? "";
    if (event.type === "content_block_stop" && json) block.input = JSON.parse(json);
    if (event.type === "content_block_stop") [block, json] = [undefined, ""];
    if (event.type === "message_delta") Object.assign(message, event.delta, { usage: event.usage });
    if (event.type === "message_stop") messages.push(message);
    if (event.type === "message_stop") message = undefined;
  }
  expect(message).toBeUndefined();
  return messages;
}

test.each(["anthropic", "chat"] as const)("stream events add up to each agent's messages, on %s", async (wire) => {
  const ws = workspace();
  const calls = [...call("Read", { file_path: "a" }).calls, ...delegate("a").calls];
  await ws.model({
    root: [{ thinking: "Hm.", text: "Looking.", calls }, "Done."],
    a: ({ attempt }) => ({
      thinking: "Well.",
      text: "A whole answer. ".repeat(20),
      ...(attempt === 0 && { cut: true }),
    }),
  });
  const { stdout } = await ws.covey(...OUTPUT, "[[root]]", "--model", MODELS[wire], "--include-partial-messages");
  const callers = new Set(linesOf(stdout, "assistant").map((line) => line.parent_tool_use_id));
  expect(callers.size).toBe(2);
  for (const caller of callers) {
    const own = (type: string) => linesOf(stdout, type).filter((line) => line.parent_tool_use_id === caller);
    const messages = assemble(own("stream_event").map(({ event }) => event));
    expect(messages.filter((each) => !each.stop_reason)).toHaveLength(caller ? 1 : 0);
    expect(messages.filter((each) => each.stop_reason)).toMatchObject(own("assistant").map(({ message }) => message));
  }
});

test("a result's usage by model adds up to its totals, resumes included", async () => {
  const ws = workspace({ ".covey/agents/s.md": profile("small", "model: anthropic/claude-haiku-4-5") });
  const first = await ws.run({ root: [delegate("a", { subagent_type: "small" }), "ok"] });
  const { json } = await ws.run(
    { again: [{ text: "ok", delayMs: 30 }] },
    { prompt: "[[again]]", args: ["--resume", first.json.session_id] },
  );
  const rows = Object.values(json.modelUsage);
  expect(Object.keys(json.modelUsage)).toEqual([MODELS.anthropic, "anthropic/claude-haiku-4-5"]);
  expect(rows[0].costUSD + rows[1].costUSD).toBeCloseTo(json.total_cost_usd, 9);
  expect(rows[0].outputTokens + rows[1].outputTokens).toBe(json.usage.output_tokens);
  expect(rows[1].contextWindow).toBe(200_000);
  expect(json.stop_reason).toBe("end_turn");
  expect(json.duration_api_ms).toBeGreaterThanOrEqual(25);
});

test("prompts come one after another in one session, and one can be interrupted", async () => {
  const ws = workspace();
  const model = await ws.model({ one: "First.", two: { hang: true }, three: ({ heard }) => `Heard ${heard}` });
  const { child, output, done } = ws.start(STREAMED, { stdin: null });
  child.stdin.write(control("i", { subtype: "initialize", hooks: null }) + user("[[one]]"));
  await until(() => linesOf(output.stdout, "result").length === 1, "the first result");
  child.stdin.write(user("[[two]]"));
  await until(() => model.of("two").length > 0, "the second request");
  child.stdin.write(control("a", { subtype: "interrupt" }) + control("b", { subtype: "initialize", hooks: { X: [] } }));
  const image = { type: "image", source: { type: "base64", media_type: "image/png", data: PNG } };
  child.stdin.end(user([{ type: "text", text: "[[three]]" }, image]));
  const { stdout } = await done;
  const results = linesOf(stdout, "result");
  expect(results).toMatchObject([
    { result: "First.", num_turns: 1 },
    { is_error: true, stop_reason: null },
    { result: expect.stringContaining("[[one]]"), num_turns: 1 },
  ]);
  expect(new Set(results.map((result) => result.session_id)).size).toBe(1);
  expect(linesOf(stdout, "control_response").map(({ response }) => response)).toMatchObject([
    { request_id: "i", subtype: "success" },
    { request_id: "a", subtype: "success" },
    { request_id: "b", subtype: "error", error: expect.stringContaining("hooks") },
  ]);
  expect(linesOf(stdout, "user").at(-1).message.content).toContainEqual(image);
});

test("/compact and /cost are run, and not sent to the model", async () => {
  const ws = workspace();
  const model = await ws.model({});
  const { stdout } = await ws.start(STREAMED, { stdin: user("/compact") + user("/cost") }).done;
  expect(linesOf(stdout, "result").map(({ result }) => result)).toEqual([
    expect.stringContaining("too short"),
    expect.stringContaining("Cost of this session"),
  ]);
  expect(model.requests).toEqual([]);
});

test("a bad line is named, and costs the others nothing", async () => {
  const ws = workspace();
  await ws.model({ "*": ({ agent }) => agent });
  const bad = ["{oops\n", "null\n", user(" "), user([{ type: "document" }])];
  const stdin = `\ufeff${user("[[one]]").replace("\n", "\r\n")}\n${bad.join("")}${user("[[two]]").trim()}`;
  const { stdout, code } = await ws.start([...STREAMED, "[[task]]"], { stdin }).done;
  const expected = [/^task$/, /^one$/, /Line 3.*not JSON/, /Line 4.*form/, /empty/, /Line 6.*document/, /^two$/];
  expect(linesOf(stdout, "result").map(({ result }) => result)).toEqual(
    expected.map((text) => expect.stringMatching(text)),
  );
  expect(code).toBe(1);
  expect(await ws.covey("-p", "--input-format", "stream-json")).toMatchObject({ code: 2 });
});
