// How Covey's own plugins and front ends reach the person's hooks.
import {
  type Agent,
  defineService,
  type HookEvent,
  type HookedCall,
  type Service,
  type Skill,
  type ToolInvocation,
} from "@covey/contracts";

export interface HookOccasion {
  agent: Agent;
  /** What a matcher must fit, if the event has one. */
  subjects?: readonly string[];
  /** What the event adds to a hook's input. */
  fields: Record<string, unknown>;
  signal: AbortSignal;
}

/** What PermissionRequest hooks said. `grant` keeps what they allow besides, once the gate has taken their word. */
export type PermissionAnswer =
  { decision: "deny"; reason: string } | { decision: "allow"; input?: Record<string, unknown>; grant(): Promise<void> };

export interface HooksService {
  has(event: HookEvent, agent: Agent): boolean;
  /** `context` is ready for a model. `output` is what the hooks printed, for an event that takes it as their answer. */
  fire(event: HookEvent, occasion: HookOccasion): Promise<{ block?: string; context?: string; output?: string }>;
  /** For a call that would ask. `rules` are those that the person would be offered. */
  permission(call: HookedCall, rules: readonly string[]): Promise<PermissionAnswer | undefined>;
  /** From now on, the skill's hooks bind this agent. */
  adopt(skill: Skill, agent: Agent): void;
  /** The first notes of a child that the skill's hooks are to bind. */
  notesFor(skill: Skill): Record<string, unknown>;
  /** Fires WorktreeRemove. `agent` is the parent of the child that had it. */
  worktreeRemoved(path: string, agent?: Agent): Promise<void>;
  /** Runs the Setup hooks. The session's first work waits for them. */
  setUp(trigger: "init" | "maintenance"): Promise<void>;
  /** Runs the SessionStart hooks now, and not with the first work. */
  start(): Promise<void>;
  /** Says that the person leaves this session for another, or comes to it, for SessionEnd and SessionStart. */
  switches(side: "from" | "to", reason: "clear" | "resume"): void;
}

export const HOOKS: Service<HooksService> = defineService("covey.hooks");

export interface PermissionHooks extends Pick<HooksService, "has"> {
  permission(call: ToolInvocation, rules: readonly string[]): Promise<PermissionAnswer | undefined>;
}

/** On a remote worker, the parent's PermissionRequest hooks. */
export const PARENT_HOOKS: Service<PermissionHooks> = defineService("covey.parent-hooks");

/** What hooks and plugins add to the environment of agents' commands. */
export interface ShellEnvironment {
  variables: Readonly<Record<string, string>>;
  /** Folders for the start of `PATH`, and for its end. */
  pathFirst: readonly string[];
  path: readonly string[];
}

export const SHELL_ENV: Service<() => ShellEnvironment> = defineService("covey.shell-env");
