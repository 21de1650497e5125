import { messageOf } from "@covey/contracts";
import { updateMarketplace } from "../marketplaces/marketplaces.js";
import type { Surroundings } from "../surroundings.js";
import { keepPlugin, type PluginChange, pluginNamed } from "./install.js";
import { namesOn, shelfOf } from "./installed.js";

export type PluginUpdate = PluginChange | { status: "failed"; name: string; error: string };

/**
 * Fetches the source of one plugin again, or of each; a branch or a range may have moved. A marketplace is updated
 * once, before the first of its plugins. One that fails stays as it was, and does not stop the rest.
 */
export async function* updatePlugins(surroundings: Surroundings, only?: string): AsyncGenerator<PluginUpdate> {
  const { coveyHome } = surroundings.paths;
  const names =
    only === undefined ? namesOn(shelfOf(coveyHome, "plugins")) : [(await pluginNamed(only, coveyHome)).name];
  const refreshes = new Map<string, Promise<unknown>>();
  const update = async (name: string): Promise<PluginChange> => {
    const current = await pluginNamed(name, coveyHome);
    const { source } = current;
    if (source.kind === "marketplace") {
      const refresh = refreshes.get(source.marketplace) ?? updateMarketplace(source.marketplace, surroundings);
      refreshes.set(source.marketplace, refresh);
      await refresh;
    }
    return keepPlugin(source, surroundings, { current });
  };
  for (const name of names) {
    yield await update(name).catch((error): PluginUpdate => ({ status: "failed", name, error: messageOf(error) }));
  }
}
