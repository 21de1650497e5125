import { join } from "node:path";
import { type Agent, type AgentSpec, defineNote, type Host, type Profile } from "@covey/contracts";
import { parseRule } from "@covey/internal";
import { z } from "zod";
import { buildsUnasked } from "./ceiling.js";
import { latitudeOf, type Standing } from "./judgement/authority.js";
import { DECLINED } from "./skipped-calls.js";

/** On the root. */
const SESSION_GRANTS = defineNote("authority.session", z.array(z.string()), { mirror: "read-only" });
/** On the agent that uses the skill. */
const RUN_GRANTS = defineNote("authority.run", z.object({ run: z.number(), rules: z.array(z.string()) }), {
  mirror: "read-only",
});
export const AUTHORITY_NOTES = [SESSION_GRANTS, RUN_GRANTS, DECLINED];

/** Where the agent stands now. Modes and grants are read from the logs at each call, so a change binds the whole tree at once. */
export function standingOf(agent: Agent, host: Host): Standing {
  const lineage: AgentSpec[] = [];
  for (let each: Agent | undefined = agent; each; each = each.parent) lineage.unshift(each.state.spec);
  const modes = lineage.map(({ mode }) => mode);
  const isBuilder = (profile: Profile): boolean =>
    buildsUnasked(profile) && lineage.some(({ type }) => type === profile.name);
  const { ceiling, memoryFolder } = agent.state.spec;
  return {
    ceiling,
    memoryFolder,
    cwd: agent.state.spec.cwd,
    depth: agent.depth,
    latitude: latitudeOf(modes),
    planning: modes[0] === "plan",
    builds: ceiling.confinedTo !== undefined || (ceiling.sandboxed && host.configuration.profiles.some(isBuilder)),
    viewFolder: worksOnView(lineage)
      ? join(host.configuration.paths.coveyHome, "views", `${host.sessionId}-${agent.id}-${agent.state.runs}`)
      : undefined,
    grants: [
      ...sessionGrants(host.root).map((rule) => ({ rule, source: "this session's approvals" })),
      ...runGrants(agent).map((rule) => ({ rule, source: "a skill's allowed-tools" })),
    ],
  };
}

/** A sandboxed agent changes no files that were another's first: only a worktree made for it, or below it, is its own. */
function worksOnView(lineage: readonly AgentSpec[]): boolean {
  const first = lineage.findIndex(({ ceiling }) => ceiling.sandboxed);
  return first >= 0 && lineage[first - 1]?.ceiling.confinedTo?.root === lineage.at(-1)?.ceiling.confinedTo?.root;
}

/** Resolves when the session's mode or its grants are no longer what they are now. */
export function untilStandingChanges(root: Agent, signal: AbortSignal): Promise<void> {
  const { mode } = root.state.spec;
  const granted = sessionGrants(root).length;
  return root.until(() => root.state.spec.mode !== mode || sessionGrants(root).length !== granted, signal);
}

/** Approves these rules for the whole tree, durably. */
export async function approveForSession(root: Agent, rules: readonly string[]): Promise<void> {
  // One that cannot be read would fail every later call of the session.
  for (const rule of rules) parseRule(rule);
  await SESSION_GRANTS.set(root, [...new Set([...sessionGrants(root), ...rules])]);
}

/** Approves these rules for this agent until its present run ends. It lifts no ceiling, and no deny or ask rule. */
export async function approveForRun(agent: Agent, rules: readonly string[]): Promise<void> {
  if (rules.length === 0) return;
  for (const rule of rules) parseRule(rule);
  await RUN_GRANTS.set(agent, { run: agent.state.runs, rules: [...new Set([...runGrants(agent), ...rules])] });
}

export function revokeForSession(root: Agent, rule: string): Promise<void> {
  return SESSION_GRANTS.set(
    root,
    sessionGrants(root).filter((each) => each !== rule),
  );
}

export function sessionGrants(root: Agent): string[] {
  return SESSION_GRANTS.get(root) ?? [];
}

function runGrants(agent: Agent): string[] {
  const grants = RUN_GRANTS.get(agent);
  return grants?.run === agent.state.runs ? grants.rules : [];
}
