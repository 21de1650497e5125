import { type Clock, codeOf } from "@covey/contracts";
import type { Attributes, EndedSpan, Operation, Span, SpanContext } from "./span.js";

/** Starts and ends one session's spans. */
export class Tracer {
  readonly #clock: Clock;
  readonly #common: Attributes;
  readonly #onEnd: (span: EndedSpan) => void;
  readonly #open = new Set<Span>();

  constructor(clock: Clock, common: Attributes, onEnd: (span: EndedSpan) => void) {
    this.#clock = clock;
    this.#common = common;
    this.#onEnd = onEnd;
  }

  /** With no parent, it begins a trace. */
  start(operation: Operation, parent: SpanContext | undefined): Span {
    const ids = { traceId: parent?.traceId ?? this.#id(16), spanId: this.#id(8), parentSpanId: parent?.spanId };
    const span = { ...operation, ...ids, startedAt: this.#clock.now() };
    this.#open.add(span);
    return span;
  }

  end(span: Span, result: Attributes): void {
    if (!this.#open.delete(span)) return;
    this.#onEnd({
      ...span,
      attributes: { ...this.#common, ...span.attributes, ...result },
      endedAt: this.#clock.now(),
    });
  }

  /** Ends the span when `work` does. Of an error it keeps the code alone, since a message may quote a prompt. */
  async during<T>(span: Span, work: () => Promise<T>, describe: (result: T) => Attributes): Promise<T> {
    try {
      const result = await work();
      this.end(span, describe(result));
      return result;
    } catch (error) {
      this.end(span, { "error.type": codeOf(error) ?? "_OTHER" });
      throw error;
    }
  }

  /** A span that is never sent would leave its children without a parent. */
  endAll(): void {
    for (const span of this.#open) this.end(span, { "error.type": "closed" });
  }

  #id(bytes: number): string {
    return Buffer.from(Array.from({ length: bytes }, () => Math.floor(this.#clock.random() * 256))).toString("hex");
  }
}
