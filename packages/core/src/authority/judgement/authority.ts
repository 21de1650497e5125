import type { Ceiling, Configuration, PermissionMode } from "@covey/contracts";
import type { CompiledRule } from "../rules/compile.js";

/** How much runs unasked. Plan mode is not among these: it forbids, whatever else would approve. */
export type Latitude = Exclude<PermissionMode, "plan">;

/** Where an agent stands at the moment of a call. */
export interface Standing {
  ceiling: Ceiling;
  /** Where the globs of its `writes` start. */
  cwd?: string;
  depth: number;
  memoryFolder?: string;
  latitude: Latitude;
  /** Whether the session is in plan mode. */
  planning: boolean;
  /** Whether its commands run unasked inside its sandbox, in every mode. */
  builds: boolean;
  /** If its commands work on a throwaway view of the workspace: the folder for this run's copies. */
  viewFolder?: string;
  /** What the person, or a skill in use, has approved. */
  grants: readonly { rule: string; source: string }[];
}

/** An agent's standing, with every rule that binds it ready to match. */
export interface Authority extends Standing {
  /** The rules of its ceiling. */
  limits: { allow: readonly (readonly CompiledRule[])[]; deny: readonly CompiledRule[] };
  /** The rules of the settings, and the grants. */
  rules: Record<"allow" | "ask" | "deny", readonly CompiledRule[]>;
  servers: Configuration["mcpServers"];
}

/** What becomes of an act, and why. */
export interface Verdict {
  decision: "allow" | "ask" | "deny";
  reason: string;
  /** With `ask`: the reason without its subject, unless it is only that no rule covers the act. */
  why?: string;
  /** With `deny`: what would work, if only the call's form is refused. Otherwise the refusal is final. */
  instead?: string;
  /** What decided, if not the mode. A ceiling may do so with no one rule. */
  rule?: { text?: string; source: string };
  /** A question that no allow rule would spare the person next time. */
  always?: boolean;
}

/** The source of the rules in a ceiling. */
export const PROFILE_SOURCE = "the agent's profile";

const LATITUDES: readonly Latitude[] = ["default", "acceptEdits", "auto", "bypassPermissions"];

/**
 * The latitude of an agent, given the modes of the root, of each agent below it, and its own. A profile's mode is the
 * user's standing approval, so it only adds; a child with none has its parent's.
 */
export function latitudeOf([session, ...standing]: readonly (PermissionMode | undefined)[]): Latitude {
  const approved = [session, ...standing.filter((mode) => mode !== "bypassPermissions")];
  return LATITUDES.findLast((latitude) => approved.includes(latitude)) ?? "default";
}

export function isPlanning({ planning, ceiling }: Standing): boolean {
  return planning || ceiling.plan;
}

/** Whether the agent may write only in its workspace, whatever anyone approves. */
export function isConfined({ ceiling }: Standing): boolean {
  return ceiling.sandboxed || ceiling.confinedTo !== undefined || ceiling.writes !== undefined;
}

/** Every deny and ask rule that binds the agent. */
export function restrictionsOf({ limits, rules }: Authority): CompiledRule[] {
  return [...limits.deny, ...rules.deny, ...rules.ask];
}
