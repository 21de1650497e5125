import { createHash } from "node:crypto";
import { dirname, join, relative, resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { CoveyError, type Diagnostic, messageOf } from "@covey/contracts";
import { isWithin } from "@covey/internal";
import { type JsonObject, readJsonObject, textIn } from "../files/json-file.js";
import { writeJson } from "../files/write-file.js";
import type { InstallContext } from "../install-context.js";
import type { CatalogEntry } from "../marketplaces/catalog.js";
import { manifestWith } from "../marketplaces/entries.js";
import { installDependencies, shipsPackages } from "./dependencies.js";
import { copyFetched, type Fetched } from "./fetch/fetch.js";
import { makeHookScriptsRunnable } from "./hook-scripts.js";
import { nameFrom } from "./names.js";
import { findManifest, type PluginFolder, readPluginFolder } from "./plugin-folder.js";

export interface Preparation {
  fetched: Fetched;
  /** What its marketplace says of it. */
  entry?: CatalogEntry;
  scratch: string;
}

/** A plugin's copy in the scratch folder, checked and complete but for its dependencies. */
export interface Prepared {
  plugin: PluginFolder;
  digest: string;
  packageJson: JsonObject;
  diagnostics: Diagnostic[];
}

export const EMPTY_PLUGIN =
  "It holds no agents, skills, commands, hooks, MCP servers or code. Is it a plugin's folder?";

export async function preparePlugin({ fetched, entry, scratch }: Preparation): Promise<Prepared> {
  const copy = join(scratch, "copy");
  const packageJson = (await readJsonObject(join(fetched.folder, "package.json")).catch(() => undefined)) ?? {};
  const manifestPath = findManifest(fetched.folder, "plugin.json");
  const own = (manifestPath && (await readJsonObject(manifestPath))) || {};
  const packages = shipsPackages(fetched.folder, packageJson);
  const copied = copyFetched(fetched, copy, { installRoot: dirname(dirname(scratch)), packages });

  // The copy must stand alone, so the name, the version and the marketplace's fields are written into its manifest.
  // One that had none was not written for Covey, and its hooks must not be taken for Covey's.
  const stated = entry ? manifestWith(entry, own) : own;
  const version = stated.version ?? textIn(packageJson.version);
  const manifest = { ...stated, name: stated.name ?? nameFrom(fetched.label), ...(version ? { version } : {}) };
  const manifestCopy = findManifest(copy, "plugin.json") ?? join(copy, ".claude-plugin", "plugin.json");
  if (!isDeepStrictEqual(manifest, own)) writeJson(manifestCopy, manifest);

  const { plugin, diagnostics } = await readPluginFolder(copy);
  const local = diagnostics.map((diagnostic) => relativeTo(copy, diagnostic));
  const errors = local.filter(({ severity }) => severity === "error");
  if (!plugin || errors.length > 0) throw new CoveyError(errors.map(({ message }) => message).join("\n"));
  if (!manifestPath && !entry && isEmpty(plugin)) {
    throw new CoveyError(EMPTY_PLUGIN);
  }
  makeHookScriptsRunnable(plugin);
  const digest = `sha256:${createHash("sha256").update(copied.digest).update(JSON.stringify(manifest)).digest("hex")}`;
  return { plugin, digest, packageJson, diagnostics: [...copied.diagnostics, ...local] };
}

/** A code plugin cannot load without its dependencies. Hooks and servers may not need them, so there it only warns. */
export async function supplyDependencies(
  { plugin, packageJson }: Prepared,
  job: Pick<Preparation, "fetched" | "scratch"> & { isLocal: boolean; env: InstallContext["env"] },
): Promise<Diagnostic[]> {
  const isCode = plugin.main !== undefined;
  const runsOwnFiles = JSON.stringify([plugin.hooks, plugin.mcpServers]).includes("PLUGIN_ROOT");
  try {
    if (isCode || runsOwnFiles) await installDependencies({ ...job, copy: plugin.folder, packageJson, isCode });
    return [];
  } catch (error) {
    if (isCode) throw error;
    return [{ path: "package.json", severity: "warning", message: messageOf(error) }];
  }
}

export function isEmpty(plugin: PluginFolder): boolean {
  const { agents, skills, commands, inlineCommands, workflows = [], hooks, mcpServers, main } = plugin;
  return (
    !main &&
    [agents, skills, commands, inlineCommands, workflows, hooks, mcpServers].every((parts) => parts.length === 0)
  );
}

/** Makes a diagnostic's paths relative to the plugin's folder. */
export function relativeTo(folder: string, diagnostic: Diagnostic): Diagnostic {
  const path = resolve(folder, diagnostic.path);
  const message = diagnostic.message.replaceAll(join(folder, "/"), "");
  return { ...diagnostic, message, path: isWithin(path, folder) ? relative(folder, path) || "." : path };
}
