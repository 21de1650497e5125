import type { AgentContext, ClientCapabilities, SessionUpdate } from "@agentclientprotocol/sdk";

/** The client at the other end, and what it said that it can do. */
export class Peer {
  readonly context: AgentContext;
  readonly showsSubagents: boolean;
  readonly showsNotices: boolean;
  readonly showsForms: boolean;
  readonly #closed: AbortSignal;

  constructor(context: AgentContext, capabilities: ClientCapabilities | undefined, closed: AbortSignal) {
    this.#closed = closed;
    this.context = context;
    this.showsSubagents = Boolean(capabilities?.subagents);
    this.showsNotices = Boolean(capabilities?.session?.notices);
    this.showsForms = Boolean(capabilities?.elicitation?.form);
  }

  get isGone(): boolean {
    return this.#closed.aborted;
  }

  /** Updates leave in order. One that fails means that the connection has closed, which the server sees for itself. */
  update(sessionId: string, update: SessionUpdate): void {
    this.context.notify("session/update", { sessionId, update }).catch(() => {});
  }

  say(sessionId: string, text: string): void {
    const content = { type: "text" as const, text };
    this.update(sessionId, { sessionUpdate: "agent_message_chunk", messageId: crypto.randomUUID(), content });
  }

  /** A client that shows no notices gets warnings and errors as messages. */
  notice(sessionId: string, severity: "info" | "warning" | "error", title: string): void {
    if (this.showsNotices) this.update(sessionId, { sessionUpdate: "notice", severity, title });
    else if (severity !== "info") this.say(sessionId, `\n\n${title}\n\n`);
  }
}
