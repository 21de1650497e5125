import type { Agent } from "./agent.js";
import type { McpServerStatus } from "./configuration.js";
import type { Driver, Isolation } from "./driver.js";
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
  mcpServers?(): readonly McpServerStatus[];
  /** Called when the tree has been made or read from the store, before any agent runs. */
  start?(): void | Promise<void>;
  close?(): void | Promise<void>;
}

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
  /** For parts that keep state: called once for each session. */
  setup?(host: Host): SessionParts | Promise<SessionParts>;
}

export function definePlugin(plugin: Omit<Plugin, "apiVersion">): Plugin {
  return { ...plugin, apiVersion: PLUGIN_API_VERSION };
}
