import { CoveyError, messageOf, type Ports } from "@covey/contracts";
import { pause, within } from "@covey/internal";
import type { Destination } from "./destination.js";
import { encodeSpans } from "./otlp.js";
import type { EndedSpan } from "./span.js";

const BATCH_SIZE = 512;
const BATCH_DELAY_MS = 2000;
const MAX_QUEUED = 32_768;
const CLOSE_LIMIT_MS = 3000;
const RETRY_STATUSES = [429, 502, 503, 504];
const RETRY_DELAY_MS = 500;

/** Sends spans in batches, one request at a time. No agent ever waits for it, or fails because of it. */
export class Exporter {
  readonly #destination: Destination;
  readonly #ports: Pick<Ports, "clock" | "web">;
  readonly #onLoss: (reason: string) => void;
  readonly #queue: EndedSpan[] = [];
  readonly #closed = new AbortController();
  #cancelTimer: (() => void) | undefined;
  #sending: Promise<void> = Promise.resolve();

  constructor(destination: Destination, ports: Pick<Ports, "clock" | "web">, onLoss: (reason: string) => void) {
    this.#destination = destination;
    this.#ports = ports;
    this.#onLoss = onLoss;
  }

  add(span: EndedSpan): void {
    if (this.#closed.signal.aborted) return;
    if (this.#queue.length < MAX_QUEUED) this.#queue.push(span);
    else this.#onLoss("The collector takes them more slowly than they are made.");
    if (this.#queue.length === BATCH_SIZE) this.#flush();
    else this.#cancelTimer ??= this.#ports.clock.after(BATCH_DELAY_MS, () => this.#flush());
  }

  /** Sends what is left, but gives up on a collector that does not answer. */
  async close(): Promise<void> {
    this.#flush();
    const late = `The collector did not answer within ${CLOSE_LIMIT_MS / 1000} seconds of the end.`;
    await within(this.#ports.clock, CLOSE_LIMIT_MS, this.#sending, late).catch(() => this.#onLoss(late));
    this.#cancelTimer?.();
    this.#queue.length = 0;
    this.#closed.abort();
  }

  #flush(): void {
    this.#cancelTimer?.();
    this.#cancelTimer = undefined;
    this.#sending = this.#sending.then(async () => {
      while (this.#queue.length > 0) {
        await this.#send(this.#queue.splice(0, BATCH_SIZE)).catch((error) => this.#onLoss(messageOf(error)));
      }
    });
  }

  async #send(spans: readonly EndedSpan[]): Promise<void> {
    const body = encodeSpans(spans, this.#destination.resource);
    let status = await this.#post(body);
    if (RETRY_STATUSES.includes(status)) {
      await pause(this.#ports.clock, RETRY_DELAY_MS, this.#closed.signal);
      status = await this.#post(body);
    }
    if (status >= 300) throw new CoveyError(`The collector answered with status ${status}.`);
  }

  async #post(body: string): Promise<number> {
    const { url, headers, timeoutMs } = this.#destination;
    const timeout = new AbortController();
    const late = new CoveyError(`The collector did not answer within ${timeoutMs} ms.`);
    const cancel = this.#ports.clock.after(timeoutMs, () => timeout.abort(late));
    const signal = AbortSignal.any([timeout.signal, this.#closed.signal]);
    const request = { url, headers: { ...headers, "content-type": "application/json" }, body, maxBytes: 4096, signal };
    try {
      return (await this.#ports.web.request(request)).status;
    } finally {
      cancel();
    }
  }
}
