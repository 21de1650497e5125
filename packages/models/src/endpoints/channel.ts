import { type ModelRef, type ModelReply, type ModelRequest, ProviderError, type StreamOptions } from "@covey/contracts";
import { anthropicProtocol } from "../anthropic/protocol.js";
import { dialectFor } from "../chat/dialects.js";
import { chatProtocol } from "../chat/protocol.js";
import { type CallSite, explain } from "../faults/explain.js";
import { ImageLessons } from "../faults/image-lessons.js";
import { exchange } from "../http/exchange.js";
import type { Route } from "../http/route.js";
import { responsesProtocol } from "../responses/protocol.js";
import { BodyWriter } from "../wire/body.js";
import { ANTHROPIC_IMAGES, OPENAI_IMAGES } from "../wire/images.js";
import type { Protocol, ReplyReader } from "../wire/protocol.js";
import { completeReply } from "../wire/usage.js";
import type { Api } from "./address.js";
import type { Endpoint } from "./endpoint.js";
import type { ProviderKeys } from "./keys.js";

interface Destination {
  endpoint: Endpoint;
  api: Api;
  url: URL;
  route: Route;
  keys: ProviderKeys;
}

/** Makes calls to one model of one endpoint. */
export class Channel {
  readonly #to: Destination;
  readonly #protocol: Protocol;
  readonly #writer: BodyWriter;
  readonly #images: ImageLessons;

  constructor(to: Destination, model: ModelRef) {
    this.#to = to;
    this.#protocol = protocolFor(to, model);
    this.#writer = new BodyWriter(this.#protocol);
    this.#images = new ImageLessons(to.api === "anthropic" ? ANTHROPIC_IMAGES : OPENAI_IMAGES);
  }

  async call(request: ModelRequest, options: StreamOptions, key: string | undefined): Promise<ModelReply> {
    const reader = this.#protocol.reader(options.onDelta);
    const { limits } = this.#images;
    const sent = this.#send(request, key, reader, options);
    try {
      await sent;
      return completeReply(request, reader.finish());
    } catch (error) {
      options.signal.throwIfAborted();
      const failure = explain(error, { ...this.#site(key), model: request.model.id, usage: reader.usage() });
      throw this.#images.learnFrom(failure, request.messages, limits);
    }
  }

  /** Apart from `call`, so that the body is not held in memory while the model answers. */
  #send(request: ModelRequest, key: string | undefined, reader: ReplyReader, options: StreamOptions): Promise<void> {
    const body = this.#writer.write(request, this.#images.limits);
    const headers = { ...this.#headers(key), "content-length": body[0].length + body[1].length };
    return exchange({
      route: this.#to.route,
      headers,
      body,
      reader,
      signal: options.signal,
      onActivity: options.onActivity,
    });
  }

  #headers(key: string | undefined): Record<string, string> {
    const { api, endpoint } = this.#to;
    if (key && !/^[!-~]+$/.test(key)) {
      const advice = `Copy it again into ${endpoint.keySource}.`;
      throw new ProviderError("auth", `The API key for ${endpoint.name} holds a character that no key has. ${advice}`);
    }
    return {
      "content-type": "application/json",
      accept: "text/event-stream, application/json",
      "accept-encoding": "identity",
      "user-agent": "covey",
      ...(api === "anthropic" && { "anthropic-version": "2023-06-01" }),
      ...(key && (api === "anthropic" ? { "x-api-key": key } : { authorization: `Bearer ${key}` })),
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

function protocolFor({ api, endpoint }: Destination, model: ModelRef): Protocol {
  if (api === "anthropic") return anthropicProtocol(model);
  if (api === "responses") return responsesProtocol(model);
  return chatProtocol(model, dialectFor(endpoint.dialect ?? "standard", model.id));
}
