import type { McpServerStatus } from "./configuration.js";
import type { Host } from "./host.js";
import type { Middleware } from "./middleware.js";
import type { Provider } from "./model.js";
import type { ProfileDefinition, SkillDefinition } from "./profile.js";
import type { Tool } from "./tool.js";

/** A plugin built for another version is refused. */
export const PLUGIN_API_VERSION = 1;

/** What a plugin adds to one session. */
export interface SessionParts {
  /** A function, if the list can change. */
  tools?: readonly Tool[] | (() => readonly Tool[]);
  middleware?: readonly Middleware[];
  mcpServers?(): readonly McpServerStatus[];
  /** Called when the tree has been made or read from the store, before any agent runs. */
  start?(): void | Promise<void>;
  close?(): void | Promise<void>;
}

export interface Plugin {
  name: string;
  apiVersion: number;
  /** Each is a definition, or the text of a Markdown profile. */
  agents?: readonly (ProfileDefinition | string)[];
  /** Each is a definition, or the text of a `SKILL.md`. */
  skills?: readonly (SkillDefinition | string)[];
  tools?: readonly Tool[];
  providers?: readonly Provider[];
  middleware?: readonly Middleware[];
  /** For parts that keep state: called once for each session. */
  setup?(host: Host): SessionParts | Promise<SessionParts>;
}

export function definePlugin(plugin: Omit<Plugin, "apiVersion">): Plugin {
  return { ...plugin, apiVersion: PLUGIN_API_VERSION };
}
