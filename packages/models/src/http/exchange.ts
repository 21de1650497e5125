import { codeOf, messageOf, type StreamOptions } from "@covey/contracts";
import { parseJson } from "../wire/json.js";
import { BrokenReply, Refusal, type ReplyReader } from "../wire/protocol.js";
import { ReplyBody } from "./reply-body.js";
import type { Route } from "./route.js";
import type { Receiver, RequestHeaders, ResponseHeaders } from "./send.js";

const MAX_ERROR_CHARACTERS = 64 * 1024;
/** How long to wait for a response to end once all that matters is known. */
const LINGER_MS = { reply: 250, error: 2000 };
/**
 * A kept connection may be closed just as it is taken: llama.cpp closes each one after a stream, and does not say so.
 * Such a request is sent again at once. One that is lost later may have been worked on, and is left to the retries.
 */
const STALE = { codes: ["ECONNRESET", "EPIPE"], withinMs: 1000, resends: 3 };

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
  return new ReplyReceiver((receiver) => send(headers, body, receiver), listeners).outcome();
}

class ReplyReceiver implements Receiver {
  readonly #listeners: Listeners;
  readonly #sentAt = Date.now();
  /** Holds the request's body, until the response begins. */
  #send: ((receiver: Receiver) => () => void) | undefined;
  #cancel: () => void;
  #resends = 0;
  /** Made when the response begins, so that a thousand calls that wait hold little. */
  #body: ReplyBody | undefined;
  #refusal: { status: number; headers: ResponseHeaders; text: string } | undefined;
  #timer: NodeJS.Timeout | undefined;
  #succeed!: () => void;
  #fail!: (error: unknown) => void;

  constructor(send: (receiver: Receiver) => () => void, listeners: Listeners) {
    this.#listeners = listeners;
    this.#send = send;
    this.#cancel = send(this);
  }

  outcome(): Promise<void> {
    return new Promise((resolve, reject) => {
      const { signal } = this.#listeners;
      const abort = (): void => this.#fail(signal.reason);
      const close = (): void => {
        clearTimeout(this.#timer);
        signal.removeEventListener("abort", abort);
        this.#cancel();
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

  failed(cause: unknown, wasReused: boolean): void {
    const wasStale =
      wasReused && STALE.codes.includes(codeOf(cause) ?? "") && Date.now() - this.#sentAt < STALE.withinMs;
    if (wasStale && this.#send && this.#resends++ < STALE.resends) this.#cancel = this.#send(this);
    else this.#fail(new ConnectionFailure(messageOf(cause), { cause }));
  }

  response(status: number, headers: ResponseHeaders): void {
    this.#send = undefined;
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
