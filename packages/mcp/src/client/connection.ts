import { isDeepStrictEqual } from "node:util";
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
import { Link, type Offering, type Send } from "./link.js";
import type { Caller, Elicit } from "./open-requests.js";
import { ProcessTransport } from "./process-transport.js";
import { ownFolders } from "./roots.js";
import { HttpRefusal, type ServerTransport, type TransportOptions } from "./transport.js";

export interface ConnectionOptions extends TransportOptions {
  limits: Limits;
  report(diagnostic: Diagnostic): void;
  /** The session's folders. */
  workspace(): readonly string[];
  /** Absent if there is no person to ask. */
  elicitFor?(server: string): Elicit;
}

/** A server that stops more often than this is started again only when it is called. */
const RESTARTS = { most: 3, withinMs: 60_000 };
/** How a server answers the other kind of HTTP transport. */
const OTHER_TRANSPORT = [400, 404, 405, 406];

/** A session's connection to one configured server, which is made anew when it is lost. */
export class Connection {
  /**
   * Each list is a new array when it changes. They are kept after the server stops, so that a late call tries it again
   * and does not get "no such tool".
   */
  offering: Offering = { tools: [], prompts: [], hasResources: false };

  private current: Promise<Link> | undefined;
  /** Every link that may still hold a process or a socket. */
  private readonly links = new Set<Link>();
  private failure: { reason: string; needsLogin: boolean } | undefined;
  private restartedAt: number[] = [];
  private closed = false;
  /** For a stdio server, a new object each time that it starts. */
  process: object | undefined;

  constructor(
    readonly name: string,
    readonly config: McpServerConfig,
    private readonly options: ConnectionOptions,
  ) {}

  get status(): McpServerStatus {
    const { name, failure } = this;
    if (!failure) return { name, status: "connected", tools: this.offering.tools.length };
    return { name, status: "failed", tools: 0, error: failure.reason, ...(failure.needsLogin && { needsLogin: true }) };
  }

  get isConnected(): boolean {
    return !this.failure;
  }

  readonly warn = (problem: string): void => this.report("warning", problem);

  /** Never rejects: a failure is reported, and shows in `status`. */
  async open(): Promise<void> {
    await this.link().catch(() => {});
  }

  async request<Result>(caller: Caller, send: Send<Result>): Promise<Result> {
    const attempt = async (): Promise<Result> =>
      (await unlessAborted(this.link(), caller.signal)).request(caller, send);
    return attempt().catch((error) => (codeOf(error) === "expired" ? attempt() : Promise.reject(error)));
  }

  async close(): Promise<void> {
    this.closed = true;
    await Promise.all([...this.links].map((link) => link.close()));
  }

  private link(): Promise<Link> {
    this.current ??= this.connect().catch((error) => {
      this.current = undefined;
      this.fail("could not be connected", error);
      throw error;
    });
    return this.current;
  }

  private async connect(): Promise<Link> {
    const { config } = this;
    const link = await this.connectBy(config).catch((error: Error) => {
      const isOtherKind = error.cause instanceof HttpRefusal && OTHER_TRANSPORT.includes(error.cause.status);
      if (config.type === "stdio" || !isOtherKind) throw error;
      return this.connectBy({ ...config, type: config.type === "http" ? "sse" : "http" }).catch((second) =>
        Promise.reject(codeOf(second) === "needs_login" ? second : error),
      );
    });
    this.failure = undefined;
    if (config.type === "stdio") this.process = {};
    return link;
  }

  private async connectBy(config: McpServerConfig): Promise<Link> {
    const { name, options } = this;
    const transport = await createTransport(name, config, options);
    if (this.closed) throw new CoveyError("its connection has been closed");
    const own = ownFolders(config, options);
    const link = new Link(transport, options.limits, {
      offers: (change) => {
        const changed = { ...this.offering, ...change };
        if (!isDeepStrictEqual(changed, this.offering)) this.offering = changed;
      },
      warn: this.warn,
      ended: (ended, cause) => this.ended(ended, cause, config.type),
      roots: () => own ?? options.workspace(),
      canAsk: options.elicitFor !== undefined,
      elicit: async (...question) => options.elicitFor?.(name)(...question) ?? { action: "decline" },
    });
    this.links.add(link);
    await link.open().catch((error) => {
      this.discard(link, link.close());
      throw error;
    });
    return link;
  }

  private ended(link: Link, cause: CoveyError, type: McpServerConfig["type"]): void {
    this.current = undefined;
    const isAlive = cause.code === "expired" || cause.code === "needs_login";
    this.discard(link, isAlive ? link.closeWhenIdle() : link.close());
    if (cause.code === "expired") return;
    if (isAlive || type === "http" || !this.mayRestart()) {
      this.fail("has stopped", cause);
      return;
    }
    // Proxies end a quiet event stream as a matter of course.
    if (type === "stdio") this.report("warning", `has stopped, and is started again: ${cause.message}`);
    void this.open();
  }

  private mayRestart(): boolean {
    this.restartedAt = this.restartedAt.filter((at) => Date.now() - at < RESTARTS.withinMs);
    return this.restartedAt.push(Date.now()) <= RESTARTS.most;
  }

  private discard(link: Link, closing: Promise<void>): void {
    void closing.then(() => this.links.delete(link));
  }

  private fail(what: string, cause: unknown): void {
    const failure = { reason: messageOf(cause), needsLogin: codeOf(cause) === "needs_login" };
    if (!this.failure) this.report("error", `${failure.needsLogin ? "cannot be used" : what}: ${failure.reason}`);
    this.failure = failure;
  }

  private report(severity: Diagnostic["severity"], problem: string): void {
    if (this.closed) return;
    this.options.report({ path: this.config.source, severity, message: `MCP server "${this.name}" ${problem}` });
  }
}

async function createTransport(
  name: string,
  config: McpServerConfig,
  options: TransportOptions,
): Promise<ServerTransport> {
  if (config.type === "stdio") return new ProcessTransport(config, options);
  const { HttpTransport } = await import("./http-transport.js");
  return new HttpTransport(name, config, options);
}
