import { existsSync } from "node:fs";
import { CoveyError, type Diagnostic, messageOf } from "@covey/contracts";
import { pluginDataFolder } from "@covey/internal";
import { removeTree } from "../files/write-file.js";
import type { InstallContext } from "../install-context.js";
import { type CatalogEntry, findCatalog } from "../marketplaces/catalog.js";
import { fetchOffer, findOffer } from "../marketplaces/entries.js";
import { type Fetched, fetchOrigin } from "./fetch/fetch.js";
import { inspectPlugin, type PluginContents } from "./inspect.js";
import { commitInstall, uninstall, withScratch } from "./installation.js";
import { type Installed, installedNames, installRootOf, readRecord } from "./installed.js";
import { checkedOptions, removePluginOptions, savePluginOptions } from "./options.js";
import { splitVersion } from "./parse-source.js";
import { findManifest } from "./plugin-folder.js";
import { preparePlugin, relativeTo, supplyDependencies } from "./prepare.js";
import { resolveSource } from "./resolve-source.js";
import { describeSource, type PluginSource, sameUpstream } from "./source.js";

export interface PluginChange {
  status: "installed" | "updated" | "unchanged";
  plugin: Installed;
  /** What it replaced. */
  previous?: Installed;
  contents: PluginContents;
  /** Paths are relative to the plugin. */
  diagnostics: Diagnostic[];
}

interface InstallOptions {
  force?: boolean;
  /** Values for the plugin's `userConfig`, as a person would type them. */
  config?: Readonly<Record<string, string>>;
}

interface Found {
  fetched: Fetched;
  entry?: CatalogEntry;
}

/** `source` is a folder, a git URL, an npm package, a tarball or `name@marketplace`. On failure nothing has changed. */
export async function installPlugin(
  source: string,
  context: InstallContext,
  options: InstallOptions = {},
): Promise<PluginChange> {
  return installFrom(await resolveSource(source, context.paths), context, options);
}

/** With `found`, uses those files and fetches nothing. If the files equal those of `current`, nothing is changed. */
export async function installFrom(
  source: PluginSource,
  context: InstallContext,
  { force, config = {}, current, found }: InstallOptions & { current?: Installed; found?: Found },
): Promise<PluginChange> {
  const installRoot = installRootOf(context.paths.coveyHome, "plugins");
  return withScratch(installRoot, async (scratch) => {
    const { fetched, entry } = found ?? (await find(source, scratch, context));
    try {
      const prepared = await preparePlugin({ fetched, entry, scratch });
      const { name, version, folder } = prepared.plugin;
      if (current && name !== current.name) throw new CoveyError(`It is now called "${name}". Install it anew.`);
      const values = checkedOptions(prepared.plugin.options, config, context.paths);
      const { contents, diagnostics: inParts } = await inspectPlugin(prepared.plugin, context.env);
      const diagnostics = [...prepared.diagnostics, ...inParts.map((diagnostic) => relativeTo(folder, diagnostic))];
      if (current?.digest === prepared.digest && existsSync(current.folder)) {
        return { status: "unchanged", plugin: current, contents, diagnostics };
      }
      const isLocal = source.kind === "folder";
      diagnostics.push(...(await supplyDependencies(prepared, { fetched, scratch, isLocal, env: context.env })));
      const item = { name, version, folder, source, pin: fetched.pin ?? prepared.digest, digest: prepared.digest };
      const disabled = prepared.plugin.manifest.defaultEnabled === false || undefined;
      const { installed, previous } = await commitInstall(installRoot, { ...item, disabled }, { force });
      const { coveyHome } = context.paths;
      // What was given to one author's plugin is not passed on to another's.
      if (previous && !sameUpstream(previous.source, source)) removePluginOptions(coveyHome, name);
      if (Object.keys(values).length > 0) await savePluginOptions(coveyHome, prepared.plugin, values);
      return { status: previous ? "updated" : "installed", plugin: installed, previous, contents, diagnostics };
    } catch (error) {
      const reason = messageOf(error).replaceAll(`${scratch}/fetched/`, "");
      throw new CoveyError(`Cannot install ${describeSource(source)}. ${reason}`, { cause: error });
    }
  });
}

async function find(source: PluginSource, scratch: string, { paths, env }: InstallContext): Promise<Found> {
  if (source.kind === "marketplace") {
    const offer = await findOffer(source.plugin, source.marketplace, paths.coveyHome);
    return { fetched: await fetchOffer(offer, scratch, env), entry: offer.entry };
  }
  const fetched = await fetchOrigin(source, scratch, env);
  if (findManifest(fetched.folder, "plugin.json") || !findCatalog(fetched.folder)) return { fetched };
  const place = describeSource(source);
  throw new CoveyError(`${place} is a marketplace, not a plugin. Add it first: covey plugin marketplace add ${place}`);
}

/**
 * Takes `name` or `name@marketplace`, and gives the name. It works on a damaged record too.
 * Its options go with it, and its data folder only with `purge`.
 */
export async function removePlugin(typed: string, coveyHome: string, { purge = false } = {}): Promise<string> {
  const name = await installedName(typed, coveyHome);
  await uninstall(installRootOf(coveyHome, "plugins"), name);
  removePluginOptions(coveyHome, name);
  if (purge) removeTree(pluginDataFolder(coveyHome, name));
  return name;
}

export async function pluginNamed(typed: string, coveyHome: string): Promise<Installed> {
  const plugin = await readRecord(installRootOf(coveyHome, "plugins"), await installedName(typed, coveyHome));
  if (!plugin) throw new CoveyError(`"${typed}" has just been removed.`);
  return plugin;
}

async function installedName(typed: string, coveyHome: string): Promise<string> {
  const installRoot = installRootOf(coveyHome, "plugins");
  const [[name, marketplace], names] = [splitVersion(typed.trim()), installedNames(installRoot)];
  const record = marketplace ? await readRecord(installRoot, name).catch(() => undefined) : undefined;
  if (names.includes(name) && (!record || describeSource(record.source) === typed.trim())) return name;
  const known = names.length > 0 ? `Installed: ${names.join(", ")}.` : "None is installed.";
  throw new CoveyError(`No installed plugin is called "${typed}". ${known}`);
}
