import { type Clock, codeOf, messageOf, type Session, type SessionEvent } from "@covey/contracts";
import { onlyAnswerDeltas } from "@covey/internal";
import { type Message, type Messages, type Piece, WATCH_MS } from "./messages.js";

const BATCH_MS = 30;
/** While the store cannot be reached, further pieces are dropped. The whole reply replaces them anyway. */
const MAX_PIECES = 2000;
/** An app closes a run that has paused. An answer that it took just before would start a call, only to cut it short. */
const CLOSING_MS = 500;

/** Resolves when all that has happened in a session is in the store. */
export async function stored(session: Session): Promise<void> {
  await session.log("root");
}

/** The holder's side of a session: it tells followers what happens, and takes answers from other processes. */
export class Relay {
  readonly #messages: Messages;
  readonly #clock: Clock;
  readonly #lastSeqs = new Map<string, number>();
  readonly #filter = onlyAnswerDeltas();
  #session: Session | undefined;
  #pieces: Piece[] = [];
  #hasNews = false;
  #isSending = false;
  #watchedUntil = 0;
  #lastStepAt = 0;

  constructor(messages: Messages, clock: Clock) {
    this.#messages = messages;
    this.#clock = clock;
  }

  async start(session: Session): Promise<void> {
    const cancel = await this.#messages.on(session.id, (message) => this.#hear(session, message));
    this.#session = session;
    session.on((event) => event.type === "closed" && cancel());
    await this.#messages.send(session.id, { type: "opened" });
  }

  /** Must hear the session from its very start. */
  readonly onEvent = (heard: SessionEvent): void => {
    const event = this.#filter(heard);
    if (!event) return;
    if (event.type === "entry") this.#lastSeqs.set(event.agentId, event.seq);
    if (event.type === "activity" || event.type === "approval") this.#lastStepAt = this.#clock.now();
    if (this.#watchedUntil === 0 || this.#clock.now() > this.#watchedUntil) return;
    if (event.type === "delta" || event.type === "retry") {
      if (this.#pieces.length < MAX_PIECES)
        this.#pieces.push({ ...event, after: this.#lastSeqs.get(event.agentId) ?? 0 });
    } else if (event.type !== "entry" && event.type !== "closed") return;
    this.#sendSoon();
  };

  #hear(session: Session, message: Message): void {
    if (message.type === "watch") {
      const wasWatched = this.#clock.now() <= this.#watchedUntil;
      this.#watchedUntil = this.#clock.now() + WATCH_MS;
      if (!wasWatched) this.#sendSoon();
    }
    // The sender tries again, until it is answered or can open the session itself.
    if (message.type !== "answer" || this.#mayBeClosing(session)) return;
    const { requestId, answer } = message;
    const reply = (error?: string) => this.#messages.send(session.id, { type: "answered", requestId, error });
    const refuse = async (error: unknown): Promise<void> => {
      // The sender can open a session that is closing, in a moment.
      if (codeOf(error) === "closed") return;
      await stored(session);
      await reply(messageOf(error));
    };
    session
      .answer(requestId, answer)
      .then(() => reply(), refuse)
      .catch(() => {});
  }

  #mayBeClosing(session: Session): boolean {
    const isAtWork = session.agents().some(({ activity }) => activity === "working" || activity === "queued");
    return !isAtWork && this.#clock.now() < this.#lastStepAt + CLOSING_MS;
  }

  /** One batch at a time, so that they arrive in order. */
  #sendSoon(): void {
    const sessionId = this.#session?.id;
    this.#hasNews = true;
    if (this.#isSending || !sessionId) return;
    this.#isSending = true;
    this.#clock.after(BATCH_MS, async () => {
      this.#hasNews = false;
      await this.#messages.send(sessionId, { type: "news", pieces: this.#pieces.splice(0) });
      this.#isSending = false;
      if (this.#hasNews) this.#sendSoon();
    });
  }
}
