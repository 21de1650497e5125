import type { PermissionMode } from "./authority.js";
import type { IsolationName } from "./driver.js";
import type { HookBinding } from "./hooks.js";
import type { ModelSettings, ReasoningLevel } from "./model.js";

export type Source = "built-in" | "user" | "project" | "plugin" | "flag";

/** What an agent is held to. Where both a profile and a call set a term, both hold. */
export interface Terms {
  /** A command that must pass before the agent completes. It runs as the agent's own Bash call. */
  check?: string;
  /** Globs, from the working folder: the only paths that it and its children may change. An empty list allows none. */
  writes?: readonly string[];
}

/** A kind of agent, as a plugin or `--agents` defines it. */
export interface ProfileDefinition extends ModelSettings, Terms {
  name: string;
  description: string;
  /** The body of its system prompt. */
  prompt: string;
  /** Its whole system prompt, in place of `prompt` and all that Covey puts around that. Plugins' sections still follow. */
  instructions?: string;
  /** Rules such as `Read` or `Bash(git:*)`. Absent inherits the parent's; an empty list grants nothing. */
  tools?: readonly string[];
  /** Rules beyond `tools` that its children may have, though it cannot use them itself. */
  childTools?: readonly string[];
  disallowedTools?: readonly string[];
  model?: string;
  thoughtLevel?: ReasoningLevel;
  skills?: readonly string[];
  mcpServers?: readonly string[];
  permissionMode?: PermissionMode;
  readOnly?: boolean;
  /** Its shell may write to the workspace and a private temp folder only. */
  sandboxed?: boolean;
  memory?: "user" | "project" | "local";
  isolation?: IsolationName;
  /** A plugin's driver, which takes its steps in place of a model. */
  driver?: string;
  /** Another agent program that does its work: `claude`, `codex`, `gemini`, `opencode`, or one from settings. */
  program?: string;
  outputSchema?: Record<string, unknown>;
  maxTurns?: number;
  maxBudgetUsd?: number;
  background?: boolean;
  color?: string;
  /** Whether it gets project instructions and the git status. True if absent. */
  injectAgentsMd?: boolean;
}

/** A kind of agent, as read from a file or a plugin. */
export interface Profile extends ProfileDefinition {
  /** A plugin's bare name, if nothing else has it. */
  aliases: readonly string[];
  source: Source;
  path?: string;
  enabled: boolean;
  hooks?: readonly HookBinding[];
}

/** A skill or a slash command, as a plugin defines it. */
export interface SkillDefinition {
  name: string;
  description: string;
  body: string;
  argumentHint?: string;
  /** Rules that are approved while it is in use. */
  allowedTools?: readonly string[];
  /** Whether the model may load it, and whether a person may call it as `/name`. Both true if absent. */
  modelInvocable?: boolean;
  userInvocable?: boolean;
  /** With `fork` it runs as a child, of the profile `agent`. */
  context?: "fork";
  agent?: string;
  rootOnly?: boolean;
  /** Takes the agent's steps for the rest of the run in which the skill is used. */
  model?: string;
  /** Names for its arguments, in order: `$name` in the body. */
  arguments?: readonly string[];
}

/** Instructions that a model loads on use, or that a person calls as a slash command. */
export interface Skill extends SkillDefinition {
  aliases: readonly string[];
  source: Source;
  path?: string;
  pluginRoot?: string;
  /** They bind an agent from when it uses the skill. */
  hooks?: readonly HookBinding[];
}

/** What a workflow's script says of itself. */
export interface WorkflowMeta {
  name: string;
  description: string;
  whenToUse?: string;
  phases: readonly { title: string; detail?: string }[];
}

/** A workflow that can be run by name. */
export interface SavedWorkflow extends WorkflowMeta {
  aliases: readonly string[];
  source: Source;
  path?: string;
  /** The script, as it was when the configuration was read. */
  text: string;
  /** False for a project's that waits for trust. It runs when it is named, but no model is told of it. */
  trusted: boolean;
}
