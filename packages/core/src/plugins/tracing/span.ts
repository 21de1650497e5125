export type Attributes = Record<string, string | number | readonly string[] | undefined>;

export interface SpanContext {
  traceId: string;
  spanId: string;
}

/** What is known of an operation at its start. */
export interface Operation {
  name: string;
  kind: "internal" | "client";
  attributes: Attributes;
}

export interface Span extends SpanContext, Operation {
  parentSpanId: string | undefined;
  startedAt: number;
}

export interface EndedSpan extends Span {
  endedAt: number;
}
