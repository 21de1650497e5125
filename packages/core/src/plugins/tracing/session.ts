import { type Host, messageOf, type SessionParts } from "@covey/contracts";
import { type Destination, destinationOf, type Variables } from "./destination.js";
import { Exporter } from "./exporter.js";
import { tracingMiddleware } from "./middleware.js";
import { Tracer } from "./tracer.js";

/** Traces one session. Whatever goes wrong with that is one warning, and the session goes on. */
export function traceSession(host: Host, env: Variables): SessionParts {
  let hasWarned = false;
  const warn = (message: string): void => {
    if (!hasWarned) host.emit({ type: "diagnostic", diagnostic: { path: "traces", severity: "warning", message } });
    hasWarned = true;
  };

  let destination: Destination | undefined;
  try {
    destination = destinationOf(env);
  } catch (error) {
    warn(`Traces are off. ${messageOf(error)}`);
  }
  if (!destination) return {};

  const exporter = new Exporter(destination, host.ports, (reason) =>
    warn(`Spans were lost. ${reason} Check the collector and the OTEL_EXPORTER_OTLP_* variables.`),
  );
  const tracer = new Tracer(host.ports.clock, { "gen_ai.conversation.id": host.sessionId }, (span) =>
    exporter.add(span),
  );
  return {
    middleware: [tracingMiddleware(tracer, destination.parent)],
    close() {
      tracer.endAll();
      return exporter.close();
    },
  };
}
