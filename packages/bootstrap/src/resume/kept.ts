// The options that a session was started with, as one flat map in which each entry is kept or replaced by itself.

import { relative } from "node:path";
import type { OpenSessionOptions, Paths } from "@covey/contracts";
import { isRecord, isWithin, oneLine } from "@covey/internal";
import type { FolderOptions } from "../configuration/options.js";
import { expandPath } from "../configuration/paths.js";

/** By an option's name, or by `settings.` and a setting's, such as `settings.subagents.maxDepth`. */
export type Kept = Record<string, unknown>;

const SETTINGS = "settings.";
const LISTS = ["allowedTools", "disallowedTools", "addDirs", "pluginDirs", "mcpConfigs", "without"] as const;
/** Leaving these out takes tools away. Leaving out others takes guards away, which must not outlast the process. */
const TOOL_PLUGINS = ["covey:workspace", "covey:delegation", "covey:mcp"];
/** The root's log has these, with any later change. */
const IN_THE_LOG = /^settings\.(\$schema|model|permissions\.defaultMode)$/;
const HOLDS_PATHS = /^(addDirs|pluginDirs|mcpConfigs|settings\.(permissions\.additionalDirectories|sandbox\.\w+))$/;
/** Its parts are no use to one another's replacements. */
const WHOLE_SETTINGS = ["webSearch", "remote", "store"];

const FLAGS: Readonly<Record<string, string>> = {
  allowedTools: "allowedTools",
  disallowedTools: "disallowedTools",
  addDirs: "add-dir",
  agents: "agents",
  pluginDirs: "plugin-dir",
  mcpConfigs: "mcp-config",
  waitForLimits: "wait-for-limits",
  "settings.subagentModel": "subagent-model",
  "settings.maxBudgetUsd": "max-budget-usd",
  "settings.subagents.maxConcurrent": "max-concurrent-agents",
};

/** What a person calls an entry: its flag, if it has one. */
export function nameOf(key: string): string {
  return FLAGS[key] ?? key;
}

export function isInlineJson(text: string): boolean {
  return text.trimStart().startsWith("{");
}

/** Servers, endpoints and commands may hold a secret in any field. */
export function mayHoldSecret(key: string, value: unknown): boolean {
  if (key === "mcpConfigs") return listOf(value).some(isInlineJson);
  return /^(mcpServers$|settings\.(mcpServers|providers|env|hooks|plugins|webSearch|remote)\b)/.test(key);
}

export function listOf(value: unknown): string[] {
  return Array.isArray(value) ? value : [];
}

/** What these options give a session. Paths become absolute. */
export function givenIn(covey: FolderOptions, session: OpenSessionOptions, origin: Paths): Kept {
  const settings = Object.entries(covey.settings ?? {}).flatMap(([name, value]): [string, unknown][] =>
    isRecord(value) && !WHOLE_SETTINGS.includes(name)
      ? Object.entries(value).map(([inner, each]) => [`${SETTINGS}${name}.${inner}`, each])
      : [[SETTINGS + name, value]],
  );
  const entries: [string, unknown][] = [
    ...LISTS.map((name): [string, unknown] => [name, covey[name]]),
    ["agents", covey.agents],
    ["preset", covey.preset],
    ["pauseForApprovals", session.pauseForApprovals],
    ["mcpServers", session.mcpServers],
    // The terminal UI always waits, which says nothing of a later run without it.
    ["waitForLimits", session.interactive ? undefined : session.waitForLimits],
    ...settings,
  ];
  const absolute = (path: string): string =>
    isInlineJson(path) ? path : expandPath(path, origin.cwd, origin.userHome);
  const given = entries.filter(([, value]) => value !== undefined && !isEmptyList(value));
  if (session.addDirs) given.push(["addDirs", [...(covey.addDirs ?? []), ...session.addDirs]]);
  return Object.fromEntries(
    given.map(([key, value]) => [key, HOLDS_PATHS.test(key) && Array.isArray(value) ? value.map(absolute) : value]),
  );
}

function isEmptyList(value: unknown): boolean {
  return Array.isArray(value) && value.length === 0;
}

/** A provider with a key of its own goes whole, or the next process would send another key to its address. */
export function storable(kept: Kept): Kept {
  const entries = Object.entries(kept).flatMap(([key, value]) => {
    if (IN_THE_LOG.test(key) || key === "settings.store" || isEmptyList(value)) return [];
    if (value === false && ["waitForLimits", "pauseForApprovals"].includes(key)) return [];
    if (key.startsWith(`${SETTINGS}providers.`) && isRecord(value) && value.apiKey !== undefined) return [];
    if (key !== "without") return [[key, value]];
    const names = listOf(value).filter((name) => TOOL_PLUGINS.includes(name));
    return names.length > 0 ? [[key, names]] : [];
  });
  return Object.fromEntries(entries);
}

/** For a session that takes options on top of its own: lists add up, the lower limit holds, and its own value wins. */
export function addedTo(stored: unknown, given: unknown): unknown {
  if (Array.isArray(stored) && Array.isArray(given))
    return [...new Map([...stored, ...given].map((item) => [JSON.stringify(item), item])).values()];
  return typeof stored === "number" && typeof given === "number" ? Math.min(stored, given) : stored;
}

/** The options with these entries in place of their own. */
export function withEntries(options: FolderOptions, entries: Kept): FolderOptions {
  const settings: Record<string, unknown> = { ...options.settings };
  const result = { ...options, settings };
  for (const [key, value] of Object.entries(entries)) {
    const [, name, inner] = /^settings\.([^.]+)(?:\.(.+))?$/s.exec(key) ?? [];
    if (name === undefined) Reflect.set(result, key, value);
    else settings[name] = inner === undefined ? value : { ...(settings[name] as object), [inner]: value };
  }
  return result;
}

/** Rewrites the paths in a value, those in rules and commands too, for a folder that has moved. */
export function afterMove<Value>(value: Value, from: string, to: string, userHome: string): Value {
  const moves = [[from, to]];
  if (isWithin(from, userHome) && isWithin(to, userHome))
    moves.push([from, to].map((path) => `~/${relative(userHome, path)}`));
  const inJson = (path = ""): string => JSON.stringify(path).slice(1, -1);
  let text = JSON.stringify(value);
  for (const [old, now] of moves) {
    const pattern = inJson(old).replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
    text = text.replace(new RegExp(`(?<![\\w.~-])${pattern}(?=[/\\\\"'\\s)])`, "g"), () => inJson(now));
  }
  return JSON.parse(text);
}

/** As it would be typed, but without a value that is long or may be secret. */
export function describeEntry(key: string, value: unknown): string {
  const name = FLAGS[key] ? `--${FLAGS[key]}` : key;
  if (key === "agents" || value === true || mayHoldSecret(key, value)) return name;
  const words = [value].flat();
  return words.some(isRecord) ? name : `${name} ${oneLine(words.join(" "), 200)}`;
}
