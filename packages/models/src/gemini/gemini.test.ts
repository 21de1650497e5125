import type { Message, ReplyPart } from "@covey/contracts";
import { compact } from "@covey/internal";
import { startProviderServer } from "@covey/testing";
import fc from "fast-check";
import { describe, expect, onTestFinished, test } from "vitest";
import {
  ask,
  assistant,
  call,
  drip,
  endpoint,
  failure,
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

const id = "gemini-3.8-flash";
const chunk = (parts: object[], finishReason?: string) => ({ candidates: [{ content: { parts }, finishReason }] });
const usageMetadata = {
  promptTokenCount: 100,
  cachedContentTokenCount: 60,
  candidatesTokenCount: 7,
  thoughtsTokenCount: 5,
};
const read = (n: number) => ({ id: `c${n}`, name: "Read", args: { n } });
const CHUNKS = [
  { ...chunk([{ text: "Both", thought: true }]), usageMetadata: { trafficType: "ON_DEMAND" } },
  chunk([{ text: " files.", thought: true }, { text: "é" }]),
  chunk([{ text: "🦆" }, { functionCall: read(1), thoughtSignature: "sig" }], "STOP"),
  { ...chunk([{ functionCall: read(2) }, { text: "" }], "STOP"), usageMetadata },
];
const signed = (on: string, signature: string): ReplyPart => ({
  type: "reasoning",
  model: `test/${id}`,
  text: "",
  data: { type: "gemini", on, signature },
  portable: true,
});
const PARTS: ReplyPart[] = [
  { type: "reasoning", model: `test/${id}`, text: "Both files.", data: null },
  { type: "text", text: "é🦆" },
  signed("call", "sig"),
  call("c1", { n: 1 }),
  call("c2", { n: 2 }),
];
const REPLY = { parts: PARTS, stop: "end", usage: { input: 40, output: 12, cacheRead: 60, cacheWrite: 0 } };

describe("replies", () => {
  test("are the same wherever the bytes are split", async () => {
    let cuts: number[] = [];
    const { provider } = await endpoint("gemini", (response) => drip(response, sse(...CHUNKS), cuts));
    const property = fc.asyncProperty(fc.array(fc.nat(), { maxLength: 8 }), async (chosen) => {
      cuts = chosen;
      expect(await ask(provider, { id })).toEqual(REPLY);
    });
    await fc.assert(property, { seed: 1, numRuns: 30 });
  });

  test("may come as a list", async () => {
    expect(await replyTo("gemini", CHUNKS, { id })).toEqual(REPLY);
  });

  test("give a signature that follows the text to that text", async () => {
    const body = sse(chunk([{ text: "Done." }]), chunk([{ text: "", thoughtSignature: "late" }], "STOP"));
    const { parts } = await replyTo("gemini", body, { id });
    const { contents } = await sentFor("gemini", { id, messages: [user("hi"), assistant(...parts), user("more")] });
    expect(contents[1].parts).toEqual([{ text: "Done.", thoughtSignature: "late" }]);
  });

  test.each([
    [chunk([{ functionCall: read(1) }], "MAX_TOKENS"), { stop: "length" }],
    [chunk([{ functionCall: read(1) }], "SAFETY"), { stop: "refusal", refusal: "SAFETY" }],
    [{ candidates: [{ finishReason: "RECITATION" }] }, { stop: "refusal", refusal: "RECITATION" }],
    [
      { promptFeedback: { blockReason: "OTHER", blockReasonMessage: "No." } },
      { stop: "refusal", refusal: "OTHER: No." },
    ],
  ])("that end with %j run no call", async (last, expected) => {
    expect(await replyTo("gemini", sse(last))).toMatchObject({ parts: [], ...expected });
  });

  test.each([
    [chunk([], "MALFORMED_FUNCTION_CALL"), "transient"],
    [chunk([], "UNEXPECTED_TOOL_CALL"), "transient"],
    [chunk([], "OTHER"), "transient"],
    [chunk([{ text: "and no finish reason" }]), "transient"],
    [{ error: { code: 503, message: "The model is overloaded.", status: "UNAVAILABLE" } }, "rate_limit"],
    [{ error: { code: 400, message: "Corrupted thought signature." } }, "stale_reasoning"],
  ])("fail on %j as %s, with what was billed", async (last, fault) => {
    const error = await failureOn("gemini", respond(200, sse({ usageMetadata }, last)));
    expect([error.fault, error.details.usage]).toEqual([fault, REPLY.usage]);
  });
});

describe("requests", () => {
  const messages = [
    user("hi"),
    assistant(...PARTS),
    user(result("c1", png(5)), { ...result("c2", say("no")), isError: true }, "and hurry"),
  ];
  const image = { inlineData: { mimeType: "image/png", data: png(5).data } };

  test("name the model in the path, and hold the whole conversation", async () => {
    const { provider, received } = await endpoint("gemini");
    await ask(provider, { id, messages });
    expect(received[0]).toMatchObject({
      url: `/v1beta/models/${id}:streamGenerateContent?alt=sse`,
      headers: { "x-goog-api-key": KEY },
    });
    expect(received[0]?.body).toEqual({
      systemInstruction: { parts: [{ text: "Be brief." }] },
      contents: [
        { role: "user", parts: [{ text: "hi" }] },
        {
          role: "model",
          parts: [{ text: "é🦆" }, { functionCall: read(1), thoughtSignature: "sig" }, { functionCall: read(2) }],
        },
        {
          role: "user",
          parts: [
            { functionResponse: { id: "c1", name: "Read", response: { output: expect.any(String) }, parts: [image] } },
            { functionResponse: { id: "c2", name: "Read", response: { error: "no" } } },
          ],
        },
        { role: "user", parts: [{ text: "and hurry" }] },
      ],
      generationConfig: { maxOutputTokens: 4096, thinkingConfig: { includeThoughts: true } },
    });
  });

  test("to Gemini 2.5 have no other model's signature, and show images after the results", async () => {
    const { contents } = await sentFor("gemini", { id: "gemini-2.5-flash", messages });
    expect(JSON.stringify(contents.slice(0, 3))).not.toMatch(/thoughtSignature|inlineData/);
    expect(contents[3].parts).toContainEqual(image);
  });

  test("to Vertex AI have no call ids", async () => {
    const { url, received } = await serve(greet);
    const baseUrl = `${url}/v1/projects/p/locations/global/publishers/google`;
    await ask(providerNamed("test", { providers: { test: { api: "gemini", baseUrl } } }), { id, messages });
    expect(received[0]?.raw).not.toContain('"id"');
  });

  test("have a note in place of a GIF", async () => {
    const gif = { type: "image", mediaType: "image/gif", data: "R0lGODlhAQABAAAAACw=" } as const;
    const { contents } = await sentFor("gemini", { id, messages: [user(gif)] });
    expect(contents[0].parts).toEqual([{ text: expect.stringContaining("GIF") }]);
  });

  test.each([
    ["gemini-2.0-flash", "high", undefined],
    ["gemini-2.5-flash", "off", { thinkingBudget: 0 }],
    ["gemini-2.5-flash", "max", { includeThoughts: true, thinkingBudget: 24_576 }],
    ["gemini-2.5-flash-lite", undefined, undefined],
    ["gemini-2.5-pro", "off", { includeThoughts: true, thinkingBudget: 1024 }],
    ["gemini-3-pro-preview", "medium", { includeThoughts: true, thinkingLevel: "HIGH" }],
    ["gemini-3.5-flash", "off", { includeThoughts: true, thinkingLevel: "MINIMAL" }],
    ["gemini-3.8-flash", "off", { includeThoughts: true, thinkingLevel: "LOW" }],
    ["gemini-pro-latest", "max", { includeThoughts: true, thinkingLevel: "HIGH" }],
  ] as const)("ask %s for the level %s", async (model, level, expected) => {
    const { generationConfig } = await sentFor("gemini", { id: model, level, maxOutputTokens: 64_000 });
    expect(generationConfig.thinkingConfig).toEqual(expected);
  });
});

describe("against a strict server", () => {
  async function start() {
    const look = { calls: [{ name: "Read", input: {} }] };
    const server = await startProviderServer({ a: [look, "done"], bad: { calls: [{ name: "Read", input: "{" }] } });
    onTestFinished(server.close);
    return { server, provider: providerNamed("test", { providers: { test: { api: "gemini", baseUrl: server.url } } }) };
  }

  test("a signature outlives storage and compaction, and has a stand-in once it is gone", async () => {
    const { server, provider } = await start();
    const { parts } = await ask(provider, { id, messages: [user("[[a]]")] });
    const callId = parts.find((part) => part.type === "call")?.id ?? "";
    const stored: Message[] = JSON.parse(JSON.stringify([user("[[a]]"), assistant(...parts), user(result(callId))]));
    await ask(provider, { id, messages: compact(stored, { clearBefore: 3 }) });
    await ask(provider, { id, messages: compact(stored, { allReasoning: true }) });
    await ask(provider, { id: "gemini-4-neon", messages: stored });
    const standIns = server.requests.slice(1).map(({ body }) => JSON.stringify(body).includes("skip_thought"));
    expect([standIns, server.refused]).toEqual([[false, true, true], []]);
  });

  test("an unsigned call is refused", async () => {
    const { server } = await start();
    const contents = [
      { role: "user", parts: [{ text: "hi" }] },
      { role: "model", parts: [{ functionCall: { name: "Read" } }] },
      { role: "user", parts: [{ functionResponse: { name: "Read", response: { output: "x" } } }] },
    ];
    const body = JSON.stringify({ contents });
    await fetch(`${server.url}/v1beta/models/${id}:generateContent`, { method: "POST", body });
    expect(server.refused).toEqual([expect.stringContaining("missing a thought_signature")]);
  });

  test("a call that the model wrote badly is worth another try", async () => {
    const { provider } = await start();
    expect((await failure(provider, { id, messages: [user("[[bad]]")] })).fault).toBe("transient");
  });
});
