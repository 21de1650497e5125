// The front end's side of `serveSession`.
import {
  type AgentSummary,
  type ClientEvent,
  type ClientMessage,
  CoveyError,
  type Method,
  type MethodParams,
  type MethodResult,
  PROTOCOL_VERSION,
  protocolSchemas,
  type ServerMessage,
  type SessionState,
} from "@covey/contracts";
import type { Spill } from "@covey/internal";

/** Beyond this many agents, the answers of those that come are kept out of memory. */
const AGENTS_IN_MEMORY = 1000;
const READ_OUTCOME = Symbol("reads the outcome");
const SPILLED_OUTCOME: PropertyDescriptor = {
  enumerable: true,
  get(this: { [READ_OUTCOME](): string }) {
    return JSON.parse(this[READ_OUTCOME]());
  },
};

/** Carries JSON values in order. `messages` ends when either side closes it. */
export interface Channel {
  send(message: ClientMessage): void;
  messages: AsyncIterable<unknown>;
  close(): void;
}

export type Start = ({ after?: string } | { fromNow: true }) & { agents?: "running" };

/** One attachment to a session in another process. The state and the responses advance as `events` is read. */
export class RemoteSession {
  readonly state: SessionState;
  readonly isTask: boolean;
  readonly #channel: Channel;
  readonly #messages: AsyncIterator<unknown>;
  readonly #agents: Map<string, AgentSummary>;
  readonly #waiting = new Map<string | number, { resolve(result: unknown): void; reject(error: Error): void }>();
  readonly #spill: Spill;
  #list: AgentSummary[] | undefined;
  #requests = 0;
  #hasEnded = false;

  static async attach(channel: Channel, start: Start, spill: Spill): Promise<RemoteSession> {
    channel.send({ type: "attach", version: PROTOCOL_VERSION, agents: "paged", ...start });
    const messages = channel.messages[Symbol.asyncIterator]();
    try {
      const first = await expected("attached", messages);
      const session = new RemoteSession(channel, messages, first, spill);
      const total = first.state.agents.length + (first.moreAgents ?? 0);
      while (session.#agents.size < total) session.#take(await expected("state", messages));
      return session;
    } catch (error) {
      channel.close();
      throw error;
    }
  }

  private constructor(
    channel: Channel,
    messages: AsyncIterator<unknown>,
    { state, isTask = false }: Extract<ServerMessage, { type: "attached" }>,
    spill: Spill,
  ) {
    this.#spill = spill;
    this.#channel = channel;
    this.#messages = messages;
    this.isTask = isTask;
    this.#agents = new Map(state.agents.map((agent) => [agent.id, agent]));
    const agents = (): AgentSummary[] => {
      this.#list ??= [...this.#agents.values()];
      return this.#list;
    };
    this.state = Object.defineProperty({ ...state }, "agents", { get: agents, enumerable: true });
  }

  agent = (id: string): AgentSummary | undefined => this.#agents.get(id);

  async request<M extends Method>(method: M, params: MethodParams<M>): Promise<MethodResult<M>> {
    if (this.#hasEnded) throw ended();
    const id = ++this.#requests;
    const result = await new Promise((resolve, reject) => {
      this.#waiting.set(id, { resolve, reject });
      this.#channel.send({ type: "request", id, method, params } as ClientMessage);
    });
    if (protocolSchemas().methods[method].result.safeParse(result).success) return result as MethodResult<M>;
    throw unreadable();
  }

  /** Ends with the channel. */
  async *events(): AsyncGenerator<ClientEvent> {
    try {
      for (let next = await this.#messages.next(); !next.done; next = await this.#messages.next()) {
        const message = checked(next.value);
        if (message?.type === "event") yield message.event;
        else if (message) this.#take(message);
      }
    } finally {
      this.close();
    }
  }

  /** Leaves the session, which goes on. */
  close(): void {
    this.#hasEnded = true;
    this.#channel.close();
    for (const { reject } of this.#waiting.values()) reject(ended());
    this.#waiting.clear();
  }

  #take(message: ServerMessage): void {
    if (message.type === "state") {
      const { agents = [], ...fields } = message.state;
      Object.assign(this.state, fields);
      for (const agent of agents) this.#agents.set(agent.id, this.#lightened(agent));
      if (agents.length > 0) this.#list = undefined;
    }
    if (message.type !== "response" && message.type !== "error") return;
    const error = message.type === "error" && new CoveyError(message.message, { code: message.code });
    if (message.id === undefined) throw error;
    const waiting = this.#waiting.get(message.id);
    this.#waiting.delete(message.id);
    if (message.type === "response") waiting?.resolve(message.result);
    else if (error) waiting?.reject(error);
  }

  #lightened(agent: AgentSummary): AgentSummary {
    if (this.#agents.size < AGENTS_IN_MEMORY || agent.status === "running" || !agent.outcome) return agent;
    const { outcome, ...light } = agent;
    const read = this.#spill(JSON.stringify(outcome));
    return Object.defineProperties(light, { [READ_OUTCOME]: { value: read }, outcome: SPILLED_OUTCOME });
  }
}

async function expected<Type extends ServerMessage["type"]>(
  type: Type,
  messages: AsyncIterator<unknown>,
): Promise<Extract<ServerMessage, { type: Type }>> {
  const { done, value } = await messages.next();
  const message = done ? undefined : checked(value);
  if (message?.type === type) return message as Extract<ServerMessage, { type: Type }>;
  throw message?.type === "error" ? new CoveyError(message.message, { code: message.code }) : ended();
}

/** Nothing for an event of a kind that a later release added. Fields that it added are kept. */
function checked(raw: unknown): ServerMessage | undefined {
  const { error } = protocolSchemas().serverMessage.safeParse(raw);
  if (!error) return raw as ServerMessage;
  if (error.issues.every(({ path }) => path.join(".") === "event.type")) return undefined;
  throw unreadable();
}

function ended(): CoveyError {
  return new CoveyError("The session's process has ended.", { code: "closed" });
}

function unreadable(): CoveyError {
  const message = "The session sent a message that cannot be read. Use the same release of Covey for both.";
  return new CoveyError(message, { code: "protocol_version" });
}
