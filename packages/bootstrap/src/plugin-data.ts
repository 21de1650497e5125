import { mkdirSync } from "node:fs";
import { type Covey, CoveyError, messageOf, type Plugin } from "@covey/contracts";
import { type PluginData, pluginContext } from "@covey/internal";
import type { Folder } from "./folders.js";

/** A plugin in a folder has its options and data under its manifest's name, which its code need not share. */
export function pluginDataIn({ sources, configuration }: Folder, plugin: Plugin): PluginData | undefined {
  const name = sources.plugins.find(({ code }) => code?.name === plugin.name)?.name;
  const info = configuration.plugins?.find((each) => each.name === name);
  if (!info) return undefined;
  const dataFolder = (): string => {
    mkdirSync(info.dataFolder, { recursive: true, mode: 0o700 });
    return info.dataFolder;
  };
  return { name: info.name, options: info.options, dataFolder };
}

export function subcommandsIn(folder: Folder, covey: Covey): ReturnType<Covey["subcommands"]> {
  return folder.plugins.flatMap((plugin) => {
    const data = plugin.subcommands && pluginDataIn(folder, plugin);
    if (!data) return [];
    const contextOf = () => {
      try {
        return Object.assign(pluginContext(plugin, data), { covey });
      } catch (cause) {
        throw new CoveyError(`The plugin "${plugin.name}" cannot run: ${messageOf(cause)}`, { code: "plugin", cause });
      }
    };
    return (plugin.subcommands ?? []).map((subcommand) => ({
      plugin: plugin.name,
      name: subcommand.name,
      description: subcommand.description,
      run: async (args) => subcommand.run(args, contextOf()),
    }));
  });
}
