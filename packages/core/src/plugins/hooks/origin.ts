import type { Configuration, HookBinding, PluginInfo } from "@covey/contracts";
import { isWithin } from "@covey/internal";

/** The last folder of a client in a path. */
const CLIENT_FOLDER = /.*[\\/](?:\.(covey|claude|zcode|gemini|opencode)|\.config[\\/](opencode))[\\/]/s;

export function pluginOf({ pluginRoot }: HookBinding, { plugins }: Configuration): PluginInfo | undefined {
  return pluginRoot === undefined ? undefined : plugins?.find(({ folder }) => folder === pluginRoot);
}

/** Whether the hook was written for another client, and so counts on that client's ways where Covey's differ. */
export function isForeign(hook: HookBinding, configuration: Configuration): boolean {
  if (hook.pluginRoot) return pluginOf(hook, configuration)?.isForeign === true;
  if (isWithin(hook.source, configuration.paths.coveyHome)) return false;
  const found = CLIENT_FOLDER.exec(hook.source);
  return found !== null && found[1] !== "covey";
}

export function wantsObject(hook: HookBinding, configuration: Configuration): boolean {
  return hook.structuredResponse ?? isForeign(hook, configuration);
}
