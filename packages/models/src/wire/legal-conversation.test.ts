import type { Message } from "@covey/contracts";
import { startProviderServer } from "@covey/testing";
import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import {
  APIS,
  ask,
  assistant,
  call,
  endpoint,
  KEY,
  png,
  providerNamed,
  result,
  say,
  sentFor,
  user,
} from "../../test/harness.js";
import { ANTHROPIC_IMAGES } from "./images.js";
import { toJson } from "./json.js";
import { legalConversation } from "./legal-conversation.js";
import { CALL_IDS } from "./names.js";

const words = fc.constantFrom("plain", "", " \n", "half \ud83d pair", "\udc00", '"\\ud800"', "🦆");
const ids = fc.constantFrom("a", "b", "call_0", "call_1", "a_1", "", "functions.Read:0", "x".repeat(90));
const block = fc.oneof({ weight: 4, arbitrary: words.map(say) }, fc.constant(png(3)));
const results = fc
  .tuple(ids, fc.array(block, { maxLength: 2 }), fc.boolean())
  .map(([id, content, isError]) => ({ ...result(id, ...content), isError }));
const calls = fc
  .tuple(ids, words, fc.constantFrom("Read", "", "no such tool"))
  .map(([id, word, name]) => call(id, { word }, name));
const foreignReasoning = fc.constant({
  type: "reasoning" as const,
  model: "other/model",
  text: "Hmm",
  data: { type: "thinking" },
});
const userMessage = fc.array(fc.oneof(block, results), { maxLength: 3 }).map((parts) => user(...parts));
const assistantMessage = fc
  .array(fc.oneof(words, calls, foreignReasoning), { maxLength: 3 })
  .map((parts) => assistant(...parts));
const logs = fc
  .tuple(fc.array(fc.oneof(userMessage, assistantMessage), { maxLength: 8 }), userMessage)
  .map(([earlier, last]): Message[] => [...earlier, last]);

test.each(APIS)("a strict %s server accepts whatever the log holds", async (api) => {
  const server = await startProviderServer({});
  onTestFinished(server.close);
  const provider = providerNamed("test", { providers: { test: { api, baseUrl: server.url, apiKey: KEY } } });
  const property = fc.asyncProperty(
    logs,
    words,
    fc.array(fc.nat(9), { maxLength: 4 }),
    async (messages, system, cacheMarks) => {
      await ask(provider, { messages, prompt: { system, tools: [] }, cacheMarks });
      expect(server.refused).toEqual([]);
    },
  );
  await fc.assert(property, { seed: 5, numRuns: 200 });
});

test("what was sent stays as it was when the conversation grows", () => {
  const legal = (messages: Message[]) => legalConversation(messages, ANTHROPIC_IMAGES).messages;
  const property = fc.property(logs, logs, (earlier, later) => {
    const before = legal(earlier);
    expect(legal([...earlier, ...later]).slice(0, before.length)).toEqual(before);
  });
  fc.assert(property, { seed: 6, numRuns: 300 });
});

test("each result stays with its call when ids are repeated, and a stray one is kept as text", async () => {
  const turn = (answer: string) => [assistant(call("call:0", { answer })), user(result("call:0", say(answer)))];
  const { messages } = await sentFor("chat", {
    messages: [user("go"), ...turn("one"), ...turn("two"), user(result("lost", say("three")))],
  });
  expect(messages[3]).toEqual({ role: "tool", tool_call_id: messages[2].tool_calls[0].id, content: "one" });
  expect(messages[5]).toEqual({ role: "tool", tool_call_id: messages[4].tool_calls[0].id, content: "two" });
  expect(messages[6].content).toContain("three");
});

test("a paused reply goes back as it is", async () => {
  const { messages } = await sentFor("anthropic", { messages: [user("go"), assistant("So far")] });
  expect(messages.at(-1)).toEqual({ role: "assistant", content: [say("So far")] });
});

test("text changes only where it holds half a surrogate pair", () => {
  const text = fc.string({ unit: fc.constantFrom("\\", "u", "d", "8", "0", "\ud800", "\udc00", '"'), maxLength: 14 });
  const property = fc.property(text, (value) => JSON.parse(toJson(value)) === value.toWellFormed());
  fc.assert(property, { seed: 7, numRuns: 2000, examples: [["\\ud800"], ["\\\ud800"]] });
});

test.each(APIS)("%s serialises each message and prompt once", async (api) => {
  let serialised = 0;
  const counted = { toJSON: () => ({ reading: ++serialised }) };
  const prompt = {
    system: "",
    get tools() {
      serialised++;
      return [];
    },
  };
  const messages = [user("go"), assistant(call("a", counted)), user(result("a", say("ok")))];
  const usage = { input_tokens: 1, prompt_tokens: 1 };
  const gemini = { candidates: [{ finishReason: "STOP" }], usageMetadata: { promptTokenCount: 1 } };
  const { provider } = await endpoint(api, (response) =>
    response.end(JSON.stringify({ content: [], output: [], choices: [{ finish_reason: "stop" }], usage, ...gemini })),
  );
  await ask(provider, { prompt, messages });
  await ask(provider, { prompt, messages: [...messages, user("again")] });
  expect(serialised).toBe(2);
});

test("a long conversation that grows, forks and is rewritten comes out as it would if seen for the first time", () => {
  const more = fc.array(fc.oneof(userMessage, assistantMessage), { maxLength: 3 });
  const start = fc.array(fc.oneof(userMessage, assistantMessage), { minLength: 32, maxLength: 40 });
  const changes = fc.array(
    fc.record({ from: fc.nat(), replace: fc.option(fc.nat(31), { freq: 2 }), more, short: fc.boolean() }),
    { maxLength: 8 },
  );
  const property = fc.property(start, changes, (first, steps) => {
    const seen: Message[][] = [first];
    legalConversation(first, ANTHROPIC_IMAGES);
    for (const { from, replace, more, short } of steps) {
      const base = seen[from % seen.length];
      const given = [...(replace === null ? base : base.with(replace, user(say("other")))), ...more];
      const callIds = short ? CALL_IDS.short : CALL_IDS.common;
      const afresh = legalConversation(structuredClone(given), ANTHROPIC_IMAGES, callIds);
      expect(legalConversation(given, ANTHROPIC_IMAGES, callIds)).toEqual(afresh);
      seen.push(given);
    }
  });
  fc.assert(property, { seed: 7, numRuns: 100 });
});
