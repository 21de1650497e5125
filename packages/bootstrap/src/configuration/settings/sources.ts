import { basename, dirname, join } from "node:path";
import { CoveyError, type Diagnostic, messageOf, type Paths, type PermissionRule } from "@covey/contracts";
import { splitRules } from "@covey/core";
import { givenJson, parseJson, readJson } from "../json.js";
import { type DeclaredServer, serversIn } from "../mcp-servers.js";
import type { LoadOptions } from "../options.js";
import { expandPath, isFolder, projectFolders, realPath } from "../paths.js";
import { checkedRule, emptyLayer, type Layer, type LayerContext, readClaudeLayer, readLayer } from "./layer.js";

const PROJECT_FILES = [
  ".claude/settings.json",
  ".claude/settings.local.json",
  ".mcp.json",
  ".covey/settings.json",
  ".covey/settings.local.json",
];

function userFiles({ userHome, coveyHome }: Paths): [claude: string, covey: string] {
  return [join(userHome, ".claude", "settings.json"), join(coveyHome, "settings.json")];
}

export async function readUserLayers(paths: Paths, diagnostics: Diagnostic[]): Promise<Layer[]> {
  const contextOf = (file: string): LayerContext => ({ base: dirname(file), userHome: paths.userHome, diagnostics });
  const [claudeFile, coveyFile] = userFiles(paths);
  const [claude, covey] = [await readJson(claudeFile), await readJson(coveyFile)];
  return [
    ...(claude ? [readClaudeLayer(claude, contextOf(claudeFile))] : []),
    ...(covey ? [await readLayer(covey, contextOf(coveyFile))] : []),
  ];
}

/** From the project's root down to the working folder. In the home folder, the user's own files are not the project's. */
export async function readProjectLayers(paths: Paths, diagnostics: Diagnostic[]): Promise<Layer[]> {
  const layers: Layer[] = [];
  for (const base of projectFolders(paths)) {
    const context = { base, userHome: paths.userHome, diagnostics };
    for (const name of PROJECT_FILES) {
      const path = join(base, name);
      if (base === paths.userHome && userFiles(paths).map(realPath).includes(realPath(path))) continue;
      const layer =
        name === ".mcp.json" ? await readServerFile(path, context) : await readSettingsFile(path, name, context);
      if (layer) layers.push(withoutSignIn(layer, diagnostics));
    }
  }
  const refused = layers.flatMap(({ refusedServers = [] }) => refusedServers);
  const isRefused = ({ name, path }: DeclaredServer): boolean =>
    basename(path) === ".mcp.json" && refused.includes(name);
  return layers.map((layer) => ({ ...layer, servers: layer.servers.filter((server) => !isRefused(server)) }));
}

/** Whether a program gets the person's sign-in is for the person alone to say, however far they trust the project. */
function withoutSignIn(layer: Layer, diagnostics: Diagnostic[]): Layer {
  if (!layer.values.programs) return layer;
  const entries = Object.entries(layer.values.programs).map(([name, { ownSignIn, signInFiles, ...rest }]) => {
    const message = `ownSignIn and signInFiles of programs.${name} are ignored. They count only in your own settings.`;
    if (ownSignIn || signInFiles) diagnostics.push({ path: layer.path, severity: "warning", message });
    return [name, rest];
  });
  return { ...layer, values: { ...layer.values, programs: Object.fromEntries(entries) } };
}

async function readSettingsFile(path: string, name: string, context: LayerContext): Promise<Layer | undefined> {
  const source = await readJson(path);
  return source && (name.startsWith(".claude") ? readClaudeLayer(source, context) : readLayer(source, context));
}

/** It holds no rules, so a broken one does not stop the run. */
async function readServerFile(path: string, { base, diagnostics }: LayerContext): Promise<Layer | undefined> {
  try {
    const source = await readJson(path);
    return (
      source && { ...emptyLayer(path), servers: serversIn(source, base).map((server) => ({ ...server, cwd: base })) }
    );
  } catch (error) {
    diagnostics.push({
      path,
      severity: "error",
      message: `Its servers are left out: ${messageOf(error).replace(`${path}, `, "")}`,
    });
    return undefined;
  }
}

/** Rules bind the folder at `paths`. Files and folders are named from `origin`, where the options were given. */
export async function readFlagLayers(
  options: LoadOptions,
  paths: Paths,
  origin: Paths,
  diagnostics: Diagnostic[],
): Promise<Layer[]> {
  const { projectRoot } = paths;
  const { cwd, userHome } = origin;
  const flags = emptyLayer("flags");
  flags.rules = [
    ...flagRules("allow", "--allowedTools", options.allowedTools, projectRoot),
    ...flagRules("deny", "--disallowedTools", options.disallowedTools, projectRoot),
  ];
  flags.values.permissions = {
    additionalDirectories: options.addDirs?.map((folder) => realPath(existingFolder("--add-dir", folder, origin))),
  };
  for (const config of options.mcpConfigs ?? []) {
    const path = expandPath(config, cwd, userHome);
    const source = config.trimStart().startsWith("{")
      ? await parseJson(config, "--mcp-config", "usage")
      : await readJson(path, "usage");
    if (!source) throw new CoveyError(`--mcp-config: there is no file ${path}.`, { code: "usage" });
    flags.servers.push(...serversIn(source, cwd));
  }
  const context = { base: cwd, ruleBase: paths.cwd, userHome, diagnostics };
  const layers = [flags];
  for (const name of ["defaults", "settings"] as const) {
    const values = options[name] ?? {};
    if (Object.keys(values).length > 0) layers.push(await readLayer(givenJson(values, name), context));
  }
  return layers;
}

function flagRules(
  behavior: PermissionRule["behavior"],
  flag: string,
  lists: readonly string[] | undefined,
  base: string,
): PermissionRule[] {
  try {
    return (lists ?? [])
      .flatMap((list) => splitRules(list))
      .map((rule) => ({ behavior, rule: checkedRule(rule), source: flag, base }));
  } catch (error) {
    throw new CoveyError(`${flag}: ${messageOf(error)}`, { code: "usage" });
  }
}

export function existingFolder(flag: string, folder: string, { cwd, userHome }: Paths): string {
  const path = expandPath(folder, cwd, userHome);
  if (!isFolder(path)) throw new CoveyError(`${flag}: there is no folder ${path}.`, { code: "usage" });
  return path;
}
