import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import { fetch } from "undici";
import { expect, onTestFinished, test } from "vitest";
import { createDispatcher } from "./dispatcher.js";
import { proxyFor } from "./proxy.js";

async function serve(listener: RequestListener): Promise<string> {
  const server = createServer(listener);
  await new Promise<void>((listening) => server.listen(0, "127.0.0.1", listening));
  onTestFinished(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

async function get(url: string, env: Record<string, string>): Promise<string> {
  const dispatcher = createDispatcher(env, { proxyTunnel: false });
  onTestFinished(() => dispatcher.destroy());
  return (await fetch(url, { dispatcher })).text();
}

test("chooses the proxy anew after a redirect", async () => {
  const HTTP_PROXY = await serve((request, response) => response.end(`proxied ${request.url}`));
  const local = await serve((_, response) => response.writeHead(302, { location: "http://files.test/a" }).end());
  expect(await get(local, { HTTP_PROXY })).toBe("proxied http://files.test/a");
});

test("names the variable that is wrong, and not the password in it", async () => {
  const error = await get("http://files.test", { http_proxy: "ftp://me:secret@proxy.test" }).catch(
    ({ cause }) => cause,
  );
  expect(error.message).toBe("http_proxy must be the address of a proxy, such as http://host:port");
});

test("another scheme's variable counts only as a fallback that the caller names", () => {
  const url = new URL("https://files.test");
  const env = { HTTP_PROXY: "a.test:1", all_proxy: "b.test:1" };
  expect(proxyFor(url, env)).toBeUndefined();
  expect(proxyFor(url, env, ["HTTP_PROXY", "ALL_PROXY"])?.address).toBe("http://a.test:1");
  expect(proxyFor(url, env, ["ALL_PROXY"])?.variable).toBe("all_proxy");
  expect(proxyFor(url, { ...env, NO_PROXY: ".test" }, ["ALL_PROXY"])).toBeUndefined();
});
