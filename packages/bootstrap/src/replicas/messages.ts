// What the processes that share a store say of a session. The log is the truth: these only make readers quicker.
import type { ApprovalAnswer, Channels, SessionEvent } from "@covey/contracts";

/** Part of a reply, with the number of its agent's last entry before it. */
export type Piece = Extract<SessionEvent, { type: "delta" | "retry" }> & { after: number };

export type Message =
  /** From a follower, again and again. A holder that hears none sends no `news`. */
  | { type: "watch" }
  | { type: "answer"; requestId: string; answer: ApprovalAnswer }
  /** From the holder. */
  | { type: "opened" }
  | { type: "news"; pieces: Piece[] }
  | { type: "answered"; requestId: string; error?: string };

/** How long one `watch` holds. */
export const WATCH_MS = 15_000;

/** A store's channels, or for a store with none, channels within this Covey. */
export class Messages {
  readonly #channels: Channels;

  constructor(channels: Channels | undefined) {
    this.#channels = channels ?? localChannels();
  }

  /** Never rejects, since any message may be lost. */
  async send(sessionId: string, message: Message): Promise<void> {
    await this.#channels.publish(sessionId, JSON.stringify(message)).catch(() => {});
  }

  on(sessionId: string, listener: (message: Message) => void): Promise<() => void> {
    return this.#channels.subscribe(sessionId, (text) => listener(JSON.parse(text)));
  }
}

function localChannels(): Channels {
  const bySession = new Map<string, Set<(message: string) => void>>();
  return {
    async publish(sessionId, message) {
      for (const listener of [...(bySession.get(sessionId) ?? [])]) listener(message);
    },
    async subscribe(sessionId, listener) {
      const listeners = bySession.get(sessionId) ?? new Set();
      bySession.set(sessionId, listeners.add(listener));
      return () => {
        if (listeners.delete(listener) && listeners.size === 0) bySession.delete(sessionId);
      };
    },
  };
}
