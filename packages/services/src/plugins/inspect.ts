import { existsSync, statSync } from "node:fs";
import { basename, dirname, join, relative, sep } from "node:path";
import { type Diagnostic, type HookBinding, messageOf } from "@covey/contracts";
import { type Origin, parseHooks, parseProfile, parseSkill } from "@covey/core";
import { readTextFile } from "../files/json-file.js";
import { walk } from "../files/walk.js";
import type { InstallContext } from "../install-context.js";
import type { PluginFolder } from "./plugin-folder.js";
import type { JsonPart } from "./plugin-parts.js";
import { describeServer, faultOfServer, isSwitchedOff } from "./servers.js";
import { unsupportedParts } from "./unsupported.js";

/** What a plugin brings. The last three run on the person's machine. */
export interface PluginContents {
  agents: string[];
  skills: string[];
  commands: string[];
  /** The scripts' files, relative to the plugin. Absent if there are none. */
  workflows?: string[];
  /** `agent` is set for a hook that a profile or a skill carries. */
  hooks: { event: string; matcher?: string; command: string; agent?: string }[];
  /** `runs` is a command line or a URL. */
  mcpServers: { name: string; runs: string }[];
  /** The code entry, relative to the plugin. */
  code?: string;
}

interface Definition {
  path: string;
  text: string;
  name?: string;
}

const MARKDOWN = /\.(?:md|markdown)$/i;
const COMMAND_FILE = /\.(?:md|markdown|toml)$/i;

/** Parses every part as a run would, and runs none of it. With `env`, it also says what this machine lacks. */
export async function inspectPlugin(
  plugin: PluginFolder,
  env?: InstallContext["env"],
): Promise<{ contents: PluginContents; diagnostics: Diagnostic[] }> {
  const diagnostics: Diagnostic[] = [];
  const read = (paths: string[], pattern: RegExp): Definition[] => definitionsIn(plugin, paths, pattern, diagnostics);
  const { agents, hooks } = await readAgents(plugin, read(plugin.agents, MARKDOWN), diagnostics);
  for (const { path, value } of plugin.hooks) {
    const parsed = parseHooks(value, { path });
    diagnostics.push(...parsed.diagnostics);
    hooks.push(...parsed.hooks.map((hook) => describeHook(hook)));
  }
  const skills = read(plugin.skills, /^skill\.md$/i).map((skill) => ({
    ...skill,
    name: basename(dirname(skill.path)),
  }));
  const commands = plugin.commands
    .flatMap((place) => read([place], COMMAND_FILE).map((file) => ({ ...file, name: commandName(place, file.path) })))
    .filter(({ name }) => name.toLowerCase() !== "readme")
    .filter(({ path }) => MARKDOWN.test(path) || !existsSync(path.replace(COMMAND_FILE, ".md")));
  const workflows = read(plugin.workflows ?? [], /\.m?js$/i)
    .filter(({ text }) => /export\s+const\s+meta\b/.test(text))
    .map(({ path }) => relative(plugin.folder, path));
  const contents: PluginContents = {
    agents,
    skills: await skillNames(plugin, skills, hooks, diagnostics),
    commands: await skillNames(plugin, [...commands, ...plugin.inlineCommands], hooks, diagnostics),
    ...(workflows.length > 0 && { workflows }),
    hooks,
    mcpServers: plugin.mcpServers.flatMap((part) => serversIn(part, diagnostics)),
    code: plugin.main && relative(plugin.folder, plugin.main),
  };
  return { contents, diagnostics: [...diagnostics, ...(await unsupportedParts(plugin, env))] };
}

/** `git/commit.md` is `git:commit`. */
function commandName(place: string, path: string): string {
  return (relative(place, path) || basename(path)).replace(COMMAND_FILE, "").replaceAll(sep, ":");
}

function definitionsIn(
  plugin: PluginFolder,
  paths: string[],
  pattern: RegExp,
  diagnostics: Diagnostic[],
): Definition[] {
  const files = paths.flatMap((path) => {
    if (statSync(path).isFile()) return [path];
    const message = "This link leads outside the plugin, nowhere, or round in a loop, so it is left out.";
    const onBadLink = (link: string): void =>
      void diagnostics.push({ path: join(path, link), severity: "warning", message });
    const skip = (relativePath: string): boolean => /^(?:\.|node_modules$)/.test(basename(relativePath));
    return [...walk(path, { boundary: plugin.folder, skip, onBadLink })]
      .filter(({ relativePath, stats }) => stats.isFile() && pattern.test(basename(relativePath)))
      .map(({ relativePath }) => join(path, relativePath));
  });
  return files.flatMap((path) => {
    try {
      return [{ path, text: readTextFile(path) ?? "" }];
    } catch (error) {
      diagnostics.push({ path, severity: "error", message: messageOf(error) });
      return [];
    }
  });
}

function originOf(plugin: PluginFolder, { path, name }: Definition): Origin {
  // Which tools a code entry adds is known only by running it.
  const isPluginTool = (): boolean => plugin.main !== undefined;
  return {
    path,
    source: "plugin",
    pluginName: plugin.name,
    pluginRoot: plugin.folder,
    fallbackName: name,
    isPluginTool,
  };
}

async function readAgents(
  plugin: PluginFolder,
  definitions: Definition[],
  diagnostics: Diagnostic[],
): Promise<Pick<PluginContents, "agents" | "hooks">> {
  const [agents, hooks]: [string[], PluginContents["hooks"]] = [[], []];
  for (const definition of definitions) {
    const { profile, diagnostics: found } = await parseProfile(definition.text, originOf(plugin, definition));
    diagnostics.push(...found);
    if (!profile) continue;
    if (/^initial[-_]?prompt *:/im.test(definition.text)) {
      const message = "Its initialPrompt will not be sent. With --agent, give that prompt yourself.";
      diagnostics.push({ path: definition.path, severity: "warning", message });
    }
    if (agents.includes(profile.name)) {
      const message = `Another of its profiles is also called ${profile.name}. Rename one.`;
      diagnostics.push({ path: definition.path, severity: "warning", message });
    } else agents.push(profile.name);
    hooks.push(...(profile.hooks ?? []).map((hook) => describeHook(hook, profile.name)));
  }
  return { agents, hooks };
}

async function skillNames(
  plugin: PluginFolder,
  definitions: Definition[],
  hooks: PluginContents["hooks"],
  diagnostics: Diagnostic[],
): Promise<string[]> {
  const parsed = await Promise.all(definitions.map((each) => parseSkill(each.text, originOf(plugin, each))));
  diagnostics.push(...parsed.flatMap((each) => each.diagnostics));
  for (const { skill } of parsed) hooks.push(...(skill?.hooks ?? []).map((hook) => describeHook(hook, skill?.name)));
  return parsed.flatMap(({ skill }) => skill?.name ?? []);
}

function describeHook(
  { event, matcher, type, command, args = [] }: HookBinding,
  agent?: string,
): PluginContents["hooks"][number] {
  return { event, matcher, command: [...(type ? [`(${type})`] : []), command, ...args].join(" "), agent };
}

function serversIn({ path, value }: JsonPart, diagnostics: Diagnostic[]): PluginContents["mcpServers"] {
  return Object.entries(value).flatMap(([name, server]) => {
    if (name === "$schema" || isSwitchedOff(server)) return [];
    const fault = faultOfServer(server);
    if (fault) diagnostics.push({ path, severity: "error", message: `MCP server ${name} is left out: ${fault}.` });
    return fault ? [] : [{ name, runs: describeServer(server) }];
  });
}
