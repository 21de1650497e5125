import {
  type ModelInfo,
  type ModelRef,
  type ModelReply,
  type ModelRequest,
  type Provider,
  ProviderError,
  type StreamOptions,
} from "@covey/contracts";
import { describeModel } from "../catalog/describe.js";
import { prefersResponses } from "../catalog/families.js";
import { openRoute, type Route } from "../http/route.js";
import { type Api, endpointUrl } from "./address.js";
import { Channel } from "./channel.js";
import { cleanKey, type Endpoint, type ProviderSources, resolveEndpoints } from "./endpoint.js";
import { type ProviderKeys, providerKeys, RenewableKey } from "./keys.js";
import { once } from "./once.js";

/**
 * The presets and then the named endpoints, in order of preference.
 * Pass the `keys` that you redact with, and they will also learn each key that is only known once a call is made.
 */
export function createProviders(sources: ProviderSources & { keys?: ProviderKeys }): Provider[] {
  const keys = sources.keys ?? providerKeys(sources);
  return resolveEndpoints(sources).map((endpoint) => endpointProvider(endpoint, sources, keys));
}

function endpointProvider(endpoint: Endpoint, { env }: ProviderSources, keys: ProviderKeys): Provider {
  const key = typeof endpoint.key === "function" ? new RenewableKey(endpoint.key, endpoint) : endpoint.key;
  const descriptions = new Map<string, Promise<ModelInfo>>();
  const routes = new Map<Api, Promise<Route>>();
  const channels = new Map<string, Promise<Channel>>();

  async function openChannel(model: ModelRef): Promise<Channel> {
    const api = endpoint.api ?? (prefersResponses(model.id) ? "responses" : "chat");
    const url = endpointUrl(endpoint.baseUrl ?? "", api);
    if (!url) throw new ProviderError("rejected", badAddress(endpoint));
    checkHeaders(endpoint);
    const route = await once(routes, api, () => openRoute(url, env));
    return new Channel({ endpoint, api, url, route, keys }, model);
  }

  async function stream(request: ModelRequest, options: StreamOptions): Promise<ModelReply> {
    const given = cleanKey(options.apiKey ?? "") ?? key;
    if (!given && endpoint.needsKey) throw new ProviderError("auth", missingKey(endpoint));
    const channel = await once(channels, `${request.model.provider}/${request.model.id}`, () =>
      openChannel(request.model),
    );
    const call = (value: string | undefined): Promise<ModelReply> => {
      if (value) keys.add(value);
      return channel.call(request, options, value);
    };
    return given instanceof RenewableKey ? given.use(call, options.signal) : call(given);
  }

  return {
    name: endpoint.name,
    defaultModel: endpoint.defaultModel,
    owns: (modelId) => Object.hasOwn(endpoint.own.models ?? {}, modelId) || (endpoint.owns?.(modelId) ?? false),
    unavailable() {
      if (!endpoint.baseUrl) return badAddress(endpoint);
      return endpoint.needsKey && !key ? missingKey(endpoint) : undefined;
    },
    describe: (modelId) =>
      once(descriptions, modelId, () =>
        describeModel({ ...endpoint, limits: endpoint.own, url: endpoint.baseUrl }, modelId),
      ),
    stream,
  };
}

function missingKey({ name, keySource }: Endpoint): string {
  return `There is no API key for ${name}. Set ${keySource}.`;
}

function badAddress({ name, addressSource }: Endpoint): string {
  return `The provider ${name} has no usable address. Set ${addressSource} to a URL that starts with http:// or https://.`;
}

function checkHeaders({ name, headers }: Endpoint): void {
  const bad = Object.entries(headers).find(
    ([header, value]) => !/^[\w!#$%&'*+.^`|~-]+$/.test(header) || /[^\t -~]/.test(value),
  );
  if (!bad) return;
  const advice = `Correct it under providers.${name}.headers in settings.`;
  throw new ProviderError(
    "rejected",
    `The header ${JSON.stringify(bad[0])} holds a character that HTTP forbids. ${advice}`,
  );
}
