// What a plugin's hooks, servers and prompts can ask for by name.
import { CoveyError, type PluginInfo } from "@covey/contracts";
import { inFolder } from "./paths.js";

const OPTION = /\$\{user_config\.([\w-]+)\}/g;

export function pluginDataFolder(coveyHome: string, name: string): string {
  return inFolder(coveyHome, `plugins/data/${encodeURIComponent(name).replace(/^\./, "%2E")}`);
}

export function optionVariable(key: string): string {
  return `CLAUDE_PLUGIN_OPTION_${key.toUpperCase().replace(/\W/g, "_")}`;
}

/** The environment of a plugin's hooks and servers. */
export function pluginVariables(plugin: PluginInfo): Record<string, string> {
  return {
    ...(plugin.folder && { CLAUDE_PLUGIN_ROOT: plugin.folder }),
    CLAUDE_PLUGIN_DATA: plugin.dataFolder,
    ...Object.fromEntries(Object.entries(plugin.options).map(([key, value]) => [optionVariable(key), asText(value)])),
  };
}

/** Fills in `${user_config.KEY}` for a program. An optional one without a value is blank; a required one throws. */
export function fillOptions(
  text: string,
  plugin: PluginInfo,
  write: (value: string, key: string, at: number) => string = (value) => value,
): string {
  return text.replace(OPTION, (_, key: string, at: number) => write(optionText(plugin, key), key, at));
}

export function optionText({ name, options, missingOptions }: PluginInfo, key: string): string {
  if (missingOptions.includes(key))
    throw new CoveyError(`the option ${key} is not set. Set it with: covey plugin configure ${name}`);
  return Object.hasOwn(options, key) ? asText(options[key]) : "";
}

/** An option as a model may see it. */
export function shownOption(plugin: PluginInfo, key: string): string {
  if (plugin.secretOptions.includes(key)) return `[the option ${key} is secret]`;
  return plugin.missingOptions.includes(key) ? `[the option ${key} is not set]` : optionText(plugin, key);
}

/** Fills in the options and the data folder in a text for a model. */
export function fillPrompt(text: string, plugin: PluginInfo): string {
  return text
    .replace(/\$\{(?:CLAUDE|COVEY)_PLUGIN_DATA\}/g, () => plugin.dataFolder)
    .replace(OPTION, (_, key: string) => shownOption(plugin, key));
}

function asText(value: unknown): string {
  if (Array.isArray(value)) return value.map(asText).join(",");
  return typeof value === "object" && value !== null ? JSON.stringify(value) : String(value ?? "");
}
