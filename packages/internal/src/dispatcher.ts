// This loads undici, which is slow to load: import it on use.
import { CoveyError } from "@covey/contracts";
import { Agent, type Dispatcher, Pool, ProxyAgent } from "undici";
import { type ProxyFallback, proxyFor } from "./proxy.js";

export type { Dispatcher };

interface DispatcherOptions extends Pick<ProxyAgent.Options, "headersTimeout" | "bodyTimeout" | "proxyTunnel"> {
  fallbacks?: readonly ProxyFallback[];
}

/** Sends each request directly or through the proxy that `env` names for its host, so a redirect is judged anew. */
export function createDispatcher(
  env: Readonly<Record<string, string | undefined>>,
  { fallbacks = ["HTTP_PROXY"], proxyTunnel, ...timeouts }: DispatcherOptions,
): Dispatcher {
  return new Agent({
    factory(origin) {
      const proxy = proxyFor(new URL(origin), env, fallbacks);
      if (!proxy) return new Pool(origin, timeouts);
      // The address may hold a password, so the message names only the variable.
      if (!/^(https?|socks5?):/i.test(proxy.address) || !URL.canParse(proxy.address)) {
        throw new CoveyError(`${proxy.variable} must be the address of a proxy, such as http://host:port`);
      }
      return new ProxyAgent({ ...timeouts, proxyTunnel, uri: proxy.address });
    },
  });
}
