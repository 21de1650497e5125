import {
  type ModelRef,
  type ModelReply,
  type ModelRequest,
  ProviderError,
  type Relayed,
  type StreamOptions,
} from "@covey/contracts";
import { anthropicProtocol } from "../anthropic/protocol.js";
import { dialectFor, quirksOfDialect } from "../chat/dialects.js";
import { chatProtocol } from "../chat/protocol.js";
import { type CallSite, ExplainedRefusal, explain } from "../faults/explain.js";
import { ImageLessons } from "../faults/image-lessons.js";
import { SettingsLessons } from "../faults/settings-lessons.js";
import { GEMINI_IMAGES, geminiProtocol } from "../gemini/protocol.js";
import { exchange } from "../http/exchange.js";
import type { Route } from "../http/route.js";
import type { RequestHeaders } from "../http/send.js";
import { responsesProtocol } from "../responses/protocol.js";
import { BodyWriter } from "../wire/body.js";
import { ANTHROPIC_IMAGES, OPENAI_IMAGES } from "../wire/images.js";
import { CALL_IDS } from "../wire/names.js";
import type { Protocol, ReplyReader } from "../wire/protocol.js";
import { type Quirk, type Quirks, quirkIn } from "../wire/quirks.js";
import { withoutPatterns } from "../wire/tools.js";
import { completeReply } from "../wire/usage.js";
import type { Api } from "./address.js";
import type { Endpoint } from "./endpoint.js";
import type { ProviderKeys } from "./keys.js";
import { Tee } from "./relay.js";

interface Destination {
  endpoint: Endpoint;
  api: Api;
  url: URL;
  route: Route;
  keys: ProviderKeys;
}

/** How requests are written, given what is known of the server. It is replaced when more is learnt. */
interface Speech {
  quirks: Quirks;
  protocol: Protocol;
  writer: BodyWriter;
}

const IMAGES = { anthropic: ANTHROPIC_IMAGES, gemini: GEMINI_IMAGES, chat: OPENAI_IMAGES, responses: OPENAI_IMAGES };
const KEY_HEADERS = {
  anthropic: "x-api-key",
  gemini: "x-goog-api-key",
  chat: "authorization",
  responses: "authorization",
};

/** Makes calls to one model of one endpoint. */
export class Channel {
  readonly #to: Destination;
  readonly #model: ModelRef;
  readonly #images: ImageLessons;
  readonly #settings: SettingsLessons;
  #speech: Speech;
  /** Calls with the same key share their headers, which the route then checks and writes out once. */
  #last: { key: string | undefined; headers: RequestHeaders } | undefined;

  constructor(to: Destination, model: ModelRef) {
    this.#to = to;
    this.#model = model;
    this.#images = new ImageLessons(IMAGES[to.api]);
    this.#settings = new SettingsLessons(to.endpoint.dialect);
    const onVertex = to.url.pathname.includes("/publishers/google/");
    this.#speech = this.#speechWith([
      ...quirksOfDialect(to.endpoint.dialect),
      ...(onVertex ? ["noCallIds" as const] : []),
    ]);
  }

  call(request: ModelRequest, options: StreamOptions, key: string | undefined): Promise<ModelReply> {
    if (request.relayed) return this.#relay(request, request.relayed, options, key);
    return this.#settings.call(request, options.onWarning, (fitted) => this.#attempt(fitted, options, key));
  }

  async #attempt(request: ModelRequest, options: StreamOptions, key: string | undefined): Promise<ModelReply> {
    const { quirks, protocol } = this.#speech;
    const reader = protocol.reader(options.onDelta);
    const { limits } = this.#images;
    const fitted = quirks.has("noPatterns") ? { ...request, prompt: withoutPatterns(request.prompt) } : request;
    const sent = this.#send(quirks.has("noNamedChoice") ? withOnlyNamedTool(fitted) : fitted, key, reader, options);
    try {
      await sent;
      const reply = completeReply(request, reader.finish());
      const { api, endpoint } = this.#to;
      return api === "responses" && endpoint.dialect === "llamacpp" ? withCutShown(request, reply) : reply;
    } catch (error) {
      options.signal.throwIfAborted();
      const failure = explain(error, { ...this.#site(key), model: request.model.id, usage: reader.usage() });
      const quirk = failure instanceof ExplainedRefusal && quirkIn(failure.said, quirks);
      if (!quirk) throw this.#images.learnFrom(failure, request.messages, limits);
      if (!this.#speech.quirks.has(quirk)) this.#speech = this.#speechWith([...this.#speech.quirks, quirk]);
      return this.#attempt(request, options, key);
    }
  }

  async #relay(request: ModelRequest, relayed: Relayed, options: StreamOptions, key?: string): Promise<ModelReply> {
    const { endpoint, route } = this.#to;
    const reader = this.#speech.protocol.reader(options.onDelta);
    const body = Buffer.from(JSON.stringify({ ...relayed.body(request.maxOutputTokens), ...endpoint.bodyFields }));
    const headers = this.#headers(key, relayed.headers);
    const tee = new Tee(relayed);
    try {
      await exchange(route, headers, [body], { reader, tee, signal: options.signal, onActivity: options.onActivity });
      const reply = completeReply(request, reader.finish());
      tee.end();
      return reply;
    } catch (error) {
      options.signal.throwIfAborted();
      tee.fail(error);
      throw explain(error, { ...this.#site(key), model: request.model.id, usage: reader.usage() });
    }
  }

  #speechWith(known: readonly Quirk[]): Speech {
    const quirks = new Set(known);
    const protocol = protocolFor(this.#to, this.#model, quirks);
    if (quirks.has("shortCallIds")) protocol.callIds = CALL_IDS.short;
    return { quirks, protocol, writer: new BodyWriter(protocol, this.#to.endpoint.bodyFields) };
  }

  /** Apart from `#attempt`, so that the body is not held in memory while the model answers. */
  #send(request: ModelRequest, key: string | undefined, reader: ReplyReader, options: StreamOptions): Promise<void> {
    const body = this.#speech.writer.write(request, this.#images.limits);
    if (!this.#last || this.#last.key !== key) this.#last = { key, headers: this.#headers(key) };
    const { signal, onActivity } = options;
    return exchange(this.#to.route, this.#last.headers, body, { reader, signal, onActivity });
  }

  #headers(key: string | undefined, given?: Relayed["headers"]): RequestHeaders {
    const { api, endpoint } = this.#to;
    if (key && !/^[!-~]+$/.test(key)) {
      const advice = `Copy it again into ${endpoint.keySource}.`;
      throw new ProviderError("auth", `The API key for ${endpoint.name} holds a character that no key has. ${advice}`);
    }
    const keyHeader = endpoint.keyHeader ?? KEY_HEADERS[api];
    return {
      "content-type": "application/json",
      accept: "text/event-stream, application/json",
      "accept-encoding": "identity",
      "user-agent": "covey",
      ...(api === "anthropic" && { "anthropic-version": "2023-06-01" }),
      ...given,
      ...(key && { [keyHeader]: keyHeader === "authorization" ? `Bearer ${key}` : key }),
      ...endpoint.headers,
    };
  }

  #site(key: string | undefined): Omit<CallSite, "model"> {
    const { endpoint, url, route, keys } = this.#to;
    const inAddress = [url.password, ...url.searchParams.values()].filter((value) => value.length >= 8);
    return {
      provider: endpoint.name,
      address: url.origin + url.pathname,
      keySource: endpoint.keySource,
      addressSource: endpoint.addressSource,
      proxyVariable: route.proxyVariable,
      secrets: [...keys.values(), ...(key && key.length > 3 ? [key] : []), ...inAddress],
    };
  }
}

function protocolFor({ api, endpoint }: Destination, model: ModelRef, quirks: Quirks): Protocol {
  if (api === "anthropic") return anthropicProtocol(model, quirks);
  if (api === "responses") return responsesProtocol(model, quirks);
  if (api === "gemini") return geminiProtocol(model, quirks);
  return chatProtocol(model, dialectFor(endpoint.dialect ?? "standard", model.id, quirks), quirks);
}

/** llama.cpp's Responses API calls a reply completed even when the output limit has cut it. */
function withCutShown({ maxOutputTokens }: ModelRequest, reply: ModelReply): ModelReply {
  if (reply.stop !== "end" || reply.usage.output < maxOutputTokens) return reply;
  const parts = reply.parts.at(-1)?.type === "call" ? reply.parts.slice(0, -1) : reply.parts;
  return { ...reply, parts, stop: "length" };
}

/** Requiring a call, with one tool on offer, comes to the same as naming that tool. */
function withOnlyNamedTool(request: ModelRequest): ModelRequest {
  const { toolChoice: choice, prompt } = request;
  if (typeof choice !== "object") return request;
  const tools = prompt.tools.filter(({ name }) => name === choice.name);
  return { ...request, prompt: { ...prompt, tools }, toolChoice: "required" };
}
