import { messageOf, type Provider, type UsableModels } from "@covey/contracts";
import { unlessAborted } from "@covey/internal";
import type { Runtime } from "./runtime.js";

const TIME_LIMIT_MS = 4000;

/** A server is asked only if the person has named it: here, in settings, or as the root's. */
export function usableModels(runtime: Runtime, only?: string): Promise<UsableModels[]> {
  const { environment, configuration, models, root } = runtime;
  const providers = only ? [models.provider(only)] : environment.plugins.flatMap((plugin) => plugin.providers ?? []);
  if (only) models.assertUsable({ provider: only, id: "…" });
  const isNamed = ({ name }: Provider): boolean =>
    name === only || name === root.state.spec.model.provider || Object.hasOwn(configuration.settings.providers, name);
  const usable = providers.filter((provider) => !provider.unavailable?.());
  return Promise.all(usable.map((provider) => modelsOf(provider, isNamed(provider), runtime)));
}

async function modelsOf(provider: Provider, mayAsk: boolean, runtime: Runtime): Promise<UsableModels> {
  const { name, defaultModel } = provider;
  const own = runtime.configuration.settings.providers[name];
  const named = [defaultModel ?? [], Object.keys({ ...own?.models, ...own?.deployments })].flat().map((id) => ({ id }));
  if (provider.listModels && !mayAsk) return { provider: name, models: named, unasked: true };
  const signal = AbortSignal.timeout(TIME_LIMIT_MS);
  try {
    const found = await unlessAborted(
      provider.listModels?.(signal) ?? provider.catalog?.() ?? Promise.resolve([]),
      signal,
    );
    const models = [...new Map([...named, ...found].map((model) => [model.id, model])).values()];
    return { provider: name, models, ...(provider.listModels && { isComplete: true }) };
  } catch (error) {
    const why = signal.aborted ? "It did not answer in time." : runtime.redact(messageOf(error));
    return { provider: name, models: named, error: why };
  }
}
