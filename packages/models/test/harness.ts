import { once } from "node:events";
import { createServer, type IncomingHttpHeaders, type Server, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { setImmediate as nextTurn } from "node:timers/promises";
import {
  type Block,
  type Message,
  type ModelReply,
  type ModelRequest,
  type Provider,
  ProviderError,
  type ProviderSettings,
  type ReasoningLevel,
  type ReplyPart,
  type ResultPart,
  type Settings,
  type StreamOptions,
} from "@covey/contracts";
import { onTestFinished } from "vitest";
import { createProviders } from "../src/index.js";

export const KEY = "secret-key-0123456789";
export const APIS = ["anthropic", "chat", "responses", "gemini"] as const;
export type Api = (typeof APIS)[number];

type Sources = Partial<Pick<Settings, "providers">> & { env?: Record<string, string> };

export function providerNamed(name: string, { providers = {}, env = {} }: Sources = {}): Provider {
  const provider = createProviders({ settings: { providers }, env }).find((found) => found.name === name);
  if (!provider) throw new Error(`No provider is named ${name}`);
  return provider;
}

export interface Received {
  url: string;
  headers: IncomingHttpHeaders;
  raw: string;
  body: ReturnType<typeof JSON.parse>;
  /** Tells connections apart. */
  port: number | undefined;
  closed: Promise<unknown>;
}

export type Answer = (response: ServerResponse, request: Received) => unknown;

/** A loopback server that lasts for one test. */
export async function serve(answer: Answer): Promise<{ url: string; received: Received[]; server: Server }> {
  const received: Received[] = [];
  const server = createServer(async (incoming, response) => {
    if (incoming.method === "GET") return void response.writeHead(404).end();
    const { url = "", headers, socket } = incoming;
    const closed = once(response, "close");
    const raw = await text(incoming);
    const request = { url, headers, raw, body: JSON.parse(raw), port: socket.remotePort, closed };
    received.push(request);
    await answer(response, request);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, received, server };
}

/** The provider `test`, aimed at a server of its own. */
export async function endpoint(api: Api, answer: Answer = greet, settings: ProviderSettings = {}) {
  const server = await serve(answer);
  const test = { api, baseUrl: server.url, apiKey: KEY, ...settings };
  return { ...server, provider: providerNamed("test", { providers: { test } }) };
}

export function sse(...events: unknown[]): string {
  return events.map((event) => `data: ${typeof event === "string" ? event : JSON.stringify(event)}\n\n`).join("");
}

export const HELLO: Record<Api, string> = {
  anthropic: sse(
    { type: "message_start", message: { usage: { input_tokens: 3, output_tokens: 1 } } },
    { type: "content_block_start", index: 0, content_block: { type: "text", text: "hello" } },
    { type: "message_delta", delta: { stop_reason: "end_turn" }, usage: { output_tokens: 1 } },
    { type: "message_stop" },
  ),
  chat: sse({ choices: [{ delta: { content: "hello" }, finish_reason: "stop" }] }, "[DONE]"),
  responses: sse({
    type: "response.completed",
    response: { output: [{ type: "message", content: [{ type: "output_text", text: "hello" }] }] },
  }),
  gemini: sse({ candidates: [{ content: { parts: [{ text: "hello" }] }, finishReason: "STOP" }] }),
};

const PATHS: Record<Api, string> = {
  anthropic: "/messages",
  chat: "/chat/",
  responses: "/responses",
  gemini: "/models/",
};

/** Says hello in the protocol that the path asks for. */
export const greet: Answer = (response, { url }) =>
  response.end(HELLO[APIS.find((api) => url.includes(PATHS[api])) ?? "chat"]);

export function respond(status: number, body: unknown, headers: Record<string, string> = {}): Answer {
  return (response) => response.writeHead(status, headers).end(typeof body === "string" ? body : JSON.stringify(body));
}

/** Sends `body` in chunks that end at the given byte offsets. */
export async function drip(response: ServerResponse, body: string, cuts: readonly number[]): Promise<void> {
  const bytes = Buffer.from(body);
  let from = 0;
  for (const to of cuts.map((cut) => cut % bytes.length).sort((a, b) => a - b)) {
    response.write(bytes.subarray(from, to));
    from = to;
    await nextTurn();
  }
  response.end(bytes.subarray(from));
}

export const say = (words: string): Block => ({ type: "text", text: words });
export const user = (...parts: (string | Block | ResultPart)[]): Message => ({
  role: "user",
  parts: parts.map((part) => (typeof part === "string" ? say(part) : part)),
});
export const assistant = (...parts: (string | ReplyPart)[]): Message => ({
  role: "assistant",
  parts: parts.map((part) => (typeof part === "string" ? { type: "text", text: part } : part)),
});
export const call = (id: string, input = {}, name = "Read"): ReplyPart => ({ type: "call", id, name, input });
export const result = (callId: string, ...content: Block[]): ResultPart => ({
  type: "result",
  callId,
  content,
  isError: false,
});

/** The start of a PNG file, which is all that says its size. */
export function png(width: number, height = 1): Block & { type: "image" } {
  const bytes = Buffer.from("89504e470d0a1a0a0000000d4948445200000000000000000806000000", "hex");
  bytes.writeUInt32BE(width, 16);
  bytes.writeUInt32BE(height, 20);
  return { type: "image", mediaType: "image/png", data: bytes.toString("base64") };
}

export type Question = Partial<Omit<ModelRequest, "model"> & StreamOptions> & { id?: string; level?: ReasoningLevel };

export function ask(provider: Provider, question: Question = {}): Promise<ModelReply> {
  const { id = "model", level, prompt, messages, maxOutputTokens = 4096, cacheMarks, ...rest } = question;
  const { temperature, topP, toolChoice, ...options } = rest;
  return provider.stream(
    {
      model: { provider: provider.name, id, level },
      prompt: prompt ?? { system: "Be brief.", tools: [] },
      messages: messages ?? [user("hi")],
      maxOutputTokens,
      cacheMarks,
      temperature,
      topP,
      toolChoice,
    },
    { signal: new AbortController().signal, onActivity() {}, onDelta() {}, ...options },
  );
}

export async function failure(provider: Provider, question: Question = {}): Promise<ProviderError> {
  const outcome: unknown = await ask(provider, question).catch((error) => error);
  if (ProviderError.is(outcome)) return outcome;
  throw new Error(
    `Expected a ProviderError, got ${outcome instanceof Error ? outcome.stack : JSON.stringify(outcome)}`,
  );
}

/** The body that is posted for a question. */
export async function sentFor(api: Api, question: Question): Promise<Received["body"]> {
  const { provider, received } = await endpoint(api);
  await ask(provider, question);
  return received[0]?.body;
}

/** The reply that is read from a response body. */
export async function replyTo(api: Api, body: unknown, question: Question = {}): Promise<ModelReply> {
  return ask((await endpoint(api, respond(200, body))).provider, question);
}

export async function failureOn(api: Api, answer: Answer, question: Question = {}): Promise<ProviderError> {
  return failure((await endpoint(api, answer)).provider, question);
}
