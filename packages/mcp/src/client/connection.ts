import {
  CoveyError,
  codeOf,
  type Diagnostic,
  type McpServerConfig,
  type McpServerStatus,
  messageOf,
} from "@covey/contracts";
import { unlessAborted } from "@covey/internal";
import type { Limits } from "../limits.js";
import { Link, type ServerResult } from "./link.js";
import type { ServerTool } from "./list-tools.js";
import { ProcessTransport } from "./process-transport.js";
import type { ServerTransport, TransportOptions } from "./transport.js";

export interface ConnectionOptions extends TransportOptions {
  limits: Limits;
  report(diagnostic: Diagnostic): void;
}

/**
 * A session's connection to one configured server. An HTTP server is reconnected when needed. A stdio server is never
 * restarted, since its state would be silently lost.
 */
export class Connection {
  /**
   * A new array on each change. It is kept after the server stops, so that a late call gets the cause and not "no such
   * tool".
   */
  tools: readonly ServerTool[] = [];

  private current: Promise<Link> | undefined;
  /** Every link that may still hold a process or a socket. */
  private readonly links = new Set<Link>();
  private failure: string | undefined;
  private closed = false;

  constructor(
    readonly name: string,
    private readonly config: McpServerConfig,
    private readonly options: ConnectionOptions,
  ) {}

  get status(): McpServerStatus {
    const { name, failure } = this;
    if (failure === undefined) return { name, status: "connected", tools: this.tools.length };
    return { name, status: "failed", tools: 0, error: failure };
  }

  /** Never rejects: a failure is reported, and shows in `status`. */
  async open(): Promise<void> {
    await this.link().catch(() => {});
  }

  async call(tool: string, input: Record<string, unknown>, signal: AbortSignal): Promise<ServerResult> {
    const attempt = async (): Promise<ServerResult> =>
      (await unlessAborted(this.link(), signal)).call(tool, input, signal);
    return attempt().catch((error) => (codeOf(error) === "expired" ? attempt() : Promise.reject(error)));
  }

  async close(): Promise<void> {
    this.closed = true;
    await Promise.all([...this.links].map((link) => link.close()));
  }

  private async link(): Promise<Link> {
    if (this.failure !== undefined && this.config.type === "stdio") {
      throw new CoveyError(`it is no longer running: ${this.failure}`);
    }
    this.current ??= this.connect().catch((error) => {
      this.current = undefined;
      this.fail("could not be connected", messageOf(error));
      throw error;
    });
    return this.current;
  }

  private async connect(): Promise<Link> {
    const transport = await createTransport(this.config, this.options);
    if (this.closed) throw new CoveyError("the session has closed");
    const link = new Link(transport, this.options.limits, {
      tools: (tools) => {
        this.tools = tools;
      },
      warn: (problem) => this.report("warning", problem),
      ended: (...how) => this.ended(...how),
    });
    this.links.add(link);
    await link.open().catch((error) => {
      this.discard(link, link.close());
      throw error;
    });
    this.failure = undefined;
    return link;
  }

  private ended(link: Link, reason: string, expired: boolean): void {
    this.current = undefined;
    if (!expired) this.fail("has stopped", reason);
    this.discard(link, expired ? link.closeWhenIdle() : link.close());
  }

  private discard(link: Link, closing: Promise<void>): void {
    void closing.then(() => this.links.delete(link));
  }

  private fail(what: string, reason: string): void {
    if (this.failure === undefined) this.report("error", `${what}: ${reason}`);
    this.failure = reason;
  }

  private report(severity: Diagnostic["severity"], problem: string): void {
    if (this.closed) return;
    this.options.report({ path: this.config.source, severity, message: `MCP server "${this.name}" ${problem}` });
  }
}

async function createTransport(config: McpServerConfig, options: TransportOptions): Promise<ServerTransport> {
  if (config.type === "stdio") return new ProcessTransport(config, options);
  const { HttpTransport } = await import("./http-transport.js");
  return new HttpTransport(config, options.env);
}
