import {
  CoveyError,
  defineTool,
  type Tool,
  type ToolContext,
  type ToolInput,
  toolInputs,
  type WebResponse,
} from "@covey/contracts";
import { descriptions } from "../descriptions.js";
import type { Environment } from "../environment.js";
import { untrusted } from "./prompts.js";
import { type Backend, backends, type Hit, type Query } from "./search-backends.js";

type Input = ToolInput<"WebSearch">;

const MAX_BYTES = 4 * 1024 * 1024;
const MAX_HITS = 10;
const MAX_EXCERPT_LENGTH = 600;

export function webSearchTool(env: Environment): Tool<Input> {
  return defineTool({
    name: "WebSearch",
    description: descriptions.WebSearch,
    input: toolInputs.WebSearch,
    // It has no `access`: the gate judges it by name, since the address is the user's choice and not the model's.
    effect: "read",
    offer: (_draft, host) => host.configuration.settings.webSearch !== undefined,
    async run(input, context) {
      const query = {
        text: input.query,
        allowed: (input.allowed_domains ?? []).map(domainOf),
        blocked: (input.blocked_domains ?? []).map(domainOf),
      };
      const hits = (await search(query, env, context)).filter((hit) => passes(hit, query)).slice(0, MAX_HITS);
      return hits.length > 0 ? untrusted(hits.map(describe).join("\n\n")) : "The search found nothing.";
    },
  });
}

async function search(query: Query, env: Environment, { host, signal }: ToolContext): Promise<Hit[]> {
  const settings = host.configuration.settings.webSearch;
  if (!settings) throw new CoveyError("No search back end is configured. The user can set webSearch in settings.");
  const backend = backends[settings.backend];
  const url = settings.url ?? backend.url;
  if (!url || !URL.canParse(url))
    throw new CoveyError(`Searching with ${settings.backend} needs its address in webSearch.url.`);
  const variable = settings.apiKeyEnv ?? backend.keyVariable;
  const key = variable && env[variable]?.trim();
  if (variable && !key) throw new CoveyError(`Searching with ${settings.backend} needs a key in ${variable}.`);

  const request = backend.request(new URL(url), query, key);
  const headers = { accept: "application/json", ...request.headers };
  const response = await host.ports.web.request({ ...request, headers, maxBytes: MAX_BYTES, signal });
  if (response.status !== 200) {
    throw new CoveyError(
      `${settings.backend} answered with HTTP ${response.status}. ${adviceOn(response.status, variable)}`,
    );
  }
  return hitsIn(response, backend);
}

function adviceOn(status: number, keyVariable: string | undefined): string {
  if (status === 429 || status >= 500) return "Try again later.";
  if (keyVariable) return `Check the key in ${keyVariable}, and webSearch.url if it is set.`;
  return "Check webSearch.url, and that the server allows the JSON format.";
}

function hitsIn(response: WebResponse, backend: Backend): Hit[] {
  try {
    return backend.hits(JSON.parse(new TextDecoder().decode(response.body)));
  } catch (error) {
    throw new CoveyError("The search server's answer is not a list of results. Check webSearch.url.", { cause: error });
  }
}

/** Models write domains in many ways: `https://Example.com/docs`, `*.example.com`. */
function domainOf(text: string): string {
  const domain = hostOf(`https://${text.trim().replace(/^(\w+:\/\/)?(\*?\.)?/, "")}`);
  if (!domain) throw new CoveyError(`${JSON.stringify(text)} is not a domain. Write it like example.com.`);
  return domain;
}

function hostOf(address: string): string {
  return URL.canParse(address) ? new URL(address).hostname.replace(/\.$/, "") : "";
}

/** Back ends treat domains as hints at best, so they are enforced here. */
function passes({ url }: Hit, { allowed, blocked }: Query): boolean {
  const host = hostOf(url);
  const covers = (domain: string): boolean => host === domain || host.endsWith(`.${domain}`);
  return host !== "" && !blocked.some(covers) && (allowed.length === 0 || allowed.some(covers));
}

function describe({ url, title, content }: Hit, index: number): string {
  const short = (text: Hit["title"]): string => (text ?? "").replace(/\s+/g, " ").trim().slice(0, MAX_EXCERPT_LENGTH);
  return [`${index + 1}. ${short(title)}`, short(url), short(content)].filter(Boolean).join("\n");
}
