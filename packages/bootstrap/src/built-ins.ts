import { type Configuration, CoveyError, definePlugin, type Plugin, type Provider } from "@covey/contracts";
import { corePlugins, tracingPlugin } from "@covey/core";
import { workspacePlugin } from "@covey/workspace";
import { remoteOnUse } from "./remote.js";
import type { Env, Secrets } from "./secrets.js";

export const MCP = "covey:mcp";
const PROVIDERS = "covey:providers";

/** Settings are read with the built-in plugins at hand, so these get what comes of them late. */
export interface Late {
  configuration: Configuration;
  secrets: Secrets;
}

export function builtInPlugins(env: Env, late: () => Late, without: readonly string[]): Plugin[] {
  const all = [
    tracingPlugin(env),
    ...corePlugins([remoteOnUse(env, late), workspacePlugin({ env })]),
    mcpOnUse(late),
    definePlugin({ name: PROVIDERS }),
  ];
  const names = all.map(({ name }) => name);
  const unknown = without.find((name) => !names.includes(name));
  if (unknown)
    throw new CoveyError(`There is no built-in plugin "${unknown}" to leave out. They are: ${names.join(", ")}.`);
  return all.filter(({ name }) => !without.includes(name));
}

export function withProviders(builtIns: readonly Plugin[], providers: readonly Provider[]): Plugin[] {
  return builtIns.map((plugin) => (plugin.name === PROVIDERS ? { ...plugin, providers } : plugin));
}

/** The SDK takes longer to load than all the rest, so only a session that has servers loads it. */
function mcpOnUse(late: () => Late): Plugin {
  return definePlugin({
    name: MCP,
    async setup(host) {
      if (Object.keys(host.configuration.mcpServers).length === 0) return {};
      const { mcpPlugin } = await import("@covey/mcp");
      return (await mcpPlugin({ env: late().secrets.envWithout }).setup?.(host)) ?? {};
    },
  });
}
