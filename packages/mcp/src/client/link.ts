import { basename } from "node:path";
import { pathToFileURL } from "node:url";
import { CoveyError, codeOf, messageOf } from "@covey/contracts";
import { unlessAborted } from "@covey/internal";
import {
  Client,
  ProtocolError,
  ProtocolErrorCode,
  type RequestOptions,
  SdkError,
  SdkErrorCode,
  UrlElicitationRequiredError,
} from "@modelcontextprotocol/client";
import { z } from "zod";
import { IDENTITY } from "../identity.js";
import type { Limits } from "../limits.js";
import { waitAtMost } from "./deadline.js";
import { handshake } from "./handshake.js";
import { type Listing, listPrompts, listTools, type ServerPrompt, type ServerTool } from "./lists.js";
import { type Caller, type Elicit, OpenRequests } from "./open-requests.js";
import { Refresher } from "./refresher.js";
import { ANSWER_LOST, type ServerTransport } from "./transport.js";

/** What a server has to give. */
export interface Offering {
  tools: readonly ServerTool[];
  prompts: readonly ServerPrompt[];
  hasResources: boolean;
  instructions?: string;
}

export interface LinkListener {
  offers(change: Partial<Offering>): void;
  warn(problem: string): void;
  /** The server is gone. With the code `expired`, it has only forgotten the session. */
  ended(link: Link, cause: CoveyError): void;
  /** The folders that the server may work in. */
  roots(): readonly string[];
  /** Whether there is a person to ask. */
  canAsk: boolean;
  /** For a question that belongs to no one request. */
  elicit: Elicit;
}

export type Send<Result> = (client: Client, options: RequestOptions) => Promise<Result>;

/** The limit on waits that can be given up without losing anything. */
const OPTIONAL_WAIT_MS = 5000;
const RESUBSCRIBE_MS = { first: 1000, most: 60_000 };

/** One MCP session with a server, from the handshake until either side ends it. */
export class Link {
  private client: Client | undefined;
  private readonly requests: OpenRequests;
  private readonly tools = this.refresher("tools", async (listing) => ({ tools: await listTools(listing) }));
  private readonly prompts = this.refresher("prompts", async (listing) => ({ prompts: await listPrompts(listing) }));
  private state: "opening" | "open" | "ended" = "opening";
  private checking: Promise<void> | undefined;
  private toldRoots: string | undefined;

  constructor(
    private readonly transport: ServerTransport,
    private readonly limits: Limits,
    private readonly listener: LinkListener,
  ) {
    this.requests = new OpenRequests(limits.silenceMs);
  }

  async open(): Promise<void> {
    const timeout = this.limits.startMs;
    const deadline = AbortSignal.timeout(timeout);
    const begin = async (): Promise<Partial<Offering>> => {
      const client = await handshake(this.transport, () => this.newClient(), timeout);
      this.client = client;
      await this.subscribe(client);
      const hasResources = client.getServerCapabilities()?.resources !== undefined;
      return { tools: await listTools(this.listing(client)), hasResources, instructions: client.getInstructions() };
    };
    try {
      this.listener.offers(await unlessAborted(begin(), deadline));
      if (this.transport.endReason) throw new CoveyError(this.transport.endReason);
    } catch (cause) {
      const late = `it was not ready within ${timeout} ms; if it needs longer, set MCP_TIMEOUT`;
      const reason = this.explain(deadline.aborted || isTimeout(cause) ? late : reasonOf(cause));
      throw new CoveyError(reason, { code: codeOf(cause), cause });
    }
    this.state = "open";
    this.tools.catchUp();
    this.prompts.changed();
    await this.relisted();
  }

  /** Rejects with code `expired` if the request was not acted on, and can be sent over a new link. */
  async request<Result>(caller: Caller, send: Send<Result>): Promise<Result> {
    const { client } = this;
    if (this.transport.endReason) await this.transport.close();
    if (!client || this.transport.endReason) throw new CoveyError(this.explain("it has stopped"), { code: "expired" });
    try {
      await this.tellOfRoots(client);
      const result = await this.requests.run(caller, (options) =>
        send(client, options).catch(async (error) => {
          await this.visitPages(error, caller);
          return send(client, options);
        }),
      );
      // What the call did to the lists should show before the agent's next step.
      await this.relisted();
      return result;
    } catch (error) {
      caller.signal.throwIfAborted();
      throw await this.failure(error);
    }
  }

  /** Gives calls in flight a moment to finish or fail, then closes. */
  async closeWhenIdle(): Promise<void> {
    this.state = "ended";
    await waitAtMost(OPTIONAL_WAIT_MS, this.requests.ended());
    await this.close();
  }

  close(): Promise<void> {
    this.state = "ended";
    return this.transport.close();
  }

  private newClient(): Client {
    const { listener } = this;
    const capabilities = {
      roots: { listChanged: true },
      ...(listener.canAsk && { elicitation: { form: {}, url: {} } }),
    };
    const client = new Client(IDENTITY, { capabilities, logger: {} });
    client.onclose = () => this.end(new CoveyError(this.explain("the connection closed")));
    client.onerror = () => void this.checkHealth();
    client.setNotificationHandler("notifications/tools/list_changed", () => this.tools.changed());
    client.setNotificationHandler("notifications/prompts/list_changed", () => this.prompts.changed());
    client.setRequestHandler("roots/list", () => {
      const folders = listener.roots();
      this.toldRoots = folders.join("\0");
      return { roots: folders.map((path) => ({ uri: pathToFileURL(path).href, name: basename(path) })) };
    });
    if (listener.canAsk) {
      client.setRequestHandler("elicitation/create", ({ params }, { mcpReq }) =>
        this.requests.ask(params, mcpReq.signal, listener.elicit),
      );
    }
    // Some servers ask although they were told that nobody can answer.
    client.fallbackRequestHandler = async ({ method }) => {
      if (method !== "elicitation/create")
        throw new ProtocolError(ProtocolErrorCode.MethodNotFound, "Method not found");
      listener.warn("asked a question, which was declined, since nobody is there to answer.");
      return { action: "decline" };
    };
    return client;
  }

  /** The current revision announces changes only to a client that keeps a subscription open. */
  private async subscribe(client: Client, delayMs = RESUBSCRIBE_MS.first): Promise<void> {
    const { tools, prompts } = client.getServerCapabilities() ?? {};
    if (client.getProtocolEra() !== "modern" || !(tools?.listChanged || prompts?.listChanged)) return;
    const filter = { toolsListChanged: tools?.listChanged, promptsListChanged: prompts?.listChanged };
    const subscription = await client.listen(filter, { timeout: OPTIONAL_WAIT_MS }).catch(() => undefined);
    const again = async (): Promise<void> => {
      if (this.state === "ended") return;
      await this.subscribe(client, Math.min(delayMs * 2, RESUBSCRIBE_MS.most));
      this.tools.changed();
      this.prompts.changed();
    };
    void Promise.resolve(subscription?.closed).then(() => setTimeout(again, delayMs).unref());
  }

  private async tellOfRoots(client: Client): Promise<void> {
    if (this.toldRoots === undefined || client.getProtocolEra() === "modern") return;
    const roots = this.listener.roots().join("\0");
    if (roots === this.toldRoots) return;
    this.toldRoots = roots;
    await client.sendRootsListChanged();
  }

  /** An older server refuses a request until the person has been to a page. Any other error is thrown on. */
  private async visitPages(error: unknown, { signal }: Caller): Promise<void> {
    if (!(error instanceof UrlElicitationRequiredError) || error.elicitations.length === 0) throw error;
    for (const page of error.elicitations) {
      const answer = this.listener.canAsk && (await this.requests.ask(page, signal, this.listener.elicit));
      if (answer && answer.action === "accept") continue;
      throw new ProtocolError(error.code, `the user must first open ${page.url} (${page.message})`);
    }
  }

  private async failure(error: unknown): Promise<CoveyError> {
    const code = this.transport.isExpiry?.(error) ? "expired" : codeOf(error);
    if (code === "expired" || code === "needs_login") {
      const cause = new CoveyError(code === "expired" ? "it no longer knows the session" : reasonOf(error), { code });
      this.end(cause);
      return cause;
    }
    const isRefusal = code === "not_authorized" || (error instanceof ProtocolError && error.code !== ANSWER_LOST);
    if (isRefusal) return new CoveyError(reasonOf(error));
    if (code !== "silent") await this.checkHealth();
    return new CoveyError(this.explain(reasonOf(error)), { code: "outcome_unknown" });
  }

  private listing(client: Client): Listing {
    return { client, timeout: this.limits.startMs, warn: this.listener.warn };
  }

  private refresher(what: string, list: (listing: Listing) => Promise<Partial<Offering>>): Refresher {
    const read = async (): Promise<void> => {
      try {
        const change = this.client && (await list(this.listing(this.client)));
        if (change && this.state === "open") this.listener.offers(change);
      } catch (error) {
        if (this.state !== "open" || this.transport.endReason) return;
        this.listener.warn(`did not list its ${what} (${reasonOf(error)}); any earlier list is kept.`);
      }
    };
    return new Refresher(read, () => this.state === "open");
  }

  private async relisted(): Promise<void> {
    await Promise.all([this.tools.settled(OPTIONAL_WAIT_MS), this.prompts.settled(OPTIONAL_WAIT_MS)]);
  }

  /** Asks an HTTP server something after any error, since nothing else shows that it has died. */
  private async checkHealth(): Promise<void> {
    const { client } = this;
    if (this.state !== "open" || !client || !this.transport.hasPerRequestStream) return;
    const options = { timeout: OPTIONAL_WAIT_MS };
    this.checking ??= (client.getProtocolEra() === "modern" ? client.discover(options) : client.ping(options))
      .then(
        () => {},
        (error) => {
          const code = this.transport.isExpiry?.(error) ? "expired" : codeOf(error);
          if (code === "expired" || code === "unreachable") this.end(new CoveyError(reasonOf(error), { code }));
        },
      )
      .finally(() => {
        this.checking = undefined;
      });
    await this.checking;
  }

  private end(cause: CoveyError): void {
    if (this.state !== "open") return;
    this.state = "ended";
    this.listener.ended(this, cause);
  }

  private explain(reason: string): string {
    const output = this.transport.lastOutput?.trim().toWellFormed();
    return `${this.transport.endReason ?? reason}${output ? `. Its last output:\n${output}` : ""}`;
  }
}

function isTimeout(error: unknown): boolean {
  return error instanceof SdkError && error.code === SdkErrorCode.RequestTimeout;
}

function reasonOf(error: unknown): string {
  if (error instanceof z.core.$ZodError) return `its answer is not valid MCP (${z.prettifyError(error)})`;
  return messageOf(error).replace(/^(MCP error -?\d+: )+/, "");
}
