import { CoveyError, definePlugin, type Plugin, type Provider } from "@covey/contracts";
import { corePlugins, tracingPlugin } from "@covey/core";
import { mcpPlugin } from "@covey/mcp";
import { programsPlugin } from "@covey/programs";
import { workflowsPlugin } from "@covey/workflows";
import { checkpointsPlugin, workspacePlugin } from "@covey/workspace";
import { instructionsPlugin } from "./instructions/plugin.js";
import { BUDGET, noBudgetPlugin } from "./no-budget.js";
import { remoteOnUse } from "./remote.js";
import type { Secrets } from "./secrets.js";

export const MCP = "covey:mcp";
const PROVIDERS = "covey:providers";

export function builtInPlugins(secrets: Secrets, without: readonly string[]): Plugin[] {
  const { env } = secrets;
  const all = [
    tracingPlugin(env),
    ...corePlugins([
      instructionsPlugin(),
      remoteOnUse(secrets),
      workspacePlugin({ env }),
      checkpointsPlugin({ env }),
      workflowsPlugin(),
      programsPlugin({ env: secrets.envWithout }),
    ]),
    { ...mcpPlugin({ env: secrets.envWithout }), name: MCP },
    definePlugin({ name: PROVIDERS, required: true }),
  ];
  const names = all.map(({ name }) => name);
  const unknown = without.find((name) => !names.includes(name));
  if (unknown)
    throw new CoveyError(`There is no built-in plugin "${unknown}" to leave out. They are: ${names.join(", ")}.`);
  const kept = all.filter(({ name }) => !without.includes(name));
  return without.includes(BUDGET) ? [...kept, noBudgetPlugin()] : kept;
}

export function withProviders(builtIns: readonly Plugin[], providers: readonly Provider[]): Plugin[] {
  return builtIns.map((plugin) => (plugin.name === PROVIDERS ? { ...plugin, providers } : plugin));
}
