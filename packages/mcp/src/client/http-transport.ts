import { CoveyError, codeOf, type McpServerConfig, messageOf } from "@covey/contracts";
import { createDispatcher, type Dispatcher } from "@covey/internal/dispatcher";
import { StreamableHTTPClientTransport, StreamableHTTPError } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { ErrorCode, isJSONRPCRequest, type JSONRPCMessage, type RequestId } from "@modelcontextprotocol/sdk/types.js";
import { fetch, type RequestInit } from "undici";
import type { Environment } from "../limits.js";
import { waitAtMost } from "./deadline.js";
import type { ServerTransport } from "./transport.js";

type HttpConfig = Extract<McpServerConfig, { type: "http" }>;

const TERMINATE_MS = 2000;
const QUOTED_CHARACTERS = 400;

/** The SDK's streamable HTTP transport, made to notice a lost answer and to say what went wrong. */
export class HttpTransport implements ServerTransport {
  onclose?: () => void;
  onerror?: (error: Error) => void;
  onmessage?: (message: JSONRPCMessage) => void;
  readonly endReason = undefined;

  private readonly inner: StreamableHTTPClientTransport;
  private readonly dispatcher: Dispatcher;
  /** Requests whose answer can come only on the stream that their POST opened. */
  private readonly unresumable = new Set<RequestId>();
  private closing: Promise<void> | undefined;

  constructor(config: HttpConfig, env: Environment) {
    const url = parseUrl(config.url);
    const headers = parseHeaders(config.headers);
    // Covey's own time limits apply; undici's would end a quiet call after five minutes.
    this.dispatcher = createDispatcher(env, { headersTimeout: 0, bodyTimeout: 0 });
    this.inner = new StreamableHTTPClientTransport(url, {
      requestInit: { headers },
      fetch: (target, init) => this.fetch(new URL(target), init),
    });
    this.inner.onerror = (error) => this.onerror?.(error);
    this.inner.onmessage = (message) => {
      if (!("method" in message) && message.id !== undefined) this.unresumable.delete(message.id);
      this.onmessage?.(message);
    };
  }

  start(): Promise<void> {
    return this.inner.start();
  }

  setProtocolVersion(version: string): void {
    this.inner.setProtocolVersion(version);
  }

  async send(message: JSONRPCMessage): Promise<void> {
    const id = isJSONRPCRequest(message) ? message.id : undefined;
    const forget = (): unknown => id !== undefined && this.unresumable.delete(id);
    if (id !== undefined) this.unresumable.add(id);
    try {
      await this.inner.send(message, { onresumptiontoken: forget });
    } catch (error) {
      forget();
      throw error instanceof StreamableHTTPError ? new CoveyError(refusal(error), { cause: error }) : error;
    }
  }

  /** For an unknown session the protocol says 404, but servers modelled on the SDK's examples answer 400. */
  isExpiry(error: unknown): boolean {
    const cause = error instanceof Error ? error.cause : undefined;
    if (!(cause instanceof StreamableHTTPError) || this.inner.sessionId === undefined) return false;
    return cause.code === 404 || (cause.code === 400 && /session/i.test(cause.message));
  }

  close(): Promise<void> {
    this.closing ??= this.shutDown();
    return this.closing;
  }

  private async shutDown(): Promise<void> {
    await waitAtMost(TERMINATE_MS, this.inner.terminateSession());
    await this.inner.close();
    await this.dispatcher.destroy();
    this.onclose?.();
  }

  private async fetch(url: URL, init: globalThis.RequestInit = {}): Promise<Response> {
    const options = { ...init, headers: [...new Headers(init.headers)], dispatcher: this.dispatcher } as RequestInit;
    const response = await fetch(url, options).catch((error: Error) => {
      const cause = codeOf(error.cause) ?? messageOf(error.cause ?? error);
      throw new CoveyError(`the connection to ${url.origin} failed (${cause})`, { code: "unreachable" });
    });
    if (!response.ok || !response.body || typeof init.body !== "string") return response as Response;

    const { id, method } = JSON.parse(init.body) as { id?: RequestId; method?: string };
    if (id === undefined || method === undefined) return response as Response;
    const { readable, writable } = new TransformStream();
    // The SDK handles the stream's messages in promise callbacks. `setImmediate` runs after all of them.
    const ended = (): unknown => setImmediate(() => this.failIfLost(id));
    response.body.pipeTo(writable).then(ended, ended);
    return new Response(readable, { status: response.status, headers: [...response.headers] });
  }

  /** The SDK would wait out the whole time limit for an answer that can no longer come. */
  private failIfLost(id: RequestId): void {
    if (!this.unresumable.delete(id) || this.closing) return;
    const error = { code: ErrorCode.ConnectionClosed, message: "the connection ended before the answer came" };
    this.onmessage?.({ jsonrpc: "2.0", id, error });
  }
}

// Neither of these quotes the value, which may hold a secret.
function parseUrl(text: string): URL {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (!url || !/^https?:$/.test(url.protocol)) throw new CoveyError('its "url" is not an http:// or https:// address');
  if (url.username || url.password) throw new CoveyError('its "url" holds credentials: put them in "headers"');
  return url;
}

function parseHeaders(values: Record<string, string>): Headers {
  const headers = new Headers();
  for (const [name, value] of Object.entries(values)) {
    try {
      headers.set(name, value);
    } catch {
      throw new CoveyError(`its header ${JSON.stringify(name)} holds a character that HTTP does not allow`);
    }
  }
  return headers;
}

function refusal({ code = -1, message }: StreamableHTTPError): string {
  const said = message
    .replace(/^Streamable HTTP error: (Error POSTing to endpoint: )?/, "")
    .replace(/\s+/g, " ")
    .trim()
    .slice(0, QUOTED_CHARACTERS);
  const answer = `it answered ${[code > 0 && `HTTP ${code}`, said && `(${said})`].filter(Boolean).join(" ")}`;
  if (code === 401 || code === 403) return `${answer}: give it a valid token in "headers"; Covey has no OAuth sign-in`;
  if (code === 404 || code === 405 || code < 0) return `${answer}: check that "url" is its streamable HTTP endpoint`;
  return answer;
}
