import type { z } from "zod";
import type { Agent } from "./agent.js";
import type { McpServerStatus } from "./configuration.js";
import type { Driver, Isolation } from "./driver.js";
import type { PluginCommand, PluginSessionContext, Subcommand } from "./extensions.js";
import type { AgentDraft, Host } from "./host.js";
import type { Middleware } from "./middleware.js";
import type { Provider } from "./model.js";
import type { Note } from "./notes.js";
import type { ProfileDefinition, SkillDefinition } from "./profile.js";
import type { Tool } from "./tool.js";

/** A plugin built for another version is refused. */
export const PLUGIN_API_VERSION = 1;

/** A plugin's part of what an agent knows. */
export interface PromptSection {
  name: string;
  /** Joins a new agent's system prompt. It must be the same for siblings, so that they share a cached prefix. */
  text?(draft: AgentDraft, host: Host): string | undefined | Promise<string | undefined>;
  /** The present state that the agent must still know once its conversation has been compacted. */
  restate?(agent: Agent, host: Host): string | undefined | Promise<string | undefined>;
}

/** What a plugin adds to one session. */
export interface SessionParts {
  /** A function, if the list can change. */
  tools?: readonly Tool[] | (() => readonly Tool[]);
  middleware?: readonly Middleware[];
  drivers?: readonly Driver[];
  sections?: readonly PromptSection[];
  commands?: readonly PluginCommand[];
  mcpServers?(): readonly McpServerStatus[];
  /** Called when the tree has been made or read from the store, before any agent runs. */
  start?(): void | Promise<void>;
  close?(): void | Promise<void>;
}

/** A named set of additions to Covey, made by `definePlugin`. Covey's own features are plugins too. */
export interface Plugin {
  name: string;
  apiVersion: number;
  /** If it cannot be set up, the session does not open. Any other plugin is then left out, with a diagnostic. */
  required?: boolean;
  /** False keeps it off remote workers, for a plugin whose work around a whole run is done on the parent's side. */
  runsOnWorkers?: boolean;
  /** Each is a definition, or the text of a Markdown profile. */
  agents?: readonly (ProfileDefinition | string)[];
  /** Each is a definition, or the text of a `SKILL.md`. */
  skills?: readonly (SkillDefinition | string)[];
  tools?: readonly Tool[];
  providers?: readonly Provider[];
  middleware?: readonly Middleware[];
  drivers?: readonly Driver[];
  isolations?: readonly Isolation[];
  sections?: readonly PromptSection[];
  notes?: readonly Note[];
  /** Parses what the user has set for it. If that does not fit, the plugin cannot be set up. */
  settings?: z.ZodType;
  /** Slash commands that run code. */
  commands?: readonly PluginCommand[];
  /** Subcommands of `covey`. */
  subcommands?: readonly Subcommand[];
  /** For parts that keep state: called once for each session, and always with `context`. */
  setup?(host: Host, context?: PluginSessionContext): SessionParts | Promise<SessionParts>;
}

/** Makes a plugin for this version of the API. The type of its settings is inferred from their schema. */
export function definePlugin<Settings = Record<string, unknown>>(
  plugin: Omit<Plugin, "apiVersion" | "settings" | "commands" | "subcommands" | "setup"> & {
    settings?: z.ZodType<Settings>;
    commands?: readonly PluginCommand<NoInfer<Settings>>[];
    subcommands?: readonly Subcommand<NoInfer<Settings>>[];
    setup?(host: Host, context: PluginSessionContext<NoInfer<Settings>>): SessionParts | Promise<SessionParts>;
  },
): Plugin;
export function definePlugin(plugin: Omit<Plugin, "apiVersion">): Plugin {
  return { ...plugin, apiVersion: PLUGIN_API_VERSION };
}
