import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import type { Web, WebRequest, WebResponse } from "@covey/contracts";
import { type Page, pageFor, type WebScript } from "../ports/scripted-web.js";
import { type Check, type Checks, suite } from "./check.js";

interface Subject {
  server: Server;
  get(path: string, more?: Partial<WebRequest>): Promise<WebResponse & { text: string }>;
}

const site: WebScript = ({ url, headers, body }) => {
  const pages: Record<string, Page | Promise<Page>> = {
    "/page": { headers: { "X-Mixed-Case": "yes" }, body: "héllo" },
    "/moved": { status: 302, headers: { location: "/page" } },
    "/echo": `${headers?.["x-token"]} ${body}`,
    "/long": "x".repeat(100_000),
    "/silent": new Promise(() => {}),
  };
  return pages[new URL(url).pathname];
};

const checks: Checks<Subject> = {
  async "gives the status, the body, and headers with lower-case names"({ get }) {
    const { status, text, headers, truncated } = await get("/page");
    assert.deepEqual([status, text, headers["x-mixed-case"], truncated], [200, "héllo", "yes", false]);
  },
  async "resolves with an error status"({ get }) {
    assert.equal((await get("/missing")).status, 404);
  },
  async "never follows a redirect"({ get }) {
    const { status, headers } = await get("/moved");
    assert.deepEqual([status, headers.location], [302, "/page"]);
  },
  async "sends headers and a body"({ get }) {
    assert.equal((await get("/echo", { headers: { "x-token": "t" }, body: "née" })).text, "t née");
  },
  async "cuts a body at maxBytes, and says so"({ get }) {
    const cut = await get("/long", { maxBytes: 1000 });
    assert.deepEqual([cut.body.length, cut.truncated], [1000, true]);
    assert.equal((await get("/long", { maxBytes: 100_000 })).truncated, false);
  },
  async "rejects on abort"({ get }) {
    const stop = new AbortController();
    setTimeout(() => stop.abort(), 20);
    await assert.rejects(get("/silent", { signal: stop.signal }));
  },
};

/** The checks serve a small site on loopback. A web that opens no socket is handed the same site as a script. */
export function webConformance(open: (site: WebScript) => Web | Promise<Web>): Check[] {
  return suite(
    checks,
    async () => serve(await open(site)),
    ({ server }) => server.close().closeAllConnections(),
  );
}

async function serve(web: Web): Promise<Subject> {
  const server = createServer(async (request, response) => {
    const page = await pageFor(site, {
      url: `http://${request.headers.host}${request.url}`,
      headers: { "x-token": String(request.headers["x-token"]) },
      body: request.method === "POST" ? await text(request) : undefined,
    });
    response.writeHead(page.status, page.headers).end(page.body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return {
    server,
    async get(path, more) {
      const response = await web.request({
        url: origin + path,
        maxBytes: 1 << 20,
        signal: new AbortController().signal,
        ...more,
      });
      return { ...response, text: Buffer.from(response.body).toString() };
    },
  };
}
