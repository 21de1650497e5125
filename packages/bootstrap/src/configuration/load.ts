import type { Configuration, Diagnostic, Instruction, Paths, Plugin, PluginInfo } from "@covey/contracts";
import { reviewRules } from "@covey/core";
import { type AgentState, listInstalledPlugins, readAgentState } from "@covey/services";
import { SHIPPED_WORKFLOWS } from "@covey/workflows";
import { Secrets } from "../secrets.js";
import { userDefinitionFolders } from "./definitions/folders.js";
import { definitionsOf, readFlagAgents } from "./definitions/given.js";
import { settle } from "./definitions/precedence.js";
import { type Definitions, type Discovery, readDefinitions } from "./definitions/read.js";
import { standIn } from "./definitions/stand-ins.js";
import { settleWorkflows } from "./definitions/workflows.js";
import { readUserInstructions, withoutRepeats } from "./instructions/at-start.js";
import { nameServers, resolveServers } from "./mcp-servers.js";
import type { LoadOptions } from "./options.js";
import { expandPath, findPaths, pathsIn, realPath } from "./paths.js";
import { PluginRoster } from "./plugins/check.js";
import { settlePlugin } from "./plugins/info.js";
import {
  admitGiven,
  type LoadedPlugin,
  loadFolders,
  type PluginContents,
  type PluginPlace,
  readContents,
  stopAtError,
} from "./plugins/load.js";
import { withOwnServerNames } from "./plugins/server-names.js";
import { describeClaim, readProject } from "./project.js";
import type { Layer } from "./settings/layer.js";
import { applyStopBlockCap, commandFolders, mergeSettings } from "./settings/merge.js";
import { existingFolder, readFlagLayers, readUserLayers } from "./settings/sources.js";
import { readStoredKeys, storedKeyRules } from "./stored-keys.js";
import type { Claim } from "./trust/claims.js";
import { withoutNewHooks } from "./trust/guard-plugins.js";

/** What is the same in every folder of one Covey. */
export interface Shared {
  /** Those of the Covey's own folder. They give the homes, and are where the relative paths in its options start. */
  origin: Paths;
  /** Learns the keys of each folder that is read. */
  secrets: Secrets;
}

/** What providers need to find their keys, besides settings. It is no part of the configuration, which plugins can read. */
interface KeySources {
  /** Absent if they are not read. */
  storedKeys: ReadonlyMap<string, string> | undefined;
  commandFolders: ReadonlyMap<string, string>;
}

/** Where the parts that may guard a session came from. */
export interface Sources {
  plugins: (LoadedPlugin & { from?: "pluginDirs" | "trust" })[];
  projectFiles: string[];
  /** What the project asks for, a line each, but for what only allows more. */
  guardsNeedingTrust: string[];
  /** Those of them that are withheld. */
  guardsAwaitingTrust: string[];
}

/** What the files of the user and the project hold. */
interface Found extends Omit<Sources, "plugins"> {
  layers: Layer[];
  /** In order of precedence. */
  definitions: Definitions[];
  instructions: Instruction[];
  pluginFolders: string[];
  /** Their trust was stored by version 0.1. */
  newHooksWait?: boolean;
  state: AgentState;
  trusted: boolean;
  awaitingTrust: string[];
}

/**
 * Finds settings, profiles, skills and plugins. Throws a `CoveyError` if settings or flags cannot be read; any other
 * fault is a diagnostic. The plugins that it returns are the valid given ones, then the code entries of the others.
 */
export async function loadConfiguration(
  options: LoadOptions,
  { origin, secrets }: Shared = { origin: findPaths(options.cwd, options.env), secrets: new Secrets(options.env) },
): Promise<{ configuration: Configuration; plugins: Plugin[]; keySources: KeySources; sources: Sources }> {
  const paths = pathsIn(options.cwd, origin);
  const diagnostics: Diagnostic[] = [];
  const roster = new PluginRoster(options.builtIns, diagnostics);
  const discovery = (): Discovery => ({ paths, diagnostics, pluginTools: roster.tools() });

  const flagLayers = await readFlagLayers(options, paths, origin, diagnostics);
  // Plugins come before profiles, which may name their tools.
  const plugins = admitGiven(options.plugins ?? [], roster);
  plugins.push(...(await loadFolders(await pluginFolders(options, origin, diagnostics), plugins, roster, diagnostics)));
  const found = options.discover === false ? nothingFound(options) : await discover(options, discovery());
  plugins.push(
    ...(await loadFolders(
      found.pluginFolders.map((path) => ({ path })),
      plugins,
      roster,
      diagnostics,
    )),
  );

  const contents: PluginContents[] = [];
  for (const plugin of plugins) {
    const before = diagnostics.length;
    const read = await readContents(plugin, discovery());
    const waits = found.newHooksWait && sourceOf(plugin, options, origin, found) === "trust";
    contents.push(waits ? withoutNewHooks(read) : read);
    if (plugin.isRequired) stopAtError(roster, plugin.name, diagnostics.slice(before));
  }
  const builtIns = await Promise.all(
    options.builtIns.map((plugin) => definitionsOf(plugin, { source: "built-in" }, discovery())),
  );
  const own = found.definitions.map((group) => withKnownIsolations(group, roster.admitted, diagnostics));
  const groups = [
    { profiles: (options.profiles ?? []).map((each) => ({ ...each })), skills: [] },
    await readFlagAgents(options.agents, discovery()),
    ...own,
    ...contents,
    ...builtIns,
  ];
  const layers = [...found.layers, ...flagLayers];
  const settings = mergeSettings(layers);
  const storedKeys = options.discover === false ? undefined : readStoredKeys(paths, diagnostics);
  secrets.learn(settings, storedKeys ?? new Map());
  if (settings.env) settings.env = secrets.withoutKeys(settings.env);
  applyStopBlockCap(settings, secrets.env, diagnostics);
  const infos: PluginInfo[] = [];
  const context = { paths, diagnostics, settings, secrets, readsStore: options.discover !== false };
  for (const [at, plugin] of plugins.entries())
    infos.push(await settlePlugin(plugin, contents[at] as PluginContents, context));
  const servers = nameServers([...contents, ...layers].flatMap((source) => source.servers));
  const configuration: Configuration = {
    paths,
    trusted: found.trusted,
    awaitingTrust: found.awaitingTrust,
    settings,
    rules: [
      ...reviewRules(
        layers.flatMap((layer) => layer.rules),
        paths,
        roster.tools(),
        diagnostics,
      ),
      ...storedKeyRules(paths),
    ],
    hooks: [...layers, ...contents].flatMap((source) => source.hooks),
    plugins: infos,
    mcpServers: resolveServers(servers, { secrets, paths, diagnostics }),
    ...settle(groups, found.state, diagnostics),
    workflows: options.builtIns.some(({ name }) => name === "covey:workflows")
      ? settleWorkflows([...groups.flatMap((group) => group.workflows ?? []), ...SHIPPED_WORKFLOWS], diagnostics)
      : [],
    instructions: found.instructions.filter(({ scope }) => !scope),
    ...(options.discover !== false && { pathInstructions: found.instructions.filter(({ scope }) => scope) }),
    diagnostics,
  };
  return {
    configuration: withOwnServerNames(configuration, servers),
    plugins: roster.admitted,
    keySources: { storedKeys, commandFolders: commandFolders(layers) },
    sources: {
      plugins: plugins.map((plugin) => ({ ...plugin, from: sourceOf(plugin, options, origin, found) })),
      projectFiles: found.projectFiles,
      guardsNeedingTrust: found.guardsNeedingTrust,
      guardsAwaitingTrust: found.guardsAwaitingTrust,
    },
  };
}

function sourceOf({ folder }: LoadedPlugin, options: LoadOptions, origin: Paths, found: Found) {
  const isIt = (path: string): boolean =>
    folder !== undefined && realPath(expandPath(path, origin.cwd, origin.userHome)) === realPath(folder.folder);
  if (options.pluginDirs?.some(isIt)) return "pluginDirs";
  return found.pluginFolders.some(isIt) ? "trust" : undefined;
}

function withKnownIsolations(group: Definitions, plugins: readonly Plugin[], diagnostics: Diagnostic[]): Definitions {
  const known = ["worktree", "remote", ...plugins.flatMap(({ isolations = [] }) => isolations.map(({ name }) => name))];
  const profiles = group.profiles.map((profile) => {
    const { name, path = name, source, isolation } = profile;
    if (isolation === undefined || known.includes(isolation)) return profile;
    const message = `isolation is ${JSON.stringify(isolation)}, which no loaded plugin adds. Use one of ${known.join(", ")}, none.`;
    diagnostics.push({ path, severity: "error", message });
    return standIn(name, { source, path });
  });
  return { ...group, profiles };
}

/** `--plugin-dir` comes first, so that an author's working copy replaces the installed one. */
async function pluginFolders(options: LoadOptions, paths: Paths, diagnostics: Diagnostic[]): Promise<PluginPlace[]> {
  const named = (options.pluginDirs ?? []).map((folder) => ({ path: existingFolder("--plugin-dir", folder, paths) }));
  if (options.discover === false) return named;
  const installed = await listInstalledPlugins(paths.coveyHome);
  diagnostics.push(...installed.diagnostics);
  return [
    ...named,
    ...installed.plugins.filter(({ disabled }) => !disabled).map(({ folder }) => ({ path: folder, isInstalled: true })),
  ];
}

function nothingFound({ trust = false }: LoadOptions): Found {
  const state = { disabled: new Set<string>(), models: new Map<string, string>() };
  return {
    layers: [],
    definitions: [],
    instructions: [],
    pluginFolders: [],
    state,
    trusted: trust,
    awaitingTrust: [],
    projectFiles: [],
    guardsNeedingTrust: [],
    guardsAwaitingTrust: [],
  };
}

async function discover({ trust = false }: LoadOptions, discovery: Discovery): Promise<Found> {
  const { paths, diagnostics } = discovery;
  const userLayers = await readUserLayers(paths, diagnostics);
  const project = await readProject(discovery, mergeSettings(userLayers));
  const level = trust ? "trusted" : project.level;
  const parts = project.partsAt(level);
  const withheld = { trusted: [], firstRelease: project.waiting, untrusted: project.claims }[level];
  const guardsIn = (claims: readonly Claim[]): string[] =>
    claims.flatMap((claim) => (claim.onlyGrants ? [] : describeClaim(claim, paths)));
  return {
    layers: [...userLayers, ...parts.layers],
    definitions: [parts, await readDefinitions(userDefinitionFolders(paths), { source: "user" }, discovery)],
    instructions: withoutRepeats([...readUserInstructions(paths, diagnostics), ...parts.instructions]),
    pluginFolders: parts.pluginFolders,
    newHooksWait: level === "firstRelease",
    state: await readAgentState(paths.coveyHome),
    trusted: level !== "untrusted",
    awaitingTrust: withheld.map((claim) => describeClaim(claim, paths)),
    projectFiles: parts.layers.map(({ path }) => path),
    guardsNeedingTrust: guardsIn(project.claims),
    guardsAwaitingTrust: guardsIn(withheld),
  };
}
