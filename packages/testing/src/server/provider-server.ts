import { once } from "node:events";
import { createServer, type IncomingHttpHeaders, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "@covey/contracts";
import { z } from "zod";
import { type Answer, Player, type PlayOptions, type RequestLog } from "../script/player.js";
import type { Reply, Script, ScriptedRequest } from "../script/script.js";
import { anthropic } from "./anthropic.js";
import { chat } from "./chat.js";
import { gemini } from "./gemini.js";
import { responses } from "./responses.js";
import type { Exchange, Failure, Wire } from "./wire.js";

const WIRES: Readonly<Record<string, Wire>> = { messages: anthropic, completions: chat, responses };
const ROUTE = /^\/v1\/(?:chat\/(completions)|(messages|responses))(?:\?|$)/;
const GEMINI_ROUTE = /^\/v1beta\/models\/([^/:]+):(?:generateContent$|(streamGenerateContent)\?alt=sse$)/;

interface HttpDetails {
  wire: Wire["name"];
  /** The JSON that was posted. */
  body: Record<string, unknown>;
  headers: IncomingHttpHeaders;
  apiKey: string | undefined;
  /** When it arrived, by `performance.now()`. */
  at: number;
}

export type ServerRequest = ScriptedRequest & HttpDetails;

export interface ProviderServerOptions extends PlayOptions {
  /** If set, a request with any other key gets a 401. */
  apiKey?: string;
}

export interface ProviderServer extends RequestLog<ServerRequest> {
  /** Anthropic's and Gemini's base URL. OpenAI's is this with `/v1`. */
  readonly url: string;
  /** The variables that point Covey's `anthropic` and `openai` providers here. */
  readonly env: Readonly<Record<string, string>>;
  close(): Promise<void>;
}

/**
 * Starts a scripted model on loopback that speaks Anthropic Messages, chat completions, OpenAI Responses and Gemini's
 * protocol, and refuses what those APIs refuse.
 */
export async function startProviderServer(
  script: Script<ServerRequest>,
  options: ProviderServerOptions = {},
): Promise<ProviderServer> {
  const player = new Player<HttpDetails>(script, options);
  const server = createServer((incoming, response) => {
    const wire = incoming.method === "POST" && wireAt(incoming.url ?? "");
    if (!wire) return fail(chat, response, { status: 404, message: `no route for ${incoming.method} ${incoming.url}` });
    response.on("close", player.enter());
    serve({ player, wire, incoming, response, options }).catch((error: unknown) => {
      if (response.destroyed || !incoming.complete) return;
      const message = error instanceof z.ZodError ? z.prettifyError(error) : messageOf(error);
      player.refused.push(`unreadable request: ${message}`);
      fail(wire, response, { status: 400, message });
    });
  });
  await once(server.listen({ host: "127.0.0.1", port: 0, backlog: 4096 }), "listening");
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const key = options.apiKey ?? "test-key";
  return Object.assign(player, {
    url,
    env: { ANTHROPIC_BASE_URL: url, ANTHROPIC_API_KEY: key, OPENAI_BASE_URL: `${url}/v1`, OPENAI_API_KEY: key },
    close: () =>
      new Promise<void>((resolve) => {
        server.close(() => resolve());
        server.closeAllConnections();
      }),
  });
}

function wireAt(path: string): Wire | undefined {
  const [, model, streams] = GEMINI_ROUTE.exec(path) ?? [];
  const route = ROUTE.exec(path);
  return model ? gemini(decodeURIComponent(model), Boolean(streams)) : WIRES[route?.[1] ?? route?.[2] ?? ""];
}

interface IncomingCall {
  player: Player<HttpDetails>;
  wire: Wire;
  incoming: IncomingMessage;
  response: ServerResponse;
  options: ProviderServerOptions;
}

async function serve({ player, wire, incoming, response, options }: IncomingCall): Promise<void> {
  const gone = new AbortController();
  response.on("close", () => gone.abort());
  const { headers } = incoming;
  const body = z.record(z.string(), z.unknown()).parse(await json(incoming));
  const apiKey =
    (headers["x-api-key"] ?? headers["x-goog-api-key"])?.toString() ?? headers.authorization?.replace(/^Bearer /, "");
  if (options.apiKey !== undefined && apiKey !== options.apiKey) {
    return fail(wire, response, { status: 401, message: "invalid API key", code: "invalid_api_key" });
  }
  const exchange = wire.read(body, headers);
  const extra = { wire: wire.name, body, headers, apiKey, at: performance.now() };
  const admission = player.admit(exchange.conversation, { ...exchange, extra });
  if (admission.kind === "illegal") return fail(wire, response, { status: 400, message: admission.reason });
  if (admission.kind === "overflow") return fail(wire, response, wire.overflow(admission.tokens, admission.limit));

  const reply = await admission.reply();
  if (reply.hang) return;
  if (reply.delayMs) await sleep(reply.delayMs, undefined, { signal: gone.signal });
  const { status, message = "scripted failure", code } = reply;
  if (status) return fail(wire, response, { status, message, code }, reply.headers);
  send(wire, response, exchange, admission.begin(reply), reply);
}

function send(wire: Wire, response: ServerResponse, exchange: Exchange, answer: Answer, { cut, headers }: Reply): void {
  const chunks = exchange.stream?.(answer) ?? [JSON.stringify(exchange.whole(answer))];
  response.writeHead(200, { "content-type": exchange.stream ? "text/event-stream" : "application/json", ...headers });
  const sent = chunks.slice(0, cut ? Math.floor(chunks.length / 2) : undefined).join("");
  if (cut === true) response.write(sent, () => response.destroy());
  else if (cut === "stall") response.write(sent);
  else response.end(cut ? sent + wire.overloadEvent : sent);
}

function fail(wire: Wire, response: ServerResponse, failure: Failure, headers?: Reply["headers"]): void {
  response.writeHead(failure.status, { "content-type": "application/json", ...headers });
  response.end(JSON.stringify(wire.errorBody(failure)));
}
