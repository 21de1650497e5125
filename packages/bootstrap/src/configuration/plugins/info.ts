import { existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { type Diagnostic, messageOf, type PluginInfo, type Settings } from "@covey/contracts";
import { fillPrompt, pluginDataFolder } from "@covey/internal";
import { pluginOptionValues } from "@covey/services";
import type { Secrets } from "../../secrets.js";
import type { Discovery } from "../definitions/read.js";
import type { LoadedPlugin, PluginContents } from "./load.js";
import { describeSettings } from "./settings-schema.js";

interface Context extends Discovery {
  settings: Settings;
  secrets: Secrets;
  /** False for a Covey that reads none of the user's files. */
  readsStore: boolean;
}

/** Settles a plugin's options, hides its secrets from prompts and logs, and fills its profiles and servers in. */
export async function settlePlugin(
  { name, folder, code }: LoadedPlugin,
  contents: PluginContents,
  { paths, settings, secrets, diagnostics, readsStore }: Context,
): Promise<PluginInfo> {
  const warn = (message: string): void =>
    void diagnostics.push({ path: folder?.folder ?? name, severity: "warning", message } satisfies Diagnostic);
  const { faults, ...values } = await pluginOptionValues(
    { name, options: folder?.options ?? [] },
    { coveyHome: readsStore ? paths.coveyHome : undefined, given: settings.plugins?.[name] },
  );
  for (const fault of faults) warn(`Plugin ${name}: ${fault}`);
  if (values.missingOptions.length > 0)
    warn(`Plugin ${name} needs ${values.missingOptions.join(", ")}. Set it with: covey plugin configure ${name}`);
  const inManifest = (folder?.options ?? []).map(({ key }) => key);
  const { unknown, ...described } = describeSettings(code, values, inManifest);
  if (unknown.length > 0) warn(`Plugin ${name} has no setting ${unknown.join(", ")}, so that is ignored.`);
  for (const key of described.secretOptions)
    for (const secret of [values.options[key] ?? []].flat()) secrets.keys.add(String(secret));

  const bin = folder && join(folder.folder, "bin");
  const info: PluginInfo = {
    name,
    dataFolder: pluginDataFolder(paths.coveyHome, name),
    ...values,
    ...described,
    ...(folder && { folder: folder.folder, isForeign: folder.isForeign }),
    ...(bin && existsSync(bin) && { bin }),
  };
  try {
    if (folder && mayUseData(contents)) mkdirSync(info.dataFolder, { recursive: true, mode: 0o700 });
  } catch (error) {
    warn(`Plugin ${name} has no data folder: ${messageOf(error)}.`);
  }
  contents.profiles = contents.profiles.map((profile) => ({ ...profile, prompt: fillPrompt(profile.prompt, info) }));
  for (const server of contents.servers) server.plugin &&= { ...server.plugin, info };
  return info;
}

function mayUseData({ hooks, servers, profiles, skills }: PluginContents): boolean {
  const texts = [...profiles.map(({ prompt }) => prompt), ...skills.map(({ body }) => body)];
  const hasHooks = hooks.length > 0 || [...profiles, ...skills].some((each) => each.hooks);
  return hasHooks || servers.length > 0 || texts.some((text) => text.includes("_PLUGIN_DATA"));
}
