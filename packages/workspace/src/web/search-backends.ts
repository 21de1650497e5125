import type { Settings, WebRequest } from "@covey/contracts";
import { z } from "zod";

export interface Query {
  text: string;
  allowed: readonly string[];
  blocked: readonly string[];
}

export interface Hit {
  url: string;
  title?: string | null;
  content?: string | null;
}

export interface Backend {
  /** Where it is, unless settings say otherwise. */
  url?: string;
  /** The variable that holds its key, unless settings name another. Absent if it needs none. */
  keyVariable?: string;
  request(url: URL, query: Query, key: string | undefined): Pick<WebRequest, "url" | "headers" | "body">;
  /** Throws if the answer is not of its form. */
  hits(answer: unknown): Hit[];
}

const RESULTS = 20;

/** For engines that take domains only as operators in the query. */
function withOperators({ text, allowed, blocked }: Query): string {
  const sites = allowed.map((domain) => `site:${domain}`).join(" OR ");
  return [text, sites, ...blocked.map((domain) => `-site:${domain}`)].filter(Boolean).join(" ");
}

function withParameters(url: URL, parameters: Record<string, string>): string {
  const full = new URL(url);
  for (const [name, value] of Object.entries(parameters)) full.searchParams.set(name, value);
  return full.href;
}

function plainHits(answer: unknown): Hit[] {
  const hit = z.object({ url: z.string(), title: z.string().nullish(), content: z.string().nullish() });
  return z.object({ results: z.array(hit) }).parse(answer).results;
}

export const backends: Readonly<Record<NonNullable<Settings["webSearch"]>["backend"], Backend>> = {
  brave: {
    url: "https://api.search.brave.com/res/v1/web/search",
    keyVariable: "BRAVE_API_KEY",
    request: (url, query, key = "") => ({
      url: withParameters(url, { q: withOperators(query), count: String(RESULTS), text_decorations: "false" }),
      headers: { "x-subscription-token": key },
    }),
    hits(answer) {
      const hit = z.object({ url: z.string(), title: z.string().nullish(), description: z.string().nullish() });
      const { web } = z.object({ web: z.object({ results: z.array(hit) }).nullish() }).parse(answer);
      return (web?.results ?? []).map(({ url, title, description }) => ({ url, title, content: description }));
    },
  },
  searxng: {
    request(url, query, key) {
      const endpoint = new URL(url);
      endpoint.pathname = `${url.pathname.replace(/(\/search)?\/?$/, "")}/search`;
      return {
        url: withParameters(endpoint, { q: withOperators(query), format: "json" }),
        headers: key ? { authorization: `Bearer ${key}` } : undefined,
      };
    },
    hits: plainHits,
  },
  tavily: {
    url: "https://api.tavily.com/search",
    keyVariable: "TAVILY_API_KEY",
    request: (url, { text, allowed, blocked }, key) => ({
      url: url.href,
      headers: { authorization: `Bearer ${key}`, "content-type": "application/json" },
      body: JSON.stringify({ query: text, max_results: RESULTS, include_domains: allowed, exclude_domains: blocked }),
    }),
    hits: plainHits,
  },
};
