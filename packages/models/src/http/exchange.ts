import { messageOf, type StreamOptions } from "@covey/contracts";
import { parseJson } from "../wire/json.js";
import { BrokenReply, Refusal, type ReplyReader } from "../wire/protocol.js";
import { ReplyBody } from "./reply-body.js";
import type { Route } from "./route.js";
import type { Receiver, RequestHeaders, ResponseHeaders } from "./send.js";

const MAX_ERROR_CHARACTERS = 64 * 1024;
/** How long to wait for a response to end once all that matters is known. */
const LINGER_MS = { reply: 250, error: 2000 };

/** A failure of the connection before any response came. Its cause is the system's error. */
export class ConnectionFailure extends Error {}

interface Listeners extends Pick<StreamOptions, "signal" | "onActivity"> {
  reader: ReplyReader;
  /** Gets each piece of a successful response before the reader, and hears if more is then to come. */
  tee?: { take(text: string): void; pass(): void };
}

/** Posts a request and feeds the response to `reader`. Any outcome but a complete response closes the socket. */
export function exchange(
  { send }: Route,
  headers: RequestHeaders,
  body: readonly Buffer[],
  listeners: Listeners,
): Promise<void> {
  listeners.signal.throwIfAborted();
  const receiver = new ReplyReceiver(listeners);
  return receiver.outcome(send(headers, body, receiver));
}

class ReplyReceiver implements Receiver {
  readonly #listeners: Listeners;
  /** Made when the response begins, so that a thousand calls that wait hold little. */
  #body: ReplyBody | undefined;
  #refusal: { status: number; headers: ResponseHeaders; text: string } | undefined;
  #timer: NodeJS.Timeout | undefined;
  #succeed!: () => void;
  #fail!: (error: unknown) => void;

  constructor(listeners: Listeners) {
    this.#listeners = listeners;
  }

  outcome(cancel: () => void): Promise<void> {
    return new Promise((resolve, reject) => {
      const { signal } = this.#listeners;
      const abort = (): void => this.#fail(signal.reason);
      const close = (): void => {
        clearTimeout(this.#timer);
        signal.removeEventListener("abort", abort);
        cancel();
      };
      signal.addEventListener("abort", abort);
      this.#succeed = () => {
        resolve();
        close();
      };
      this.#fail = (error) => {
        reject(error);
        close();
      };
    });
  }

  failed(cause: unknown): void {
    this.#fail(new ConnectionFailure(messageOf(cause), { cause }));
  }

  response(status: number, headers: ResponseHeaders): void {
    if (status >= 200 && status < 300) {
      this.#body = new ReplyBody(this.#listeners.reader);
      this.#guarded(this.#listeners.onActivity);
    } else {
      this.#refusal = { status, headers, text: "" };
      this.#timer = setTimeout(() => this.ended(false), LINGER_MS.error);
    }
  }

  text(text: string, isLast: boolean): void {
    const body = this.#body;
    if (body) this.#guarded(() => this.#read(body, text, isLast));
    else if (this.#refusal && this.#refusal.text.length <= MAX_ERROR_CHARACTERS) this.#refusal.text += text;
    else this.ended(false);
  }

  ended(isComplete: boolean): void {
    this.#guarded(() => {
      const refusal = this.#refusal;
      if (refusal) throw new Refusal(parseJson(refusal.text) ?? refusal.text, refusal.status, refusal.headers);
      if (!this.#body?.done && !isComplete) throw new BrokenReply("broke off: the connection was lost");
      this.#body?.end();
      this.#succeed();
    });
  }

  #read(body: ReplyBody, text: string, isLast: boolean): void {
    const { tee, onActivity } = this.#listeners;
    tee?.take(text);
    body.feed(text);
    // Waiting for the end lets the socket serve the next call.
    if (body.done && !isLast) this.#timer ??= setTimeout(this.#succeed, LINGER_MS.reply);
    onActivity(body.hasNews ? undefined : "keep-alive");
    if (!body.done) tee?.pass();
  }

  #guarded(step: () => void): void {
    try {
      step();
    } catch (error) {
      this.#fail(error);
    }
  }
}
