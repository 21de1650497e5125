import { once } from "node:events";
import { createServer, type IncomingHttpHeaders } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { attempts, call, delegate, together } from "@covey/testing";
import { expect, onTestFinished, test } from "vitest";
import { workspace } from "./harness.js";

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

/** An OTLP endpoint that answers with these statuses in turn, and then with 200. With 0 it does not answer. */
async function startCollector(...statuses: number[]) {
  const requests: { url?: string; headers: IncomingHttpHeaders; body: string }[] = [];
  const spans: Span[] = [];
  const server = createServer(async (request, response) => {
    const body = await text(request);
    requests.push({ url: request.url, headers: request.headers, body });
    const status = statuses.shift() ?? 200;
    if (status === 200) spans.push(...JSON.parse(body).resourceSpans[0].scopeSpans[0].spans);
    if (status > 0) response.writeHead(status).end("{}");
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const close = () => void server.close().closeAllConnections();
  onTestFinished(close);
  const env = { OTEL_EXPORTER_OTLP_ENDPOINT: `http://127.0.0.1:${(server.address() as AddressInfo).port}` };
  return { requests, spans, env, close };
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

test("spans nest across the tree, add up to its usage, and hold no text or key", async () => {
  const { spans, requests, env } = await startCollector();
  const project = workspace({ "SECRET.md": "SECRET text", "~/.covey/settings.json": { subagents: { maxDepth: 2 } } });
  const { json } = await project.run(
    {
      root: [delegate("child", { description: "SECRET job" }), "SECRET answer"],
      child: [delegate("grandchild", { subagent_type: "Explore" })],
      grandchild: [attempts({ status: 500 }, call("Read", { file_path: "SECRET.md" }))],
    },
    { prompt: "[[root]] SECRET task", env: { ...env, OTEL_EXPORTER_OTLP_HEADERS: "Authorization=Bearer%20abc" } },
  );

  const chat = "chat claude-sonnet-4-5";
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
    expect(attribute(span, "gen_ai.conversation.id")).toBe(json.session_id);
  }

  const sum = (name: string) => spans.reduce((total, span) => total + Number(attribute(span, name) ?? 0), 0);
  const { output_tokens, ...input } = json.usage;
  expect(sum("gen_ai.usage.output_tokens")).toBe(output_tokens);
  expect(sum("gen_ai.usage.input_tokens")).toBe(Object.values(input).reduce((a, b) => a + b));
  expect(sum("covey.cost_usd")).toBeCloseTo(json.total_cost_usd ?? Number.NaN, 6);

  for (const { url, headers, body } of requests) {
    expect({ url, ...headers }).toMatchObject({
      url: "/v1/traces",
      authorization: "Bearer abc",
      "content-type": "application/json",
    });
    expect(body).not.toContain("SECRET");
    expect(body).not.toContain(project.env.ANTHROPIC_API_KEY);
  }
});

test("a background child, and the run that its notice starts, stay in the caller's trace", async () => {
  const { spans, env } = await startCollector();
  const [traceId, spanId] = ["a1".repeat(16), "b2".repeat(8)];
  await workspace().run(
    { root: [delegate("child", { run_in_background: true })], child: [{ text: "late", delayMs: 300 }] },
    { env: { ...env, TRACEPARENT: `00-${traceId}-${spanId}-01` } },
  );
  expect(pathsOf(spans)).toContain(CHILD);
  expect(new Set(spans.map((span) => span.traceId))).toEqual(new Set([traceId]));
  expect(spans.filter((span) => span.parentSpanId === spanId).map(({ name }) => name)).toEqual(["invoke_agent root"]);
});

test("a failure is marked with its kind, and not with its message", async () => {
  const { spans, requests, env } = await startCollector();
  await workspace().run({ root: [delegate("child")], child: [{ status: 400, message: "SECRET" }] }, { env });
  const failed = spans.filter(({ status }) => status.code === 2);
  expect(Object.fromEntries(failed.map((span) => [span.name, attribute(span, "error.type")]))).toEqual({
    "chat claude-sonnet-4-5": "rejected",
    "invoke_agent general-purpose": "rejected",
    "execute_tool Agent": "tool_error",
  });
  expect(JSON.stringify(requests)).not.toContain("SECRET");
});

test("a fan-out of more than one batch arrives whole, though the collector was busy", async () => {
  const { spans, env } = await startCollector(503);
  const children = Array.from({ length: 200 }, (_, index) => delegate(`child${index}`));
  await workspace().run({ root: [together(...children)] }, { env });
  expect(pathsOf(spans).filter((path) => path.startsWith(`${CHILD} > chat`))).toHaveLength(200);
  expect(new Set(spans.map(({ spanId }) => spanId)).size).toBe(603);
});

test.each([
  ["does not answer", 0, /did not answer within 3 seconds/],
  ["refuses the credential", 401, /status 401/],
  ["is not there", undefined, /connection was refused/],
])("a collector that %s costs one warning", async (_, status, cause) => {
  const collector = await startCollector(status ?? 200);
  const project = workspace();
  await project.model({ root: ["fine"] });
  if (status === undefined) collector.close();
  const { code, stdout, stderr } = await project.start(project.headless(), { env: collector.env }).done;
  expect({ code, result: JSON.parse(stdout).result }).toEqual({ code: 0, result: "fine" });
  expect(stderr.match(/Spans were lost.*/g)).toEqual([expect.stringMatching(cause)]);
});

test("nothing is sent when traces are turned off, or cannot be sent as asked", async () => {
  const { requests, env } = await startCollector();
  expect((await workspace().run({}, { env: { ...env, OTEL_SDK_DISABLED: "true" } })).stderr).not.toMatch(/traces/i);
  const { stderr } = await workspace().run({}, { env: { ...env, OTEL_EXPORTER_OTLP_PROTOCOL: "grpc" } });
  expect(stderr).toMatch(/Traces are off.*gRPC/);
  expect(requests).toEqual([]);
});
