import type { LogRecord } from "@covey/contracts";

/** A stretch of time, in milliseconds since 1970. */
export interface Span {
  from: number;
  to: number;
}

/** When an agent was at work: a span for each run, without its time in the queue. An open run ends at `asOf`. */
export function spansOf(records: readonly LogRecord[], asOf: number): Span[] {
  const spans: Span[] = [];
  let open: Span | undefined;
  for (const { entry, at } of records) {
    if (!open && entry.type === "delivered") {
      open = { from: at, to: Math.max(at, asOf) };
      spans.push(open);
    }
    if (open && (entry.type === "settled" || entry.type === "rewound")) {
      open.to = Math.max(open.from, at);
      open = undefined;
    }
  }
  return spans;
}

/** The stretches that any of the spans covers, in order. */
export function merged(spans: readonly Span[]): Span[] {
  const stretches: Span[] = [];
  for (const { from, to } of spans.toSorted((a, b) => a.from - b.from)) {
    const last = stretches.at(-1);
    if (last && from <= last.to) last.to = Math.max(last.to, to);
    else stretches.push({ from, to });
  }
  return stretches;
}
