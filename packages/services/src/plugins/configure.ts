import { existsSync } from "node:fs";
import { CoveyError, type Paths } from "@covey/contracts";
import { pluginNamed } from "./install.js";
import { type Installed, installRootOf } from "./installed.js";
import { pluginOptionValues } from "./option-values.js";
import { checkedOptions, savePluginOptions } from "./options.js";
import { expandPath } from "./parse-source.js";
import { findManifest, readPluginFolder, realFolder } from "./plugin-folder.js";
import { schemaOptions } from "./schema-options.js";
import { setDisabled } from "./switch.js";
import type { PluginOption } from "./user-config.js";

/** `value` is absent for a secret, and for an option that has none. */
export type OptionState = PluginOption & { isSet: boolean; value?: unknown };

export async function setPluginEnabled(typed: string, enabled: boolean, coveyHome: string): Promise<Installed> {
  const { disabled: _was, ...plugin } = await pluginNamed(typed, coveyHome);
  setDisabled(installRootOf(coveyHome, "plugins"), plugin.name, !enabled);
  return enabled ? plugin : { ...plugin, disabled: true };
}

/**
 * Stores what was `typed`, all or none, for an installed plugin or one in a folder. Gives the state of its options.
 * `schemaIn` loads its code, and gives the JSON Schema of the settings there.
 */
export async function configurePlugin(
  target: string,
  typed: Readonly<Record<string, string>>,
  paths: Paths,
  schemaIn?: (folder: string) => Promise<Record<string, unknown> | undefined>,
): Promise<{ name: string; options: OptionState[] }> {
  const { coveyHome } = paths;
  const path = expandPath(target, paths);
  const { folder } = await pluginNamed(target, coveyHome).catch((error) => {
    if (existsSync(path) && findManifest(realFolder(path), "plugin.json")) return { folder: path };
    throw error;
  });
  const { plugin, diagnostics } = await readPluginFolder(folder);
  if (!plugin) throw new CoveyError(diagnostics.map(({ message }) => message).join("\n"));
  const ofCode = schemaOptions(plugin.main ? await schemaIn?.(folder) : undefined);
  plugin.options = [...plugin.options, ...ofCode.filter(({ key }) => !plugin.options.some((each) => each.key === key))];
  if (Object.keys(typed).length > 0)
    await savePluginOptions(coveyHome, plugin, checkedOptions(plugin.options, typed, paths));
  const { options: values, secretOptions } = await pluginOptionValues(plugin, { coveyHome });
  const options = plugin.options.map((option): OptionState => {
    const isSet = Object.hasOwn(values, option.key);
    if (secretOptions.includes(option.key)) return { ...option, sensitive: true, default: undefined, isSet };
    return { ...option, isSet, ...(isSet && { value: values[option.key] }) };
  });
  return { name: plugin.name, options };
}
