import { SSEServerTransport } from "@modelcontextprotocol/sdk/server/sse.js";
import { createMcpHandler } from "@modelcontextprotocol/server";
import { createServer as createEverything } from "@modelcontextprotocol/server-everything/dist/server/index.js";
import { expect, onTestFinished, test } from "vitest";
import { desk } from "./fixtures/desk.mjs";
import { fromFetch, listen } from "./listen.js";
import { connect, deskServer, faulty, http } from "./session.js";

const EVENTUALLY = { timeout: 60_000 };

function deskHandler(options = {}) {
  const handler = createMcpHandler(desk, options);
  onTestFinished(() => handler.close());
  return handler;
}

test("a stdio server of the current revision alone works, and its changes are heard", async () => {
  const { call, tools, diagnostics } = await connect({ desk: deskServer() });
  expect((await call("mcp__desk__whoami")).text).toMatch(/^modern/);
  await call("mcp__desk__grow");
  await expect.poll(() => tools().map(({ name }) => name), EVENTUALLY).toContain("mcp__desk__sprout");
  expect(diagnostics).toEqual([]);
});

test("an older stdio server hears initialize first, since some exit at anything else", async () => {
  const { servers } = await connect({ old: faulty({ start: "strict" }) });
  expect(servers()).toMatchObject([{ status: "connected" }]);
});

test.each([{ legacy: "reject" }, {}])("over HTTP the current revision is preferred (%j)", async (options) => {
  const serve = fromFetch(deskHandler(options));
  const regions = new Set();
  const { url } = await listen((request, response) => {
    regions.add(request.headers["mcp-param-region"]);
    serve(request, response);
  });
  const { call, diagnostics } = await connect({ desk: http(url) });
  expect((await call("mcp__desk__whoami")).text).toMatch(/^modern/);
  expect((await call("mcp__desk__locate", { region: "north" })).text).toBe("in north");
  expect(regions).toContain("north");
  expect(diagnostics).toEqual([]);
});

test("an older HTTP server that fails at the current revision's first request still works", async () => {
  const serve = fromFetch(deskHandler());
  const { url } = await listen((request, response) =>
    request.headers["mcp-method"] ? response.writeHead(500).end() : serve(request, response),
  );
  expect((await (await connect({ desk: http(url) })).call("mcp__desk__whoami")).text).toMatch(/^legacy/);
});

test.each(["sse", "http"] as const)(
  "an SSE server works with the type %s, also after its stream ends",
  async (type) => {
    const streams: SSEServerTransport[] = [];
    const keys = new Set();
    const { url } = await listen(async (request, response) => {
      keys.add(request.headers["x-key"]);
      const stream = streams.find(({ sessionId }) => request.url?.includes(sessionId));
      if (stream) return stream.handlePostMessage(request, response);
      if (request.method !== "GET") return void response.writeHead(405).end();
      streams.push(new SSEServerTransport("/messages", response));
      await createEverything().server.connect(streams.at(-1));
    });
    const { call, diagnostics } = await connect({ web: { ...http(url, { "x-key": "k" }), type } });
    expect((await call("mcp__web__echo", { message: "one" })).text).toBe("Echo: one");
    await streams[0]?.close();
    await expect.poll(() => streams.length, EVENTUALLY).toBe(2);
    expect((await call("mcp__web__echo", { message: "two" })).text).toBe("Echo: two");
    expect({ keys, diagnostics }).toEqual({ keys: new Set(["k"]), diagnostics: [] });
  },
);

test("a streamable server that is wrongly called sse works", async () => {
  const { url } = await listen(fromFetch(deskHandler()));
  expect((await connect({ desk: { ...http(url), type: "sse" } })).servers()).toMatchObject([{ status: "connected" }]);
});
