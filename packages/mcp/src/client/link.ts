import { CoveyError, codeOf, messageOf } from "@covey/contracts";
import { onAbort, unlessAborted } from "@covey/internal";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { ErrorCode, McpError, ToolListChangedNotificationSchema } from "@modelcontextprotocol/sdk/types.js";
import { AjvJsonSchemaValidator } from "@modelcontextprotocol/sdk/validation/ajv";
import { z } from "zod";
import { IDENTITY } from "../identity.js";
import type { Limits } from "../limits.js";
import { waitAtMost } from "./deadline.js";
import { listTools, type ServerTool } from "./list-tools.js";
import type { ServerTransport } from "./transport.js";

// Looser than the SDK's `callTool`, which loses a whole result to one odd block.
const resultSchema = z.object({
  content: z.array(z.unknown()).nullish(),
  structuredContent: z.unknown().optional(),
  isError: z.boolean().nullish(),
});
export type ServerResult = z.infer<typeof resultSchema>;

export interface LinkListener {
  tools(tools: readonly ServerTool[]): void;
  warn(problem: string): void;
  /** The server is gone, or has forgotten the session. */
  ended(link: Link, reason: string, expired: boolean): void;
}

/** The limit on waits that can be given up without losing anything. */
const OPTIONAL_WAIT_MS = 5000;
/** A pause between listings, in case a server announces a change every time it is listed. */
const RELIST_PAUSE_MS = 250;

/** One MCP session with a server, from the handshake until either side ends it. */
export class Link {
  private readonly client = new Client(IDENTITY, {
    // The default builds a validator for every server at start-up.
    jsonSchemaValidator: { getValidator: (schema) => new AjvJsonSchemaValidator().getValidator(schema) },
  });
  private readonly calls = new Set<Promise<unknown>>();
  private state: "opening" | "open" | "ended" = "opening";
  private relisting: Promise<void> | undefined;
  private stale = false;
  private checking: Promise<void> | undefined;

  constructor(
    private readonly transport: ServerTransport,
    private readonly limits: Limits,
    private readonly listener: LinkListener,
  ) {
    this.client.onclose = () => this.end(this.explain("the connection closed"), false);
    this.client.onerror = () => void this.checkHealth();
    this.client.setNotificationHandler(ToolListChangedNotificationSchema, () => this.relist());
  }

  async open(): Promise<void> {
    const timeout = this.limits.startMs;
    const deadline = AbortSignal.timeout(timeout);
    const handshake = async (): Promise<ServerTool[]> => {
      await this.client.connect(this.transport, { timeout });
      this.stale = false;
      return listTools(this.client, timeout, this.listener.warn);
    };
    try {
      this.listener.tools(await unlessAborted(handshake(), deadline));
    } catch (error) {
      const late = `it was not ready within ${timeout} ms; if it needs longer, set MCP_TIMEOUT`;
      throw new CoveyError(this.explain(deadline.aborted || isTimeout(error) ? late : reasonOf(error)));
    }
    this.state = "open";
    if (this.stale) this.relist();
    await this.relisted();
  }

  /** Rejects with code `expired` if the call did not run because the server has forgotten the session. */
  async call(name: string, input: Record<string, unknown>, signal: AbortSignal): Promise<ServerResult> {
    const request = this.request(name, input, signal);
    this.calls.add(request);
    try {
      const result = await request;
      // What the call did to the tool list should show before the agent's next step.
      await this.relisted();
      return result;
    } catch (error) {
      signal.throwIfAborted();
      throw await this.callFailure(error);
    } finally {
      this.calls.delete(request);
    }
  }

  /** Gives calls in flight a moment to finish or fail, then closes. */
  async closeWhenIdle(): Promise<void> {
    await waitAtMost(OPTIONAL_WAIT_MS, Promise.allSettled(this.calls));
    await this.close();
  }

  close(): Promise<void> {
    this.state = "ended";
    return this.transport.close();
  }

  private async request(name: string, input: Record<string, unknown>, signal: AbortSignal): Promise<ServerResult> {
    signal.throwIfAborted();
    // The SDK never stops listening to a signal, so a later abort would cancel calls that had ended.
    const own = new AbortController();
    const stopListening = onAbort(signal, () => own.abort(signal.reason));
    try {
      return await this.client.request({ method: "tools/call", params: { name, arguments: input } }, resultSchema, {
        signal: own.signal,
        timeout: this.limits.silenceMs,
        resetTimeoutOnProgress: true,
        onprogress: () => {},
      });
    } finally {
      stopListening();
    }
  }

  private async callFailure(error: unknown): Promise<CoveyError> {
    if (this.transport.isExpiry?.(error)) {
      this.end(reasonOf(error), true);
      return new CoveyError("it no longer knows the session", { code: "expired" });
    }
    const unknownOutcome = (reason: string): CoveyError =>
      new CoveyError(this.explain(reason), { code: "outcome_unknown" });
    if (isTimeout(error)) {
      const silence = `it gave no answer or progress for ${this.limits.silenceMs} ms, so the call was cancelled`;
      return unknownOutcome(`${silence}; if it needs longer, set MCP_TOOL_TIMEOUT`);
    }
    if (error instanceof McpError && error.code !== ErrorCode.ConnectionClosed) return new CoveyError(reasonOf(error));
    await this.checkHealth();
    return unknownOutcome(reasonOf(error));
  }

  /** Lists again, and once more if the list changes meanwhile. */
  private relist(): void {
    this.stale = true;
    if (this.state !== "open" || this.relisting) return;
    this.stale = false;
    this.relisting = listTools(this.client, this.limits.startMs, this.listener.warn)
      .then((tools) => {
        if (this.state === "open") this.listener.tools(tools);
      })
      .catch((error) => {
        if (this.state !== "open" || this.transport.endReason) return;
        this.listener.warn(`changed its tools but did not list them (${reasonOf(error)}); the old list is kept.`);
      })
      .finally(() => {
        this.relisting = undefined;
        if (this.stale) setTimeout(() => this.relist(), RELIST_PAUSE_MS).unref();
      });
  }

  private async relisted(): Promise<void> {
    if (this.relisting) await waitAtMost(OPTIONAL_WAIT_MS, this.relisting);
  }

  /** Pings an HTTP server after any error, since nothing else shows that it has died. */
  private async checkHealth(): Promise<void> {
    if (this.state !== "open" || !this.transport.isExpiry) return;
    this.checking ??= this.client
      .ping({ timeout: OPTIONAL_WAIT_MS })
      .then(
        () => {},
        (error) => {
          const expired = this.transport.isExpiry?.(error) ?? false;
          if (expired || codeOf(error) === "unreachable") this.end(reasonOf(error), expired);
        },
      )
      .finally(() => {
        this.checking = undefined;
      });
    await this.checking;
  }

  private end(reason: string, expired: boolean): void {
    if (this.state !== "open") return;
    this.state = "ended";
    this.listener.ended(this, reason, expired);
  }

  private explain(reason: string): string {
    const output = this.transport.lastOutput?.trim().toWellFormed();
    return `${this.transport.endReason ?? reason}${output ? `. Its last output:\n${output}` : ""}`;
  }
}

function isTimeout(error: unknown): boolean {
  return error instanceof McpError && error.code === ErrorCode.RequestTimeout;
}

function reasonOf(error: unknown): string {
  if (error instanceof z.core.$ZodError) return `its answer is not valid MCP (${z.prettifyError(error)})`;
  return messageOf(error).replace(/^(MCP error -?\d+: )+/, "");
}
