import type { ProviderSettings } from "@covey/contracts";
import { isLoopback } from "@covey/internal/proxy";

export type Api = NonNullable<ProviderSettings["api"]>;

const PATHS: Record<Api, string> = {
  anthropic: "/messages",
  chat: "/chat/completions",
  responses: "/responses",
  gemini: "/models",
};
const WHOLE_PATH = /\/(?:messages|chat\/completions|responses)$/;

/**
 * The URL to post to, from a base URL as people write it; for Gemini, the one that its models lie below.
 * Undefined if it is not a web address.
 */
export function endpointUrl(baseUrl: string, api: Api): URL | undefined {
  const url = parseAddress(baseUrl.trim());
  if (!url) return undefined;
  const path = url.pathname.replace(/\/+$/, "");
  if (api === "gemini") {
    const base = path.replace(/\/models(?:\/[^/]+:\w+)?$/, "");
    return withPath(url, base + (/\/v\d\w*(?:\/|$)/.test(base) ? "" : "/v1beta") + PATHS[api]);
  }
  // An address given in full is taken at its word, which is the way to reach a server that has no `/v1`.
  const base = WHOLE_PATH.test(path)
    ? path.replace(WHOLE_PATH, "")
    : path + (lacksVersion(url, path, api) ? "/v1" : "");
  return withPath(url, base + PATHS[api]);
}

/** The API's base, such as `/v1`, in a URL that `endpointUrl` made. */
export function basePath({ pathname }: URL): string {
  return pathname.replace(WHOLE_PATH, "");
}

export function withPath(url: URL, pathname: string): URL {
  return Object.assign(new URL(url), { pathname });
}

/** Whether the server is most likely run by the user or their team, and so may be asked what it has loaded. */
export function isSelfHosted({ protocol, hostname, port }: URL): boolean {
  const isPrivateAddress = /^(?:10|192\.168|172\.(?:1[6-9]|2\d|3[01]))\.[\d.]+$/.test(hostname);
  const isPrivateName = /^[\w-]+$|\.(?:local|lan|internal|ts\.net)$/.test(hostname);
  return isLoopback(hostname) || isPrivateAddress || isPrivateName || (protocol === "http:" && port !== "");
}

/** A local server's address as `OLLAMA_HOST` takes it: the scheme, the host or the port may be left out. */
export function localAddress(text: string, usual: string): string {
  if (text.includes("://")) return text;
  const address = `http://${text.startsWith(":") ? "localhost" : ""}${text}`;
  if (!URL.canParse(address)) return text;
  const url = new URL(address);
  if (!/:\d+(?:\/|$)/.test(text)) url.port = new URL(usual).port;
  // These are addresses to listen on.
  if (url.hostname === "0.0.0.0" || url.hostname === "[::]") url.hostname = "localhost";
  return url.href;
}

function lacksVersion({ hostname }: URL, path: string, api: Api): boolean {
  if (api === "anthropic") return !path.endsWith("/v1");
  if (hostname === "api.deepseek.com") return false;
  return path === "" || (hostname === "openrouter.ai" && path === "/api");
}

export function parseAddress(text: string): URL | undefined {
  const hasScheme = text.includes("://");
  const address = hasScheme ? text : `https://${text}`;
  if (!/^https?:\/\//i.test(address) || !URL.canParse(address)) return undefined;
  const url = new URL(address);
  return !hasScheme && isLoopback(url.hostname) ? new URL(`http://${text}`) : url;
}
