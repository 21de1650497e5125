import { once } from "node:events";
import { createServer, type IncomingHttpHeaders } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { delegate } from "@covey/testing";
import { expect, onTestFinished, test } from "vitest";
import { workspace } from "./harness.js";

async function startCollector() {
  const requests: { url?: string; headers: IncomingHttpHeaders; body: string }[] = [];
  const server = createServer(async (request, response) => {
    requests.push({ url: request.url, headers: request.headers, body: await text(request) });
    response.end("{}");
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const close = () => void server.close().closeAllConnections();
  onTestFinished(close);
  const env = { OTEL_EXPORTER_OTLP_ENDPOINT: `http://127.0.0.1:${(server.address() as AddressInfo).port}` };
  return { requests, env, close };
}

test("spans reach the collector before the command ends, with its headers and without the provider's key", async () => {
  const { requests, env } = await startCollector();
  const ws = workspace();
  await ws.run(
    { root: [delegate("child")] },
    { env: { ...env, OTEL_EXPORTER_OTLP_HEADERS: "Authorization=Bearer%20abc" } },
  );
  const spans = requests.flatMap(({ body }) => JSON.parse(body).resourceSpans[0].scopeSpans[0].spans);
  expect(spans.map(({ name }) => name)).toEqual(
    expect.arrayContaining(["invoke_agent root", "invoke_agent general-purpose", "chat claude-sonnet-4-5"]),
  );
  for (const { url, headers, body } of requests) {
    expect({ url, ...headers }).toMatchObject({
      url: "/v1/traces",
      authorization: "Bearer abc",
      "content-type": "application/json",
    });
    expect(body).not.toContain(ws.env.ANTHROPIC_API_KEY);
  }
});

test("a collector that is not there costs one warning", async () => {
  const { env, close } = await startCollector();
  const ws = workspace();
  await ws.model({ root: ["fine"] });
  close();
  const { code, stdout, stderr } = await ws.start(ws.headless(), { env }).done;
  expect({ code, result: JSON.parse(stdout).result }).toEqual({ code: 0, result: "fine" });
  expect(stderr.match(/Spans were lost.*/g)).toEqual([expect.stringMatching(/connection was refused/)]);
});
