import { messageOf, type Plugin, type Provider, type ProviderModels, printable, type Settings } from "@covey/contracts";
import { redact, unlessAborted } from "@covey/internal";

const TIME_LIMIT_MS = 8000;

/** In order of preference. Of two with one name, the first is the one that is called. */
export function providersOf(plugins: readonly Plugin[]): Provider[] {
  const all = plugins.flatMap(({ providers = [] }) => providers);
  return all.filter((provider) => all.find(({ name }) => name === provider.name) === provider);
}

/** What a server holds, if it can be asked; else the models that are known by name. */
export async function listModels(
  provider: Provider,
  { providers }: Settings,
  secrets: () => readonly string[],
): Promise<ProviderModels> {
  const { name, defaultModel } = provider;
  const unavailable = provider.unavailable?.();
  if (unavailable) return { provider: name, models: [], unavailable };
  const signal = AbortSignal.timeout(TIME_LIMIT_MS);
  const own = Object.hasOwn(providers, name) ? providers[name] : undefined;
  const named = [...new Set([defaultModel ?? [], Object.keys({ ...own?.models, ...own?.deployments })].flat())];
  const shown = (text: string): string => printable(redact(text, secrets()).replace(/\s+/g, " "));
  const entry = ({ id, contextWindow }: { id: string; contextWindow?: number }) => ({
    id: shown(id),
    ...(contextWindow && { contextWindow }),
    ...(id === defaultModel && { isDefault: true }),
  });
  const describe = async (id: string) => ({ id, contextWindow: (await provider.describe(id)).contextWindow });
  try {
    const models = await unlessAborted(provider.listModels?.(signal) ?? Promise.all(named.map(describe)), signal);
    return { provider: name, models: models.map(entry) };
  } catch (error) {
    // A gateway may serve models that it does not list.
    const models = named.map((id) =>
      entry({ id, contextWindow: own?.models?.[id]?.contextWindow ?? own?.contextWindow }),
    );
    return { provider: name, models, error: signal.aborted ? "It did not answer in time." : shown(messageOf(error)) };
  }
}
