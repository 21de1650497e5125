import { proxyFor } from "@covey/internal/proxy";
import type { Send } from "./send.js";
import { socketSender } from "./socket-sender.js";

/** Sends requests to one URL, over its own pool of connections. */
export interface Route {
  /** The variable that names the proxy in use, if there is one. */
  proxyVariable: string | undefined;
  send: Send;
}

/** Does not use the shared undici dispatcher, since every run calls a model and undici is slow to load. */
export async function openRoute(
  url: URL,
  env: Readonly<Record<string, string | undefined>>,
  method: "GET" | "POST" = "POST",
): Promise<Route> {
  const proxy = proxyFor(url, env);
  if (!proxy && !isNodeHttpWanted()) return { proxyVariable: undefined, send: socketSender(url, method) };
  const { nodeSender } = await import("./node-sender.js");
  return { proxyVariable: proxy?.variable, send: await nodeSender(url, method, proxy) };
}

/**
 * `node:http` is a sixth of a fan-out's CPU, so calls go around it. But mocks and tracers work by changing that module,
 * and expect to see the calls. They must load it first. Its parser can also be told to put up with a faulty server.
 */
function isNodeHttpWanted(): boolean {
  if (`${process.execArgv} ${process.env.NODE_OPTIONS}`.includes("--insecure-http-parser")) return true;
  const loaded: unknown = Reflect.get(process, "moduleLoadList");
  return !Array.isArray(loaded) || loaded.includes("NativeModule _http_client");
}
