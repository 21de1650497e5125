import type { Agent, AgentOptions, ClientRequest, OutgoingHttpHeaders } from "node:http";
import { urlToHttpOptions } from "node:url";
import { ProviderError } from "@covey/contracts";
import { proxyFor } from "@covey/internal/proxy";

/**
 * Every socket of a fan-out is kept for its next step. The timeout closes idle sockets and ends attempts to connect;
 * it never ends a call. Idle sockets do not keep the process alive.
 */
const POOL: AgentOptions = { keepAlive: true, maxFreeSockets: Infinity, timeout: 30_000 };

/** Sends requests to one URL, over its own pool of connections. */
export interface Route {
  /** The variable that names the proxy in use, if there is one. */
  proxyVariable: string | undefined;
  post(headers: OutgoingHttpHeaders): ClientRequest;
}

/** Uses Node's own client and not the shared undici dispatcher, since every run calls a model and undici is slow to load. */
export async function openRoute(
  url: URL,
  env: Readonly<Record<string, string | undefined>>,
  method = "POST",
): Promise<Route> {
  const secure = url.protocol === "https:";
  // `import` would touch the module's lazy exports, and so load all of undici on newer versions of Node.
  const client = secure ? process.getBuiltinModule("node:https") : process.getBuiltinModule("node:http");
  const proxy = proxyFor(url, env);
  const agent = proxy ? await proxyAgent(proxy.address, proxy.variable, secure) : new client.Agent(POOL);
  const { protocol, hostname, port, path, auth } = urlToHttpOptions(url);
  // Unless told, a proxy agent guesses the protocol from a stack trace, and then never uses a tunnel twice.
  Object.assign(agent, { protocol });
  return {
    proxyVariable: proxy?.variable,
    post: (headers) => client.request({ method, protocol, hostname, port, path, auth, agent, headers }),
  };
}

async function proxyAgent(address: string, variable: string, secure: boolean): Promise<Agent> {
  if (!/^https?:/i.test(address) || !URL.canParse(address)) {
    throw new ProviderError("rejected", `${variable} is not the address of an HTTP proxy. Set it to http://host:port.`);
  }
  if (secure) return new (await import("https-proxy-agent")).HttpsProxyAgent(address, POOL);
  return new (await import("http-proxy-agent")).HttpProxyAgent(address, POOL);
}
