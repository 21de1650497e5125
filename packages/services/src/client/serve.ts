import { setImmediate as nextTurn } from "node:timers/promises";
import {
  type AgentSummary,
  type ClientEvent,
  type ClientMessage,
  CoveyError,
  codeOf,
  type LogRecord,
  messageOf,
  PROTOCOL_VERSION,
  protocolSchemas,
  type ServerMessage,
  type SessionClient,
  type SessionState,
} from "@covey/contracts";
import { abortController } from "@covey/internal";

/** A long history is read in pieces, so that the session goes on meanwhile. */
const EVENTS_AT_ONCE = 500;
const AGENTS_AT_ONCE = 200;

export interface SessionConnection {
  /** Takes one parsed message from the front end, and resolves once that is answered. It never rejects. */
  receive(message: unknown): Promise<void>;
  /** Resolves once the session has closed and its last event is sent, or at once if there is no attachment. */
  drained(): Promise<void>;
  /** Sends no more. The session goes on. */
  close(): void;
}

/** If it gives a promise, the next event waits for that. If it fails, the connection is closed. */
type Send = (message: ServerMessage) => unknown;

interface ServeOptions {
  /** The front end is the machine's own user, so it may do what no rule binds: run `shell`, and change rules and profiles. */
  isOwner?: boolean;
}

/** Serves a session to one front end, over any channel that carries JSON values in order. */
export function serveSession(client: SessionClient, send: Send, options: ServeOptions = {}): SessionConnection {
  return new Connection(client, send, options);
}

class Connection implements SessionConnection {
  readonly #client: SessionClient;
  readonly #channel: Send;
  readonly #options: ServeOptions;
  readonly #closed = abortController();
  readonly #changedAgents = new Set<string>();
  /** The state's other fields as last sent, in JSON. */
  readonly #sentState = new Map<string, string>();
  /** By agent, the last entry that was sent. */
  readonly #sentSeqs = new Map<string, number>();
  /** By agent, the first entry since the attachment. */
  readonly #firstNew = new Map<string, number>();
  #hasChanged = false;
  #latestEntry: LogRecord | undefined;
  #waiting: (() => void)[] = [];
  #isStreaming = false;
  #unsubscribe: (() => void) | undefined;

  constructor(client: SessionClient, channel: Send, options: ServeOptions) {
    this.#options = options;
    this.#client = client;
    this.#channel = channel;
  }

  async receive(raw: unknown): Promise<void> {
    if (this.#closed.signal.aborted) return;
    try {
      const message = parse(raw);
      if (message.type === "attach") return this.#attach(message);
      if (!this.#unsubscribe) throw usage('Send an "attach" message first.');
      if (!this.#options.isOwner && isOwnersRequest(message))
        throw usage("Only the owner of this machine may do that.");
      const result = await this.#client.request(message.method, message.params);
      await this.#entriesSent();
      this.#hasChanged = true;
      await this.#sendState();
      await this.#send({ type: "response", id: message.id, result });
    } catch (error) {
      const { id } = Object(raw);
      await this.#sendError(error, typeof id === "string" || typeof id === "number" ? id : undefined);
    }
  }

  async drained(): Promise<void> {
    while (this.#isStreaming) await new Promise<void>((resolve) => this.#waiting.push(resolve));
  }

  close(): void {
    this.#closed.abort();
    this.#unsubscribe?.();
  }

  #attach({ version, after, fromNow, agents: wanted }: Extract<ClientMessage, { type: "attach" }>): void {
    if (this.#unsubscribe) throw usage("This connection is attached already.");
    if (version !== PROTOCOL_VERSION) {
      const message = `The front end speaks version ${version} of the protocol, and this session speaks ${PROTOCOL_VERSION}.`;
      throw new CoveyError(`${message} Use the same release of Covey for both.`, { code: "protocol_version" });
    }
    this.#unsubscribe = this.#client.on((event) => this.#noteChange(event));
    this.#changedFields();
    const { agents: all, ...fields } = this.#client.state;
    const listed = wanted === "running" ? all.filter(({ parentId, status }) => !parentId || status === "running") : all;
    const rest = wanted === "paged" ? listed.slice(AGENTS_AT_ONCE) : [];
    const state = { ...fields, agents: listed.slice(0, listed.length - rest.length) };
    this.#send({ type: "attached", version, state, ...(rest.length > 0 && { moreAgents: rest.length }) });
    this.#stream(rest, { after, fromNow });
  }

  async #stream(agents: readonly AgentSummary[], start: { after?: string; fromNow?: boolean }): Promise<void> {
    const since = start.fromNow ? Date.now() : 0;
    this.#isStreaming = true;
    let count = 0;
    try {
      const events = this.#client.follow({ ...start, signal: this.#closed.signal })[Symbol.asyncIterator]();
      // It listens from now on, and so misses nothing while the agents are sent.
      const [first] = await Promise.all([events.next(), this.#sendAgents(agents)]);
      for (let next = first; !next.done; next = await events.next()) {
        const event = next.value;
        if (++count % EVENTS_AT_ONCE === 0) await nextTurn();
        if (event.type === "entry" && event.at < since && !this.#isNew(event)) continue;
        // A front end looks up what an event names, such as a new child, so the state goes first.
        if (event.type !== "delta") await this.#sendState();
        await this.#send({ type: "event", event });
        if (event.type !== "entry") continue;
        this.#sentSeqs.set(event.agentId, event.seq);
        this.#wake();
      }
    } catch (error) {
      // It may attach again, with another cursor.
      this.#unsubscribe?.();
      this.#unsubscribe = undefined;
      await this.#sendError(error);
    }
    this.#isStreaming = false;
    this.#wake();
  }

  async #sendAgents(agents: readonly AgentSummary[]): Promise<void> {
    for (let from = 0; from < agents.length && !this.#closed.signal.aborted; from += AGENTS_AT_ONCE) {
      await this.#send({ type: "state", state: { agents: agents.slice(from, from + AGENTS_AT_ONCE) } });
      await nextTurn();
    }
  }

  #isNew({ agentId, seq }: LogRecord): boolean {
    return seq >= (this.#firstNew.get(agentId) ?? Number.POSITIVE_INFINITY);
  }

  /** A response follows the entries that led to it. */
  async #entriesSent(): Promise<void> {
    const { agentId = "", seq = 0 } = this.#latestEntry ?? {};
    while (this.#isStreaming && (this.#sentSeqs.get(agentId) ?? 0) < seq)
      await new Promise<void>((resolve) => this.#waiting.push(resolve));
  }

  #wake(): void {
    for (const resolve of this.#waiting.splice(0)) resolve();
  }

  #noteChange(event: ClientEvent): void {
    if (event.type === "delta" || event.type === "tool_output") return;
    if (event.type === "entry") {
      this.#latestEntry = event;
      if (!this.#firstNew.has(event.agentId)) this.#firstNew.set(event.agentId, event.seq);
    }
    if (event.type === "entry" || event.type === "activity") this.#changedAgents.add(event.agentId);
    this.#hasChanged = true;
  }

  /** Only the stream and the responses send it, so a front end that has stopped reading has no states piling up. */
  async #sendState(): Promise<void> {
    if (!this.#hasChanged) return;
    this.#hasChanged = false;
    const agents = [...this.#changedAgents].flatMap((id) => this.#client.agent(id) ?? []);
    this.#changedAgents.clear();
    const state = { ...this.#changedFields(), ...(agents.length > 0 && { agents }) };
    if (Object.keys(state).length > 0) await this.#send({ type: "state", state });
  }

  #changedFields(): Partial<SessionState> {
    const { state } = this.#client;
    const names = Object.keys(state).filter((name) => name !== "agents") as (keyof SessionState)[];
    const changed = names.flatMap((name) => {
      const value = state[name];
      const json = JSON.stringify(value);
      if (json === this.#sentState.get(name)) return [];
      this.#sentState.set(name, json);
      return [[name, value]];
    });
    return Object.fromEntries(changed);
  }

  #sendError(error: unknown, id?: string | number): Promise<void> {
    return this.#send({ type: "error", id, code: codeOf(error) ?? "error", message: messageOf(error) });
  }

  async #send(message: ServerMessage): Promise<void> {
    if (this.#closed.signal.aborted) return;
    try {
      await this.#channel(message);
    } catch {
      // The front end has gone, and nobody is left to tell.
      this.close();
    }
  }
}

function isOwnersRequest(request: Extract<ClientMessage, { type: "request" }>): boolean {
  if (request.method !== "command") return request.method === "shell" || request.method === "changeProfile";
  return request.params.name === "permissions" && !/^\s*(show\s|$)/.test(request.params.argument ?? "");
}

function parse(raw: unknown): ClientMessage {
  const { clientMessage, methods } = protocolSchemas();
  const { data, error } = clientMessage.safeParse(raw);
  if (data) return data;
  const faults = error.issues.map(({ path, message }) => {
    const place = path.join(".") || "message";
    return `${place}: ${place === "method" ? `it must be one of ${Object.keys(methods).join(", ")}` : message}`;
  });
  throw usage(`The message cannot be read (${faults.join("; ")}).`);
}

function usage(message: string): CoveyError {
  return new CoveyError(message, { code: "usage" });
}
