import { expect, test } from "vitest";
import { destinationOf } from "./destination.js";

const ON = { OTEL_EXPORTER_OTLP_ENDPOINT: "http://localhost:4318" };

test.each([
  [ON, "http://localhost:4318/v1/traces"],
  [{ OTEL_EXPORTER_OTLP_ENDPOINT: " https://localhost/otlp/?team=a " }, "https://localhost/otlp/v1/traces?team=a"],
  [{ ...ON, OTEL_EXPORTER_OTLP_TRACES_ENDPOINT: "http://localhost:1/spans" }, "http://localhost:1/spans"],
  [{ ...ON, OTEL_EXPORTER_OTLP_TRACES_ENDPOINT: "" }, "http://localhost:4318/v1/traces"],
  [{ ...ON, OTEL_TRACES_EXPORTER: "console, otlp" }, "http://localhost:4318/v1/traces"],
  [{ ...ON, OTEL_TRACES_EXPORTER: "none" }, undefined],
  [{ ...ON, OTEL_SDK_DISABLED: "TRUE" }, undefined],
  [{}, undefined],
])("%j sends to %s", (env, url) => {
  expect(destinationOf(env)?.url).toBe(url);
});

test("reads headers, the resource and the timeout", () => {
  const destination = destinationOf({
    ...ON,
    OTEL_EXPORTER_OTLP_HEADERS: "Authorization=Basic%20YQ==, x-share = 100% ,stray,",
    OTEL_RESOURCE_ATTRIBUTES: "service.name=lost,team=tools",
    OTEL_SERVICE_NAME: "reviews",
    OTEL_EXPORTER_OTLP_TIMEOUT: "250",
  });
  expect(destination?.headers).toEqual({ authorization: "Basic YQ==", "x-share": "100%" });
  expect(destination).toMatchObject({ resource: { "service.name": "reviews", team: "tools" }, timeoutMs: 250 });
});

test.each(["nonsense", `00-${"0".repeat(32)}-${"a".repeat(16)}-01`])("ignores the traceparent %s", (TRACEPARENT) => {
  expect(destinationOf({ ...ON, TRACEPARENT })).toMatchObject({ parent: undefined });
});

test("says why an endpoint cannot be used", () => {
  expect(() => destinationOf({ OTEL_EXPORTER_OTLP_ENDPOINT: "localhost:4318" })).toThrow(/http or https address/);
  expect(() => destinationOf({ ...ON, OTEL_EXPORTER_OTLP_PROTOCOL: "grpc" })).toThrow(/HTTP port/);
});
