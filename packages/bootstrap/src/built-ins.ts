import { CoveyError, definePlugin, type Plugin, type Provider } from "@covey/contracts";
import { corePlugins, tracingPlugin } from "@covey/core";
import { workspacePlugin } from "@covey/workspace";
import { remoteOnUse } from "./remote.js";
import type { Secrets } from "./secrets.js";

export const MCP = "covey:mcp";
const PROVIDERS = "covey:providers";

export function builtInPlugins(secrets: Secrets, without: readonly string[]): Plugin[] {
  const { env } = secrets;
  const all = [
    tracingPlugin(env),
    ...corePlugins([remoteOnUse(secrets), workspacePlugin({ env })]),
    mcpOnUse(secrets),
    definePlugin({ name: PROVIDERS, required: true }),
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
function mcpOnUse(secrets: Secrets): Plugin {
  return definePlugin({
    name: MCP,
    required: true,
    async setup(host) {
      if (Object.keys(host.configuration.mcpServers).length === 0) return {};
      const { mcpPlugin } = await import("@covey/mcp");
      return (await mcpPlugin({ env: secrets.envWithout }).setup?.(host)) ?? {};
    },
  });
}
