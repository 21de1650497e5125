import { ProviderError } from "@covey/contracts";
import { prefersResponses } from "../catalog/families.js";
import { type Api, endpointUrl, parseAddress, withPath } from "./address.js";
import type { Cloud, Endpoint, Env } from "./types.js";

/** A part of an address, and the variables that give it when settings do not. */
const PARTS = {
  resource: ["AZURE_RESOURCE_NAME"],
  region: ["AWS_REGION", "AWS_DEFAULT_REGION"],
  project: ["GOOGLE_CLOUD_PROJECT", "GOOGLE_VERTEX_PROJECT", "ANTHROPIC_VERTEX_PROJECT_ID"],
  location: ["GOOGLE_CLOUD_LOCATION", "GOOGLE_VERTEX_LOCATION", "CLOUD_ML_REGION"],
} as const;

type Part = keyof typeof PARTS;

function part(field: Part, { own }: Endpoint, env: Env): string | undefined {
  return own[field] ?? PARTS[field].map((variable) => env[variable]?.trim()).find(Boolean);
}

/** These go into a host's name, where anything but a plain word could send the key elsewhere. */
function partFault(field: Part, endpoint: Endpoint, env: Env): string | undefined {
  const value = part(field, endpoint, env);
  if (value && (field === "project" ? /^\w[\w.:-]*$/ : /^[\w-]+$/).test(value)) return undefined;
  const what = value
    ? `The ${field} of ${endpoint.name}, ${JSON.stringify(value)}, is not a plain name`
    : `${endpoint.name} has no ${field}`;
  return `${what}. Set ${PARTS[field][0]}, or providers.${endpoint.name}.${field} in settings.`;
}

function apiFor({ own }: Endpoint, modelId: string): Api {
  if (own.api) return own.api;
  if (/(?:^|[./])claude-/i.test(modelId)) return "anthropic";
  return prefersResponses(modelId.replace(/^.*\bopenai\./, "")) ? "responses" : "chat";
}

/** Azure and Bedrock serve each protocol under its maker's name. Any of those addresses leads to the others. */
function underMaker(base: URL, api: Api, openAiPath = "/openai/v1"): URL | undefined {
  const root = base.pathname.replace(/\/(?:(?:openai|anthropic)(?:\/.*)?|v1\/?)?$/, "");
  return endpointUrl(withPath(base, root + (api === "anthropic" ? "/anthropic/v1" : openAiPath)).href, api);
}

export const azure: Cloud = {
  hosts: /\.azure\.(?:com|us|cn)$/,
  fields: ["resource", "deployments"],
  keyAdvice: "For Microsoft Entra ID, set apiKeyCommand in its settings.",
  fault: (endpoint, env) => (endpoint.baseUrl ? undefined : partFault("resource", endpoint, env)),
  target(endpoint, env, modelId) {
    const { own, baseUrl, key } = endpoint;
    const api = apiFor(endpoint, modelId);
    const domain = api === "anthropic" ? "services.ai.azure.com" : "openai.azure.com";
    const resource = `${part("resource", endpoint, env)}.${domain}`;
    const base = parseAddress(own.baseUrl ?? (own.resource ? resource : (baseUrl ?? resource)));
    if (!base) return undefined;
    base.hostname = base.hostname.replace(/\.openai\.azure\.com$/, `.${domain}`);
    // The portal's "target URI" ends in a dated version, which the v1 API refuses.
    base.searchParams.delete("api-version");
    const url = underMaker(base, api);
    const isToken = typeof key === "function" || key?.startsWith("eyJ");
    const keyHeader = isToken ? "authorization" : api === "anthropic" ? "x-api-key" : "api-key";
    const deployment = new Map(Object.entries(own.deployments ?? {})).get(modelId);
    return url && { api, url, keyHeader, ...(deployment && { bodyFields: { model: deployment } }) };
  },
};

export const bedrock: Cloud = {
  hosts: /\.(?:amazonaws\.com|api\.aws)$/,
  fields: ["region"],
  keyAdvice: "It takes a Bedrock API key: AWS access keys and profiles are not supported.",
  fault: (endpoint, env) => (endpoint.baseUrl ? undefined : partFault("region", endpoint, env)),
  target(endpoint, env, modelId) {
    const api = apiFor(endpoint, modelId);
    const base = parseAddress(endpoint.baseUrl ?? `bedrock-runtime.${part("region", endpoint, env)}.amazonaws.com`);
    const isMantle = base?.hostname.startsWith("bedrock-mantle.") && !base.pathname.startsWith("/openai");
    const url = base && underMaker(base, api, isMantle && api === "chat" ? "/v1" : undefined);
    return url && { api, url };
  },
};

/** An express key names its own project. All else is an OAuth token. */
function hasExpressKey({ key }: Endpoint): boolean {
  return typeof key === "string" && !key.startsWith("ya29.");
}

function vertexHost(location: string): string {
  if (location === "global") return "aiplatform.googleapis.com";
  return /^(?:us|eu)$/.test(location)
    ? `aiplatform.${location}.rep.googleapis.com`
    : `${location}-aiplatform.googleapis.com`;
}

export const vertex: Cloud = {
  hosts: /aiplatform(?:\.\w+\.rep)?\.googleapis\.com$/,
  fields: ["project", "location"],
  keyAdvice: 'For a Google Cloud account, set its apiKeyCommand to "gcloud auth print-access-token" in settings.',
  fault(endpoint, env) {
    const needsProject = !hasExpressKey(endpoint) || endpoint.own.project || endpoint.own.location;
    if (!needsProject) return undefined;
    const location = part("location", endpoint, env) && partFault("location", endpoint, env);
    return location || partFault("project", endpoint, env);
  },
  target(endpoint, env, modelId) {
    const { own, name } = endpoint;
    const isKey = hasExpressKey(endpoint);
    const isExpress = isKey && !own.project && !own.location;
    const location = (!isExpress && part("location", endpoint, env)) || "global";
    const base = parseAddress(endpoint.baseUrl ?? vertexHost(location));
    if (!base) return undefined;
    const version = base.pathname.replace(/(?:\/projects\/.*|\/)$/, "");
    const project = isExpress ? "" : `/projects/${part("project", endpoint, env)}/locations/${location}`;
    const at = (path: string): URL =>
      withPath(base, (/\/v1\w*$/.test(version) ? version : `${version}/v1`) + project + path);
    const api =
      own.api ?? (/^claude-/i.test(modelId) ? "anthropic" : /^(?!models\/).+\//.test(modelId) ? "chat" : "gemini");
    if (api === "gemini")
      return { api, url: at("/publishers/google/models"), keyHeader: isKey ? "x-goog-api-key" : "authorization" };
    if (isKey)
      throw new ProviderError("auth", `An API key of ${name} serves Gemini alone, not ${modelId}. ${vertex.keyAdvice}`);
    if (api !== "anthropic") return { api: "chat", url: at("/endpoints/openapi/chat/completions") };
    const model = encodeURIComponent(modelId).replace("%40", "@");
    return {
      api,
      url: at(`/publishers/anthropic/models/${model}:streamRawPredict`),
      keyHeader: "authorization",
      bodyFields: { model: undefined, anthropic_version: "vertex-2023-10-16" },
    };
  },
};
