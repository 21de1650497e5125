import { definePlugin, type Plugin } from "@covey/contracts";
import type { Variables } from "./destination.js";

/** OpenTelemetry traces. Unless the variables name an endpoint, it adds no middleware and loads nothing. */
export function tracingPlugin(env: Variables): Plugin {
  return definePlugin({
    name: "covey:tracing",
    required: true,
    runsOnWorkers: false,
    async setup(host) {
      if (!env.OTEL_EXPORTER_OTLP_TRACES_ENDPOINT?.trim() && !env.OTEL_EXPORTER_OTLP_ENDPOINT?.trim()) return {};
      return (await import("./session.js")).traceSession(host, env);
    },
  });
}
