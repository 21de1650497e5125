import {
  type FetchLike,
  isJSONRPCRequest,
  type JSONRPCMessage,
  type RequestId,
  SdkError,
  SdkErrorCode,
  SdkHttpError,
  SSEClientTransport,
  SseError,
  StreamableHTTPClientTransport,
  type Transport,
  type TransportSendOptions,
} from "@modelcontextprotocol/client";
import { Bearer } from "../oauth/bearer.js";
import { waitAtMost } from "./deadline.js";
import { type HttpClient, type HttpConfig, hasOwnToken, httpClient, parseHeaders, parseUrl } from "./http.js";
import { ANSWER_LOST, HttpRefusal, type ServerTransport, type TransportOptions } from "./transport.js";

const TERMINATE_MS = 2000;
const QUOTED_CHARACTERS = 400;

/** The SDK's two HTTP transports, made to sign their requests, notice a lost answer and say what went wrong. */
export class HttpTransport implements ServerTransport {
  onclose?: () => void;
  onerror?: (error: Error) => void;
  onmessage?: (message: JSONRPCMessage) => void;
  endReason: string | undefined;
  readonly hasPerRequestStream: boolean;

  private readonly inner: StreamableHTTPClientTransport | SSEClientTransport;
  private readonly http: HttpClient;
  private readonly bearer: Bearer | undefined;
  private readonly unanswered = new Set<RequestId>();
  /** The SSE transport passes on only the text of what its fetch threw. */
  private fetchFailure: unknown;
  private hasStarted = false;
  private closing: Promise<void> | undefined;

  constructor(name: string, config: HttpConfig, options: TransportOptions) {
    const url = parseUrl(config.url);
    const requestInit = { headers: parseHeaders(config.headers) };
    this.bearer = hasOwnToken(config) ? undefined : new Bearer(name, config, options);
    // Covey's own time limits apply; undici's would end a quiet call after five minutes.
    this.http = httpClient(options.env);
    const fetch: FetchLike = (target, init) =>
      (this.bearer?.fetch(this.http.fetch, target, init) ?? this.http.fetch(target, init)).catch((error) => {
        this.fetchFailure = error;
        throw error;
      });
    this.hasPerRequestStream = config.type === "http";
    const Inner = this.hasPerRequestStream ? StreamableHTTPClientTransport : SSEClientTransport;
    this.inner = new Inner(url, { requestInit, fetch });
    this.inner.onerror = (error) => {
      if (!(error instanceof SseError) || !this.hasStarted) return this.onerror?.(error);
      // Left alone, the stream would open again as a new session that has had no handshake.
      if (!this.closing) this.endReason = "its event stream ended";
      void this.close();
    };
    this.inner.onmessage = (message) => {
      if (!("method" in message) && message.id !== undefined) this.unanswered.delete(message.id);
      this.onmessage?.(message);
    };
  }

  async start(): Promise<void> {
    await this.inner.start().catch((error) => Promise.reject(this.fetchFailure ?? this.explained(error)));
    this.hasStarted = true;
  }

  setProtocolVersion(version: string): void {
    this.inner.setProtocolVersion(version);
  }

  async send(message: JSONRPCMessage, options?: TransportSendOptions): Promise<void> {
    const isWatched = this.hasPerRequestStream && isJSONRPCRequest(message) && !options?.onRequestStreamEnd;
    const id = isWatched ? message.id : undefined;
    if (id !== undefined) this.unanswered.add(id);
    const watch = id !== undefined && { onRequestStreamEnd: () => this.failIfLost(id) };
    try {
      const inner: Transport = this.inner;
      await inner.send(message, { ...options, ...watch });
    } catch (error) {
      if (id !== undefined) this.unanswered.delete(id);
      throw this.explained(error);
    }
  }

  /** For an unknown session the protocol says 404, but servers modelled on the SDK's examples answer 400. */
  isExpiry(error: unknown): boolean {
    const hasSession = this.inner instanceof StreamableHTTPClientTransport && this.inner.sessionId !== undefined;
    if (!(error instanceof HttpRefusal) || !hasSession) return false;
    return error.status === 404 || (error.status === 400 && /session/i.test(error.message));
  }

  close(): Promise<void> {
    this.closing ??= this.shutDown();
    return this.closing;
  }

  private async shutDown(): Promise<void> {
    const { inner } = this;
    await (inner instanceof StreamableHTTPClientTransport && waitAtMost(TERMINATE_MS, inner.terminateSession()));
    await inner.close();
    await Promise.all([this.http.close(), this.bearer?.idle()]);
    this.onclose?.();
  }

  /** The SDK would wait out the whole time limit for an answer that can no longer come. */
  private failIfLost(id: RequestId): void {
    if (!this.unanswered.delete(id) || this.closing) return;
    const error = { code: ANSWER_LOST, message: "the connection ended before the answer came" };
    this.onmessage?.({ jsonrpc: "2.0", id, error });
  }

  private explained(error: unknown): unknown {
    const status = statusOf(error);
    if (status === undefined || !(error instanceof Error)) return error;
    const said = (this.bearer?.redact(error.message) ?? error.message)
      .replace(/^(Error POSTing to endpoint|SSE error): (Non-200 status code.*)?/, "")
      .replace(/\s+/g, " ")
      .trim()
      .slice(0, QUOTED_CHARACTERS);
    const answer = `it answered ${[status > 0 && `HTTP ${status}`, said && `(${said})`].filter(Boolean).join(" ")}`;
    return new HttpRefusal(status, answer + adviceFor(status));
  }
}

function statusOf(error: unknown): number | undefined {
  if (error instanceof SdkHttpError) return error.status;
  if (error instanceof SseError) return error.code === 200 ? -1 : error.code;
  return error instanceof SdkError && error.code === SdkErrorCode.ClientHttpUnexpectedContent ? -1 : undefined;
}

function adviceFor(status: number): string {
  if (status === 401) return ': give it a valid token in "headers", or take that header out and sign in';
  if (status === 403) return ": check that its token or account has access";
  return status === 404 || status === 405 || status < 0 ? ': check that "url" is its MCP endpoint' : "";
}
