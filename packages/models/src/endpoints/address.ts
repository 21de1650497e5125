import type { ProviderSettings } from "@covey/contracts";
import { isLoopback } from "../http/proxy.js";

export type Api = NonNullable<ProviderSettings["api"]>;

const PATHS: Record<Api, string> = { anthropic: "/messages", chat: "/chat/completions", responses: "/responses" };
const WHOLE_PATH = /\/(?:messages|chat\/completions|responses)$/;

/** The URL to post to, from a base URL as people write it. Undefined if it is not a web address. */
export function endpointUrl(baseUrl: string, api: Api): URL | undefined {
  const url = parseAddress(baseUrl.trim());
  if (!url) return undefined;
  const path = url.pathname.replace(/\/+$/, "");
  // An address given in full is taken at its word, which is the way to reach a server that has no `/v1`.
  const base = WHOLE_PATH.test(path)
    ? path.replace(WHOLE_PATH, "")
    : path + (lacksVersion(url, path, api) ? "/v1" : "");
  url.pathname = base + PATHS[api];
  return url;
}

function lacksVersion({ hostname }: URL, path: string, api: Api): boolean {
  if (api === "anthropic") return !path.endsWith("/v1");
  if (hostname === "api.deepseek.com") return false;
  return path === "" || (hostname === "openrouter.ai" && path === "/api");
}

function parseAddress(text: string): URL | undefined {
  const hasScheme = text.includes("://");
  const address = hasScheme ? text : `https://${text}`;
  if (!/^https?:\/\//i.test(address) || !URL.canParse(address)) return undefined;
  const url = new URL(address);
  return !hasScheme && isLoopback(url.hostname) ? new URL(`http://${text}`) : url;
}
