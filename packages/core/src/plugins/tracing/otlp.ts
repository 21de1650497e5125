import type { Attributes, EndedSpan } from "./span.js";

const KINDS = { internal: 1, client: 3 };
const STATUS_ERROR = 2;
/** Back ends keep one type for each attribute, and these are whole numbers only by chance. */
const FRACTIONAL = new Set(["covey.cost_usd"]);

/** The body of an OTLP/HTTP request, in the protocol's JSON form. */
export function encodeSpans(spans: readonly EndedSpan[], resource: Attributes): string {
  const scopeSpans = [{ scope: { name: "covey" }, spans: spans.map(encodeSpan) }];
  return JSON.stringify({ resourceSpans: [{ resource: { attributes: encodeAttributes(resource) }, scopeSpans }] });
}

function encodeSpan({ traceId, spanId, parentSpanId, name, kind, attributes, startedAt, endedAt }: EndedSpan): object {
  return {
    traceId,
    spanId,
    parentSpanId,
    name,
    kind: KINDS[kind],
    startTimeUnixNano: nanoseconds(startedAt),
    endTimeUnixNano: nanoseconds(endedAt),
    attributes: encodeAttributes(attributes),
    status: attributes["error.type"] ? { code: STATUS_ERROR } : {},
  };
}

function encodeAttributes(attributes: Attributes): object[] {
  return Object.entries(attributes).flatMap(([key, value]) =>
    value === undefined ? [] : [{ key, value: encodeValue(key, value) }],
  );
}

function encodeValue(key: string, value: NonNullable<Attributes[string]>): object {
  if (typeof value === "string") return { stringValue: value.toWellFormed() };
  if (typeof value !== "number") return { arrayValue: { values: value.map((item) => encodeValue(key, item)) } };
  return FRACTIONAL.has(key) || !Number.isSafeInteger(value) ? { doubleValue: value } : { intValue: String(value) };
}

function nanoseconds(ms: number): string {
  return String(BigInt(Math.round(ms)) * 1_000_000n);
}
