import type { Covey, OpenSessionOptions, Ports, Session } from "@covey/contracts";
import { abortController } from "@covey/internal";
import { answer } from "./answer.js";
import { follow } from "./follow.js";
import { Messages } from "./messages.js";
import { Recovery, type Resume } from "./recovery.js";
import { Relay } from "./relay.js";

/** One Covey among those that share a store. */
export class Replica implements Pick<Covey, "follow" | "answer" | "recover"> {
  readonly #ports: Ports;
  readonly #messages: Messages;
  readonly #resume: Resume;
  readonly #recovery: Recovery;
  readonly #closed = abortController();

  /** With `recoverOnlyIn`, `recover` leaves the sessions of other folders alone. */
  constructor(
    ports: Ports,
    openSession: (options: OpenSessionOptions) => Promise<Session>,
    recoverOnlyIn: string | undefined,
  ) {
    this.#ports = ports;
    this.#messages = new Messages(ports.store.channels);
    // Nobody may be there to answer, and a request that is denied for that reason cannot be taken back.
    this.#resume = (resume, options = {}) =>
      openSession({
        ...(!options.onApproval && !options.interactive && { pauseForApprovals: true }),
        ...options,
        resume,
      });
    this.#recovery = new Recovery(ports, this.#resume, recoverOnlyIn);
  }

  /** Opens a session with `open`, so that others can follow and answer it. */
  async hold(options: OpenSessionOptions, open: (options: OpenSessionOptions) => Promise<Session>): Promise<Session> {
    const relay = new Relay(this.#messages, this.#ports.clock);
    const session = await open({
      ...options,
      onEvent(event) {
        relay.onEvent(event);
        options.onEvent?.(event);
      },
    });
    try {
      await relay.start(session);
      return session;
    } catch (error) {
      await session.close();
      throw error;
    }
  }

  follow: Covey["follow"] = (sessionId, options = {}) =>
    follow(this.#ports, this.#messages, sessionId, options, this.#closed.signal);

  answer: Covey["answer"] = (sessionId, requestId, given, options = {}) => {
    const context = { ports: this.#ports, messages: this.#messages, resume: this.#resume, closed: this.#closed.signal };
    return answer(context, { sessionId, requestId, given }, options);
  };

  recover: Covey["recover"] = (options = {}) => this.#recovery.run(options, this.#closed.signal);

  close(reason: Error): void {
    this.#closed.abort(reason);
  }
}
