import { CoveyError } from "@covey/contracts";
import type { SpanContext } from "./span.js";

export type Variables = Readonly<Record<string, string | undefined>>;

export interface Destination {
  url: string;
  headers: Record<string, string>;
  timeoutMs: number;
  resource: Record<string, string>;
  /** The span of whatever started this process. */
  parent: SpanContext | undefined;
}

const DEFAULT_TIMEOUT_MS = 10_000;
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** Where OpenTelemetry's standard variables send traces; undefined if they turn them off. Throws if they cannot be used. */
export function destinationOf(env: Variables): Destination | undefined {
  const read = (name: string): string | undefined => env[name]?.trim() || undefined;
  const option = (name: string): string | undefined =>
    read(`OTEL_EXPORTER_OTLP_TRACES_${name}`) ?? read(`OTEL_EXPORTER_OTLP_${name}`);
  const endpoint = option("ENDPOINT");
  const exporters = (read("OTEL_TRACES_EXPORTER") ?? "otlp").toLowerCase().split(/\s*,\s*/);
  if (!endpoint || read("OTEL_SDK_DISABLED")?.toLowerCase() === "true" || !exporters.includes("otlp")) return undefined;

  if (option("PROTOCOL")?.toLowerCase() === "grpc") {
    throw new CoveyError(
      "Covey does not speak gRPC. Name the collector's HTTP port, and set the protocol to http/json.",
    );
  }
  // The address may hold a credential, so it is not repeated.
  if (!/^https?:\/\//i.test(endpoint) || !URL.canParse(endpoint)) {
    throw new CoveyError("The OTLP endpoint must be an http or https address, such as http://localhost:4318.");
  }
  const url = new URL(endpoint);
  if (!read("OTEL_EXPORTER_OTLP_TRACES_ENDPOINT")) url.pathname = `${url.pathname.replace(/\/+$/, "")}/v1/traces`;

  const timeoutMs = Number(option("TIMEOUT"));
  const resource = Object.fromEntries(pairsIn(read("OTEL_RESOURCE_ATTRIBUTES")));
  return {
    url: url.href,
    headers: Object.fromEntries(pairsIn(option("HEADERS")).map(([name, value]) => [name.toLowerCase(), value])),
    timeoutMs: timeoutMs > 0 ? Math.min(timeoutMs, LONGEST_TIMER_MS) : DEFAULT_TIMEOUT_MS,
    resource: { ...resource, "service.name": read("OTEL_SERVICE_NAME") ?? resource["service.name"] ?? "covey" },
    parent: contextIn(read("TRACEPARENT")),
  };
}

/** Reads `a=1,b=2`, in which values are percent-encoded. */
function pairsIn(list = ""): [string, string][] {
  return list.split(",").flatMap((pair): [string, string][] => {
    const [name = "", ...rest] = pair.split("=");
    return name.trim() && rest.length > 0 ? [[name.trim(), decoded(rest.join("=").trim())]] : [];
  });
}

function decoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

/** Reads a W3C `traceparent`. */
function contextIn(header = ""): SpanContext | undefined {
  const [, traceId, spanId] = /^00-(?!0{32})([\da-f]{32})-(?!0{16})([\da-f]{16})-[\da-f]{2}$/.exec(header) ?? [];
  return traceId && spanId ? { traceId, spanId } : undefined;
}
