import { basename } from "node:path";
import { type Diagnostic, type HookBinding, messageOf, type Plugin } from "@covey/contracts";
import { parseHooks, parseSkill } from "@covey/core";
import { isRecord } from "@covey/internal";
import { type PluginFolder, readPluginFolder } from "@covey/services";
import { definitionsOf } from "../definitions/given.js";
import { collect, type Definitions, type Discovery, type Owner, readDefinitions } from "../definitions/read.js";
import type { DeclaredServer } from "../mcp-servers.js";
import type { PluginRoster } from "./check.js";
import { importCodeEntry } from "./code-entry.js";

/** A plugin given in code, one in a folder, or one in a folder with a code entry. */
export interface LoadedPlugin {
  name: string;
  folder?: PluginFolder;
  code?: Plugin;
  /** By its manifest or its code. */
  isRequired?: boolean;
}

export interface PluginPlace {
  path: string;
  /** An installed plugin gives way to one of its name without a warning: that is how an author tries a working copy. */
  isInstalled?: boolean;
}

export interface PluginContents extends Definitions {
  hooks: HookBinding[];
  servers: DeclaredServer[];
}

export function admitGiven(plugins: readonly Plugin[], roster: PluginRoster): LoadedPlugin[] {
  return plugins.flatMap((plugin, at) => {
    const code = roster.admit(plugin, `plugins[${at}]`);
    return code ? [{ name: code.name, code, isRequired: code.required }] : [];
  });
}

/** Of two plugins with one name, the first wins. One whose code cannot be loaded is left out whole. */
export async function loadFolders(
  folders: readonly PluginPlace[],
  earlier: readonly LoadedPlugin[],
  roster: PluginRoster,
  diagnostics: Diagnostic[],
): Promise<LoadedPlugin[]> {
  const taken = new Map(earlier.map(({ name, folder }) => [name, folder?.folder]));
  const found: { folder: PluginFolder; required?: boolean; problems: Diagnostic[] }[] = [];
  for (const { path, isInstalled } of folders) {
    const reading = await readPluginFolder(path);
    // A listed file that is missing is a warning in other plugins.
    const {
      plugin,
      required,
      diagnostics: problems,
    } = reading.required ? await readPluginFolder(path, { absentPart: "error" }) : reading;
    if (plugin && taken.has(plugin.name)) {
      const other = taken.get(plugin.name) ?? "a plugin given in code";
      const message = `Plugin ${plugin.name} is left out: its name is taken by ${other}.`;
      if (other !== plugin.folder) diagnostics.push({ path, severity: isInstalled ? "info" : "warning", message });
      if (other !== plugin.folder && required && !isInstalled) roster.stopSessions(plugin.name, message);
      continue;
    }
    diagnostics.push(...problems);
    if (plugin) found.push({ folder: plugin, required, problems });
    else if (required) stopAtError(roster, basename(path), problems);
    if (plugin) taken.set(plugin.name, plugin.folder);
  }
  const entries = await Promise.allSettled(found.map(({ folder: { main } }) => main && importCodeEntry(main)));
  return found.flatMap(({ folder, required, problems }, at): LoadedPlugin[] => {
    const { name, main } = folder;
    const entry = entries[at];
    if (main && entry?.status === "rejected") {
      const message = `Plugin ${name} is left out: ${messageOf(entry.reason).replace(/\.$/, "")}.`;
      const fault: Diagnostic = { path: main, severity: "error", message };
      diagnostics.push(fault);
      if (required) stopAtError(roster, name, [fault]);
      return [];
    }
    const code =
      main && entry?.status === "fulfilled" ? roster.admit(entry.value, main, required ? name : undefined) : undefined;
    if (main && !code) return [];
    const isRequired = required || code?.required;
    if (isRequired) stopAtError(roster, name, problems);
    return [{ name, folder, code, isRequired }];
  });
}

/** A required plugin that has lost a part, such as a hook, no longer keeps the policy that it was required for. */
export function stopAtError(roster: PluginRoster, name: string, problems: readonly Diagnostic[]): void {
  const fault = problems.find(({ severity }) => severity === "error");
  if (fault) roster.stopSessions(name, `${fault.path}: ${fault.message}`);
}

export async function readContents(
  { name, folder, code }: LoadedPlugin,
  discovery: Discovery,
): Promise<PluginContents> {
  const { diagnostics } = discovery;
  const owner: Owner = { source: "plugin", pluginName: name, pluginRoot: folder?.folder };
  const contents: PluginContents = { profiles: [], skills: [], hooks: [], servers: [] };
  for (const found of [
    code && (await definitionsOf(code, owner, discovery)),
    folder && (await readDefinitions(folder, owner, discovery)),
  ]) {
    contents.profiles.push(...(found?.profiles ?? []));
    contents.skills.push(...(found?.skills ?? []));
    contents.workflows ??= found?.workflows;
  }
  if (!folder) return contents;
  for (const { name: fallbackName, path, text } of folder.inlineCommands) {
    collect(contents, await parseSkill(text, { ...owner, path, fallbackName }), diagnostics);
  }
  for (const { path, value } of folder.hooks) {
    const parsed = parseHooks(value, { path, pluginRoot: folder.folder });
    contents.hooks.push(...parsed.hooks);
    diagnostics.push(...parsed.diagnostics);
  }
  for (const { path, value: servers } of folder.mcpServers) {
    for (const [server, value] of Object.entries(isRecord(servers) ? servers : {})) {
      contents.servers.push({ name: server, value, path, base: folder.folder, plugin: folder });
    }
  }
  return contents;
}
