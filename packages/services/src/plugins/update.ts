import { messageOf } from "@covey/contracts";
import type { InstallContext } from "../install-context.js";
import { updateMarketplace } from "../marketplaces/marketplaces.js";
import { installFrom, type PluginChange, pluginNamed } from "./install.js";
import { installedNames, installRootOf } from "./installed.js";

export type PluginUpdate = PluginChange | { status: "failed"; name: string; error: string };

/**
 * Fetches the source of one plugin again, or of each; a branch or a range may have moved. A marketplace is updated
 * once, before the first of its plugins. One that fails stays as it was, and does not stop the rest.
 */
export async function* updatePlugins(context: InstallContext, only?: string): AsyncGenerator<PluginUpdate> {
  const { coveyHome } = context.paths;
  const names =
    only === undefined
      ? installedNames(installRootOf(coveyHome, "plugins"))
      : [(await pluginNamed(only, coveyHome)).name];
  const refreshes = new Map<string, Promise<unknown>>();
  const update = async (name: string): Promise<PluginChange> => {
    const current = await pluginNamed(name, coveyHome);
    const { source } = current;
    if (source.kind === "marketplace") {
      const refresh = refreshes.get(source.marketplace) ?? updateMarketplace(source.marketplace, context);
      refreshes.set(source.marketplace, refresh);
      await refresh;
    }
    return installFrom(source, context, { current });
  };
  for (const name of names) {
    yield await update(name).catch((error): PluginUpdate => ({ status: "failed", name, error: messageOf(error) }));
  }
}
