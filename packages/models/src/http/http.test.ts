import { getEventListeners, once } from "node:events";
import http, { type ServerResponse } from "node:http";
import { proxyFor } from "@covey/internal/proxy";
import { beforeEach, describe, expect, test, vi } from "vitest";
import {
  APIS,
  ask,
  endpoint,
  failure,
  failureOn,
  greet,
  HELLO,
  KEY,
  providerNamed,
  say,
  serve,
} from "../../test/harness.js";

/** Writes for as long as the client listens. */
function flood(response: ServerResponse): void {
  const block = Buffer.alloc(1 << 16, "x");
  const pour = () => {
    while (!response.destroyed && response.write(block));
  };
  response.on("drain", pour);
  pour();
}

describe.each([true, false])("with node:http loaded (%s), connections", (isLoaded) => {
  beforeEach(() => {
    const { moduleLoadList: value } = process;
    if (!isLoaded) Object.defineProperty(process, "moduleLoadList", { value: [] });
    return () => Object.defineProperty(process, "moduleLoadList", { value });
  });

  test("are seen by what has changed that module", async () => {
    const request = vi.spyOn(http, "request");
    await ask((await endpoint("chat")).provider);
    expect(request).toHaveBeenCalledTimes(isLoaded ? 1 : 0);
  });

  test("go through that module if its parser is told to be lenient", async () => {
    vi.stubEnv("NODE_OPTIONS", "--insecure-http-parser");
    const request = vi.spyOn(http, "request");
    await ask((await endpoint("chat")).provider);
    expect(request).toHaveBeenCalledOnce();
  });

  test.each(APIS)("to %s are used again, and leave nothing on the signal", async (api) => {
    const { provider, received } = await endpoint(api);
    const { signal } = new AbortController();
    for (let turn = 0; turn < 3; turn++) await ask(provider, { signal });
    expect(new Set(received.map(({ port }) => port)).size).toBe(1);
    expect(getEventListeners(signal, "abort")).toEqual([]);
  });

  test.each(["before", "during"])("close on an abort %s the reply", async (when) => {
    const stop = new AbortController();
    const reason = new Error("stopped");
    const { provider, received } = await endpoint("chat", (response) =>
      when === "before" ? stop.abort(reason) : response.write(": wait\n\n"),
    );
    await expect(ask(provider, { signal: stop.signal, onActivity: () => stop.abort(reason) })).rejects.toBe(reason);
    await received[0]?.closed;
  });

  test("are not made for a call that is already aborted", async () => {
    const { provider, received } = await endpoint("chat");
    await expect(ask(provider, { signal: AbortSignal.abort(new Error("stopped")) })).rejects.toThrow("stopped");
    expect(received).toEqual([]);
  });

  test("that stay open after the last event do not hold up the reply", async () => {
    const { provider, received } = await endpoint("chat", (response) => response.write(HELLO.chat));
    expect((await ask(provider)).parts).toEqual([say("hello")]);
    await received[0]?.closed;
  });

  test("that are lost give a transient fault, unless the reply was whole", async () => {
    const drop = (after: string) => (response: ServerResponse) => response.write(after, () => response.destroy());
    expect((await failureOn("chat", (response) => response.destroy())).fault).toBe("transient");
    expect((await failureOn("chat", drop(HELLO.chat.replace("data: [DONE]", "")))).fault).toBe("transient");
    expect((await ask((await endpoint("chat", drop(HELLO.chat))).provider)).parts).toEqual([say("hello")]);
  });

  test("that the server closes after each reply, without saying so, cost no fault", async () => {
    const served = new Set();
    const { provider, received } = await endpoint("chat", (response, request) =>
      served.has(request.port) ? response.destroy() : greet(response, served.add(request.port) && request),
    );
    vi.spyOn(Date, "now").mockReturnValue(Date.now());
    for (let turn = 0; turn < 3; turn++) expect((await ask(provider)).parts).toEqual([say("hello")]);
    expect(received).toHaveLength(5);
  });

  test.each([
    ["are new", 0, 0, 1],
    ["had the request for a while", 1, 1000, 1],
    ["are all lost", 6, 0, 4],
  ])("that %s leave a lost request to the retries", async (_, kept, lostAfterMs, attempts) => {
    let now = Date.now();
    vi.spyOn(Date, "now").mockImplementation(() => now);
    const { provider, received } = await endpoint("chat", (response, request) => {
      if (received.length <= kept) return greet(response, request);
      now += lostAfterMs;
      return response.destroy();
    });
    await Promise.all(Array.from({ length: kept }, () => ask(provider)));
    expect((await failure(provider)).fault).toBe("transient");
    expect(received).toHaveLength(kept + attempts);
  });

  test.each([
    [500, "", "transient"],
    [200, "data: ", "rejected"],
    [200, "{", "rejected"],
  ])("are closed on an endless body (HTTP %i, starting %j)", async (status, start, fault) => {
    const { provider, received } = await endpoint("chat", (response) => {
      response.writeHead(status).write(start);
      flood(response);
    });
    expect((await failure(provider)).fault).toBe(fault);
    await received[0]?.closed;
  });

  test("are closed on an error body that stalls", async () => {
    expect((await failureOn("chat", (response) => response.writeHead(429).write("{"))).fault).toBe("rate_limit");
  });
});

describe("proxies", () => {
  const behind = (baseUrl: string, env: Record<string, string>) =>
    providerNamed("test", { providers: { test: { baseUrl, apiKey: KEY } }, env });

  test("carry plain requests, with their credentials", async () => {
    const proxy = await serve(greet);
    const provider = behind("http://models.test", { HTTP_PROXY: proxy.url.replace("//", "//me:pass@") });
    for (let turn = 0; turn < 2; turn++) expect((await ask(provider)).parts).toEqual([say("hello")]);
    const expected = {
      url: "http://models.test/v1/chat/completions",
      headers: { "proxy-authorization": `Basic ${btoa("me:pass")}` },
    };
    expect(proxy.received).toMatchObject([expected, expected]);
  });

  test("are asked for a tunnel to https, and do not see the key", async () => {
    const proxy = await serve(greet);
    const failed = failure(behind("https://models.test", { HTTPS_PROXY: proxy.url }));
    const [request, socket] = await once(proxy.server, "connect");
    socket.end("HTTP/1.1 407 Proxy Authentication Required\r\ncontent-length: 0\r\n\r\n");
    expect(request.url).toBe("models.test:443");
    expect(JSON.stringify(request.headers)).not.toContain(KEY);
    expect((await failed).message).toContain("password in HTTPS_PROXY");
  });

  test("that are down, or are not HTTP proxies, are named", async () => {
    const { url, server } = await serve(greet);
    await once(server.close(), "close");
    for (const HTTPS_PROXY of [url, url.replace("http", "socks5")]) {
      expect((await failure(behind("https://models.test", { HTTPS_PROXY }))).message).toContain("HTTPS_PROXY");
    }
  });

  test.each([
    ["https://api.models.test", "", true],
    ["http://localhost:11434", "", false],
    ["http://127.0.0.9", "", false],
    ["http://[::1]:80", "", false],
    ["https://api.models.test", "*", false],
    ["https://api.models.test", "other.test, MODELS.test", false],
    ["https://models.test", ".models.test", false],
    ["https://api.models.test", "*.models.test:443", false],
    ["https://api.models.test", "models.test:8443", true],
    ["https://othermodels.test", "models.test", true],
    ["http://192.0.2.7", "192.0.2.0/24", false],
    ["http://192.0.2.7", "192.0.2.128/25,192.0.2.0/x,::/0", true],
    ["http://[2001:db8::1]", "2001:db8::1", false],
  ])("for %s with NO_PROXY=%s: %s", (url, NO_PROXY, proxied) => {
    const env = { HTTPS_PROXY: "proxy.test:1", http_proxy: "proxy.test:1", NO_PROXY };
    expect(proxyFor(new URL(url), env)?.address).toBe(proxied ? "http://proxy.test:1" : undefined);
  });
});
