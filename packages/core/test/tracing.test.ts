import { tracingPlugin } from "@covey/core";
import { attempts, delegate, type Script, type TestCoveyOptions, together } from "@covey/testing";
import { expect, test } from "vitest";
import { open, range, read } from "./harness.js";

interface Span {
  traceId: string;
  spanId: string;
  parentSpanId?: string;
  name: string;
  kind: number;
  startTimeUnixNano: string;
  endTimeUnixNano: string;
  status: { code?: number };
  attributes: { key: string; value: Record<string, unknown> }[];
}

interface TraceOptions extends TestCoveyOptions {
  env?: Record<string, string>;
  prompt?: string;
  /** The collector answers with these in turn, and then with 200. With 0 it does not answer. */
  statuses?: number[];
}

/** Runs a script to its end, closes the session, and gives what a collector got. */
async function trace(script: Script, { env, prompt, statuses = [], ...options }: TraceOptions = {}) {
  const spans: Span[] = [];
  const web = ({ body }) => {
    const status = statuses.shift() ?? 200;
    if (status === 200) spans.push(...JSON.parse(body).resourceSpans[0].scopeSpans[0].spans);
    return status === 0 ? new Promise(() => {}) : { status };
  };
  const plugins = [tracingPlugin({ OTEL_EXPORTER_OTLP_ENDPOINT: "http://collector.invalid", ...env })];
  const { run, close, session, ports, events } = await open({ ...options, script, plugins, web });
  const result = await run(prompt);
  await close();
  const warnings = events.flatMap((event) => (event.type === "diagnostic" ? event.diagnostic.message : []));
  return { spans, requests: ports.web.requests, result, warnings, sessionId: session.id };
}

function attribute(span: Span | undefined, name: string): unknown {
  return Object.values(span?.attributes.find(({ key }) => key === name)?.value ?? {})[0];
}

/** Each span as the names from the top of its trace down to it. */
function pathsOf(spans: Span[]): string[] {
  const pathOf = ({ name, parentSpanId, traceId }: Span): string => {
    const parent = spans.find((span) => span.spanId === parentSpanId && span.traceId === traceId);
    return parent ? `${pathOf(parent)} > ${name}` : name;
  };
  return spans.map(pathOf);
}

const CHILD = "invoke_agent root > execute_tool Agent > invoke_agent general-purpose";

test("spans nest across the tree, add up to its usage, and hold no text", async () => {
  const { spans, requests, result, sessionId } = await trace(
    {
      root: [delegate("child", { description: "SECRET job" }), "SECRET answer"],
      child: [delegate("grandchild", { subagent_type: "Explore" })],
      grandchild: [attempts({ status: 500 }, read("SECRET.md"))],
    },
    { prompt: "[[root]] SECRET task", files: { "SECRET.md": "SECRET text" }, settings: { subagents: { maxDepth: 2 } } },
  );

  const chat = "chat model";
  const levels = {
    "invoke_agent root": "Agent",
    [CHILD]: "Agent",
    [`${CHILD} > execute_tool Agent > invoke_agent Explore`]: "Read",
  };
  const expected = Object.entries(levels).flatMap(([run, tool]) => [
    run,
    `${run} > ${chat}`,
    `${run} > ${chat}`,
    `${run} > execute_tool ${tool}`,
  ]);
  expect(pathsOf(spans).sort()).toEqual(expected.sort());
  for (const span of spans) {
    expect(`${span.traceId} ${span.spanId}`).toMatch(/^[\da-f]{32} [\da-f]{16}$/);
    expect(BigInt(span.endTimeUnixNano)).toBeGreaterThanOrEqual(BigInt(span.startTimeUnixNano));
    expect(span).toMatchObject({ kind: span.name === chat ? 3 : 1 });
    expect(span.status).toEqual({});
    expect(attribute(span, "gen_ai.operation.name")).toBe(span.name.split(" ")[0]);
    expect(attribute(span, "gen_ai.conversation.id")).toBe(sessionId);
  }

  const sum = (name: string) => spans.reduce((total, span) => total + Number(attribute(span, name) ?? 0), 0);
  const { output, ...input } = result.totals.usage;
  expect(sum("gen_ai.usage.output_tokens")).toBe(output);
  expect(sum("gen_ai.usage.input_tokens")).toBe(Object.values(input).reduce((a, b) => a + b));
  expect(sum("covey.cost_usd")).toBeCloseTo(result.totals.costUsd ?? Number.NaN, 6);
  expect(JSON.stringify(requests)).not.toContain("SECRET");
});

test("a background child, and the run that its notice starts, stay in the caller's trace", async () => {
  const [traceId, spanId] = ["a1".repeat(16), "b2".repeat(8)];
  const { spans } = await trace(
    { root: [delegate("child", { run_in_background: true })], child: [{ text: "late", delayMs: 300 }] },
    { env: { TRACEPARENT: `00-${traceId}-${spanId}-01` } },
  );
  expect(pathsOf(spans)).toContain(CHILD);
  expect(new Set(spans.map((span) => span.traceId))).toEqual(new Set([traceId]));
  expect(spans.filter((span) => span.parentSpanId === spanId).map(({ name }) => name)).toEqual(["invoke_agent root"]);
});

test("a failure is marked with its kind, and not with its message", async () => {
  const { spans, requests } = await trace({ root: [delegate("child")], child: [{ status: 400, message: "SECRET" }] });
  const failed = spans.filter(({ status }) => status.code === 2);
  expect(Object.fromEntries(failed.map((span) => [span.name, attribute(span, "error.type")]))).toEqual({
    "chat model": "rejected",
    "invoke_agent general-purpose": "rejected",
    "execute_tool Agent": "tool_error",
  });
  expect(JSON.stringify(requests)).not.toContain("SECRET");
});

test("a fan-out of more than one batch arrives whole, though the collector was busy", async () => {
  const children = range(200).map((index) => delegate(`child${index}`));
  const { spans } = await trace({ root: [together(...children)] }, { statuses: [503] });
  expect(pathsOf(spans).filter((path) => path.startsWith(`${CHILD} > chat`))).toHaveLength(200);
  expect(new Set(spans.map(({ spanId }) => spanId)).size).toBe(603);
});

test.each([
  ["does not answer", 0, /did not answer within 3 seconds/],
  ["refuses the credential", 401, /status 401/],
])("a collector that %s costs one warning", async (_, status, cause) => {
  // The request's own time limit is longer than the wait at the end, and must not be skipped to.
  const { result, warnings } = await trace({ root: ["fine"] }, { statuses: [status], skipWaitsUpToMs: 3000 });
  expect(result.text).toBe("fine");
  expect(warnings).toEqual([expect.stringMatching(new RegExp(`^Spans were lost.*${cause.source}`))]);
});

test("nothing is sent when traces are turned off, or cannot be sent as asked", async () => {
  expect(await trace({}, { env: { OTEL_SDK_DISABLED: "true" } })).toMatchObject({ requests: [], warnings: [] });
  expect(await trace({}, { env: { OTEL_EXPORTER_OTLP_PROTOCOL: "grpc" } })).toMatchObject({
    requests: [],
    warnings: [expect.stringMatching(/Traces are off.*gRPC/)],
  });
});
