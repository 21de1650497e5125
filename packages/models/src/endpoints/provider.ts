import {
  type ModelInfo,
  type ModelReply,
  type ModelRequest,
  type Provider,
  ProviderError,
  type StreamOptions,
} from "@covey/contracts";
import { describeModel } from "../catalog/describe.js";
import { prefersResponses } from "../catalog/families.js";
import { modelUrl } from "../gemini/address.js";
import { openRoute, type Route } from "../http/route.js";
import { HEADER_NAME } from "../http/send.js";
import { type Api, endpointUrl, isSelfHosted, parseAddress } from "./address.js";
import { Channel } from "./channel.js";
import { cleanKey, type ProviderSources, resolveEndpoints } from "./endpoint.js";
import { type ProviderKeys, providerKeys, RenewableKey } from "./keys.js";
import { once } from "./once.js";
import { PRESETS } from "./presets.js";
import { isSameFamily, relayTerms, unstream } from "./relay.js";
import { ServedModels, type WithKey } from "./served-models.js";
import type { Endpoint, Env, Target } from "./types.js";

/** How long a server's word on its window is kept. It may load the model again with another. */
const SERVED_WINDOW_TTL_MS = 10_000;

/**
 * The presets and the named endpoints, in order of preference.
 * Pass the `keys` that you redact with, and they will also learn each key that is only known once a call is made.
 */
export function createProviders(sources: ProviderSources & { keys?: ProviderKeys }): Provider[] {
  const keys = sources.keys ?? providerKeys(sources);
  return resolveEndpoints(sources).map((endpoint) => endpointProvider(endpoint, sources, keys));
}

function endpointProvider(endpoint: Endpoint, { env }: ProviderSources, keys: ProviderKeys): Provider {
  const { own } = endpoint;
  const key = typeof endpoint.key === "function" ? new RenewableKey(endpoint.key, endpoint) : endpoint.key;
  const descriptions = new Map<string, Promise<ModelInfo>>();
  const routes = new Map<string, Promise<Route>>();
  const channels = new Map<string, Promise<Channel>>();
  const served = servedModels(endpoint, env, (call, signal) => withKey(key, call, signal));

  function withKey<T>(given: typeof key, call: (key?: string) => Promise<T>, signal: AbortSignal): Promise<T> {
    const known = (value: string | undefined): Promise<T> => {
      if (value) keys.add(value);
      return call(value);
    };
    return given instanceof RenewableKey ? given.use(known, signal) : known(given);
  }

  async function openChannel({ model, relayed }: ModelRequest): Promise<Channel> {
    const target = relayed ? relayTarget(endpoint, env, model.id, relayed.api) : targetOf(endpoint, env, model.id);
    const { api, bodyFields } = target;
    const url = api === "gemini" ? modelUrl(target.url, model.id) : target.url;
    if (relayed?.isStreamed === false) unstream(url);
    checkHeaders(endpoint);
    const route = await once(routes, url.href, () => openRoute(url, env));
    const keyHeader = endpoint.keyHeader ?? target.keyHeader;
    return new Channel({ endpoint: { ...endpoint, keyHeader, bodyFields }, api, url, route, keys }, model);
  }

  async function stream(request: ModelRequest, options: StreamOptions): Promise<ModelReply> {
    const given = cleanKey(options.apiKey ?? "") ?? key;
    if (!given && endpoint.needsKey) throw new ProviderError("auth", missingKey(endpoint));
    const { model, relayed } = request;
    const name = `${model.provider}/${model.id}${relayed ? ` ${relayed.api} ${relayed.isStreamed}` : ""}`;
    const channel = await once(channels, name, () => openChannel(request));
    return withKey(given, (value) => channel.call(request, options, value), options.signal);
  }

  async function describe(modelId: string): Promise<ModelInfo> {
    return { ...(await describeLimits(modelId)), relay: relayTerms(endpoint, apiOf(endpoint, env, modelId)) };
  }

  async function describeLimits(modelId: string): Promise<ModelInfo> {
    const seller = { ...endpoint, limits: own, url: endpoint.baseUrl };
    if (!served?.isSelfHosted || windowInSettings(endpoint, modelId)) return describeModel(seller, modelId);
    const servedWindow = await served.models.windowOf(modelId);
    setTimeout(() => descriptions.delete(modelId), SERVED_WINDOW_TTL_MS).unref();
    return describeModel({ ...seller, servedWindow }, modelId);
  }

  // The runtime asks before every call.
  const faultInSettings = settingsFault(endpoint);
  // A cloud names its models in its own way.
  const catalog = endpoint.cloud ? undefined : endpoint.catalog;
  return {
    name: endpoint.name,
    defaultModel: endpoint.defaultModel,
    owns: (modelId) =>
      Object.hasOwn({ ...own.models, ...own.deployments }, modelId) || (endpoint.owns?.(modelId) ?? false),
    unavailable: () =>
      faultInSettings ?? (endpoint.needsKey && !key ? missingKey(endpoint) : addressFault(endpoint, env)),
    describe: (modelId) => once(descriptions, modelId, () => describe(modelId)),
    stream,
    ...(catalog && { catalog: async () => (await import("../catalog/chat-models.js")).chatModels(catalog) }),
    ...(served && {
      listModels: async (signal) =>
        (await served.models.list(signal)).map(({ id, contextWindow }) => ({
          id,
          contextWindow: windowInSettings(endpoint, id) ?? contextWindow,
        })),
    }),
  };
}

/** Local servers and named endpoints are asked what they hold. A hosted preset's models are in the catalog. */
function servedModels(endpoint: Endpoint, env: Env, withKey: WithKey) {
  const isHosted = !endpoint.server && (endpoint.catalog || endpoint.cloud || endpoint.api === "gemini");
  const url = !isHosted && endpointUrl(endpoint.baseUrl ?? "", endpoint.api ?? "chat");
  if (!url) return undefined;
  return {
    models: new ServedModels(endpoint, url, env, withKey),
    isSelfHosted: Boolean(endpoint.server) || isSelfHosted(url),
  };
}

function windowInSettings({ own }: Endpoint, modelId: string): number | undefined {
  return own.models?.[modelId]?.contextWindow ?? own.contextWindow;
}

function targetOf(endpoint: Endpoint, env: Env, modelId: string): Target {
  const fault = settingsFault(endpoint) ?? addressFault(endpoint, env);
  if (fault) throw new ProviderError("rejected", fault);
  const target = endpoint.cloud ? endpoint.cloud.target(endpoint, env, modelId) : plainTarget(endpoint, modelId);
  if (target) return target;
  throw new ProviderError("rejected", badAddress(endpoint));
}

/** An endpoint that cannot be called says why when it is called. */
function apiOf(endpoint: Endpoint, env: Env, modelId: string): Api {
  try {
    return targetOf(endpoint, env, modelId).api;
  } catch {
    return endpoint.api ?? "chat";
  }
}

function relayTarget(endpoint: Endpoint, env: Env, modelId: string, api: Api): Target {
  const own = targetOf(endpoint, env, modelId).api;
  if (isSameFamily(own, api)) return targetOf({ ...endpoint, api, own: { ...endpoint.own, api } }, env, modelId);
  const advice = "Give the program a provider that has it.";
  throw new ProviderError("rejected", `${endpoint.name} does not have the ${api} API for ${modelId}. ${advice}`);
}

function plainTarget(endpoint: Endpoint, modelId: string): Target | undefined {
  const api = endpoint.api ?? (prefersResponses(modelId) ? "responses" : "chat");
  const url = endpointUrl(endpoint.baseUrl ?? "", api);
  return url && { api, url };
}

/** A setting that would otherwise do nothing. */
function settingsFault({ name, own, cloud }: Endpoint): string | undefined {
  if (own.preset && !PRESETS.has(own.preset))
    return `providers.${name}.preset in settings must be one of ${[...PRESETS.keys()].join(", ")}.`;
  for (const [preset, { cloud: other }] of PRESETS) {
    const stray = other !== cloud && other?.fields.find((field) => own[field] !== undefined);
    if (stray)
      return `providers.${name}.${stray} in settings is for ${preset}. Remove it, or add "preset": "${preset}".`;
  }
  return undefined;
}

function addressFault(endpoint: Endpoint, env: Env): string | undefined {
  const { cloud, baseUrl } = endpoint;
  if (!cloud) return baseUrl ? undefined : badAddress(endpoint);
  return baseUrl && !parseAddress(baseUrl) ? badAddress(endpoint) : cloud.fault(endpoint, env);
}

function missingKey({ name, keySource, cloud, readsStoredKey }: Endpoint): string {
  const advice = `Set ${keySource}${readsStoredKey ? `, or run \`covey login ${name}\`` : ""}.`;
  return [`There is no API key for ${name}.`, advice, cloud?.keyAdvice].filter(Boolean).join(" ");
}

function badAddress({ name, addressSource }: Endpoint): string {
  return `The provider ${name} has no usable address. Set ${addressSource} to a URL that starts with http:// or https://.`;
}

function checkHeaders({ name, headers }: Endpoint): void {
  const bad = Object.entries(headers).find(([header, value]) => !HEADER_NAME.test(header) || /[^\t -~]/.test(value));
  if (!bad) return;
  const advice = `Correct it under providers.${name}.headers in settings.`;
  throw new ProviderError(
    "rejected",
    `The header ${JSON.stringify(bad[0])} holds a character that HTTP forbids. ${advice}`,
  );
}
