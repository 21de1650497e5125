import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { InMemoryEventStore } from "@modelcontextprotocol/sdk/examples/shared/inMemoryEventStore.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import { createServer as createEverything } from "@modelcontextprotocol/server-everything/dist/server/index.js";
import { expect, test } from "vitest";
import { listen } from "./listen.js";
import { connect, http } from "./session.js";

const EVENTUALLY = { timeout: 60_000 };
const ENDLESS = ["mcp__web__trigger-long-running-operation", { duration: 1000, steps: 1 }] as const;

/** The reference server behind a listener of ours, since its own would listen on every interface. */
async function everything({ resumable = false, expiredStatus = 404 } = {}) {
  const sessions = new Map<unknown, StreamableHTTPServerTransport>();
  const seen = { sessions: 0, calls: 0, authorization: new Set<unknown>() };
  const listening = await listen(async (request, response) => {
    seen.authorization.add(request.headers.authorization);
    const id = request.headers["mcp-session-id"];
    if (id && !sessions.has(id)) return void response.writeHead(expiredStatus).end("No such session");
    await (sessions.get(id) ?? (await newSession())).handleRequest(request, response);
  });

  async function newSession(): Promise<StreamableHTTPServerTransport> {
    const transport: StreamableHTTPServerTransport = new StreamableHTTPServerTransport({
      sessionIdGenerator: randomUUID,
      eventStore: resumable ? new InMemoryEventStore() : undefined,
      onsessioninitialized: (id) => {
        seen.sessions++;
        sessions.set(id, transport);
      },
      onsessionclosed: (id) => void sessions.delete(id),
    });
    transport.onmessage = (message) => {
      if ("method" in message && message.method === "tools/call") seen.calls++;
    };
    await createEverything().server.connect(transport);
    return transport;
  }
  return { ...listening, sessions, seen };
}

test("calls share one session, carry the headers, and the session is ended at close", async () => {
  const web = await everything();
  const { call, close, diagnostics } = await connect({ web: http(web.url, { Authorization: "Bearer t" }) });
  const messages = Array.from({ length: 20 }, (_, index) => `m${index}`);
  const results = await Promise.all(messages.map((message) => call("mcp__web__echo", { message })));
  expect(results.map(({ text }) => text)).toEqual(messages.map((message) => `Echo: ${message}`));
  await close();
  expect(web.seen).toEqual({ sessions: 1, calls: 20, authorization: new Set(["Bearer t"]) });
  expect(web.sessions.size).toBe(0);
  expect(diagnostics).toEqual([]);
});

test.each([404, 400])(
  "a session that expires with %i is renewed once, and each call runs once",
  async (expiredStatus) => {
    const web = await everything({ expiredStatus });
    const { call, diagnostics } = await connect({ web: http(web.url) });
    web.sessions.clear();
    const results = await Promise.all(["a", "b", "c"].map((message) => call("mcp__web__echo", { message })));
    expect(results.map(({ text }) => text)).toEqual(["Echo: a", "Echo: b", "Echo: c"]);
    expect(web.seen).toMatchObject({ sessions: 2, calls: 3 });
    expect(diagnostics).toEqual([]);
  },
);

test.each([false, true])(
  "a server that dies mid-call fails it, and is used again once back (resumable: %s)",
  async (resumable) => {
    const web = await everything({ resumable });
    const { call, servers } = await connect({ web: http(web.url) });
    const open = call(...ENDLESS);
    await expect.poll(() => web.seen.calls, EVENTUALLY).toBe(1);
    await web.stop();
    expect(await open).toMatchObject({ isError: true, text: expect.stringContaining("took effect is unknown") });
    expect(servers()).toMatchObject([{ status: "failed", error: expect.stringContaining("the connection to") }]);

    await once(web.server.listen(Number(new URL(web.url).port), "127.0.0.1"), "listening");
    expect((await call("mcp__web__echo", { message: "back" })).text).toBe("Echo: back");
    expect(servers()).toMatchObject([{ status: "connected" }]);
  },
);

test("a dropped connection fails its call, which is not sent again", async () => {
  const web = await everything();
  const { call } = await connect({ web: http(web.url) });
  const open = call(...ENDLESS);
  await expect.poll(() => web.seen.calls, EVENTUALLY).toBe(1);
  web.server.closeAllConnections();
  expect((await open).text).toContain("took effect is unknown");
  expect((await call("mcp__web__echo", { message: "still" })).text).toBe("Echo: still");
  expect(web.seen.calls).toBe(2);
});

test("each way of not being a server is told apart, and no secret is quoted", async () => {
  const answering = async (status: number): Promise<string> =>
    (await listen((_, response) => response.writeHead(status, { "content-type": "text/html" }).end("<p>"))).url;
  const { servers, diagnostics } = await connect({
    locked: http(`${await answering(401)}?key=SECRET`),
    elsewhere: http(await answering(404)),
    page: http(await answering(200)),
    malformed: http("localhost/SECRET"),
    header: http(await answering(200), { Authorization: "SECRET\nmore" }),
  });
  expect(servers().map(({ error }) => error)).toEqual([
    expect.stringMatching(/HTTP 401.*valid token/),
    expect.stringMatching(/HTTP 404.*check that "url"/),
    expect.stringMatching(/text\/html.*check that "url"/),
    expect.stringContaining("not an http:// or https:// address"),
    expect.stringContaining('header "Authorization"'),
  ]);
  expect(JSON.stringify(diagnostics)).not.toContain("SECRET");
});

test("a server that never answers fails after MCP_TIMEOUT", async () => {
  const { url } = await listen(() => {});
  const { servers } = await connect({ web: http(url) }, { MCP_TIMEOUT: "200" });
  expect(servers()).toMatchObject([{ status: "failed", error: expect.stringContaining("MCP_TIMEOUT") }]);
});
