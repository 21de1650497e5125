import { existsSync } from "node:fs";
import { CoveyError, type Diagnostic, messageOf, type Paths } from "@covey/contracts";
import { type Catalog, type CatalogEntry, findCatalog, placeOf, readCatalog } from "../marketplaces/catalog.js";
import { folderIn, manifestWith } from "../marketplaces/entries.js";
import { inspectPlugin, type PluginContents } from "./inspect.js";
import { pluginNamed } from "./install.js";
import { installedNames, installRootOf } from "./installed.js";
import { expandPath, folderOfManifest } from "./parse-source.js";
import { findManifest, readPluginFolder, realFolder } from "./plugin-folder.js";
import { EMPTY_PLUGIN, isEmpty } from "./prepare.js";

export interface Validation {
  /** The marketplace's name, if the folder is one. */
  marketplace?: string;
  /** Those whose files are in the folder. A marketplace's other entries are checked for their form alone. */
  plugins: { name: string; version?: string; folder: string; contents: PluginContents }[];
  diagnostics: Diagnostic[];
}

/** Checks a plugin's or a marketplace's folder, or an installed plugin by name. Nothing is fetched, run or written. */
export async function validatePlugin(target: string, paths: Paths): Promise<Validation> {
  const path = expandPath(target, paths);
  const isInstalled = !existsSync(path) && installedNames(installRootOf(paths.coveyHome, "plugins")).includes(target);
  if (isInstalled) return checkPlugin((await pluginNamed(target, paths.coveyHome)).folder);
  const folder = realFolder(folderOfManifest(path) ?? path);
  const catalogPath = findCatalog(folder);
  if (!catalogPath) return checkPlugin(folder);
  try {
    return await checkMarketplace(folder, await readCatalog(folder));
  } catch (error) {
    if (!(error instanceof CoveyError)) throw error;
    return { plugins: [], diagnostics: [{ path: catalogPath, severity: "error", message: error.message }] };
  }
}

async function checkPlugin(folder: string, entry?: CatalogEntry): Promise<Validation> {
  const { plugin, diagnostics } = await readPluginFolder(folder, {
    absentPart: "error",
    amend: entry && ((own) => manifestWith(entry, own)),
  });
  if (!plugin) return { plugins: [], diagnostics };
  const { contents, diagnostics: inParts } = await inspectPlugin(plugin);
  if (isEmpty(plugin) && diagnostics.length === 0) {
    const empty = { path: plugin.folder, message: EMPTY_PLUGIN };
    const isDeclared = entry || findManifest(plugin.folder, "plugin.json");
    if (!isDeclared) return { plugins: [], diagnostics: [{ ...empty, severity: "error" }] };
    inParts.push({ ...empty, severity: "warning" });
  }
  return {
    plugins: [{ name: plugin.name, version: plugin.version, folder: plugin.folder, contents }],
    diagnostics: [...diagnostics, ...inParts],
  };
}

async function checkMarketplace(folder: string, catalog: Catalog): Promise<Validation> {
  const checked: Validation[] = [];
  for (const entry of catalog.entries) checked.push(await checkEntry(folder, catalog, entry));
  const leftOut = catalog.diagnostics.map((diagnostic): Diagnostic => ({ ...diagnostic, severity: "error" }));
  return {
    marketplace: catalog.name,
    plugins: checked.flatMap(({ plugins }) => plugins),
    diagnostics: [...leftOut, ...checked.flatMap(({ diagnostics }) => diagnostics)],
  };
}

async function checkEntry(root: string, catalog: Catalog, entry: CatalogEntry): Promise<Validation> {
  try {
    const place = placeOf(entry, catalog);
    if (!Array.isArray(place)) return { plugins: [], diagnostics: [] };
    const { folder } = folderIn({ name: catalog.name, folder: root }, place);
    return await checkPlugin(folder, entry);
  } catch (error) {
    const message = `${entry.name}: ${messageOf(error)}`;
    return { plugins: [], diagnostics: [{ path: catalog.path, severity: "error", message }] };
  }
}
