import type { Agent, Configuration, HookBinding, HookEvent } from "@covey/contracts";
import { JUDGES, SKILL_HOOKS } from "./notes.js";

/** A profile's hooks are stored with its agent, for when the profile is gone. */
export interface StoredHooks {
  bindings: readonly HookBinding[];
  needTrust: boolean;
}

const TOOL_EVENTS = new Set<HookEvent>(["PreToolUse", "PostToolUse", "PostToolUseFailure", "PermissionRequest"]);
const INHERITED_EVENTS = new Set<HookEvent>([...TOOL_EVENTS, "WorktreeCreate", "WorktreeRemove"]);

/** The hooks for this event of this agent. With `subjects`, only those whose matcher fits one of them. */
export function hooksFor(
  event: HookEvent,
  agent: Agent,
  configuration: Configuration,
  subjects?: readonly string[],
): HookBinding[] {
  const hooks = configuration.hooks.filter((hook) => hook.event === event);
  // What guards an agent's calls also guards those of all that it delegates to.
  for (let each: Agent | undefined = agent; each; each = INHERITED_EVENTS.has(event) ? above(each) : undefined) {
    if (!each.state.spec.extras.hooks && !SKILL_HOOKS.get(each)) continue;
    for (const hook of [...profileHooks(each, configuration), ...skillHooks(each, configuration)]) {
      const means = hook.event === "Stop" && each.parent ? "SubagentStop" : hook.event;
      if (means === event) hooks.push(hook);
    }
  }
  if (hooks.length === 0) return hooks;
  // The child of an `agent` hook is guarded like any other, but starts no model's hook, or there would be no end.
  const isJudge = JUDGES.get(agent) !== undefined;
  const matching = hooks
    .filter(({ type }) => !isJudge || (TOOL_EVENTS.has(event) && type !== "prompt" && type !== "agent"))
    .filter(({ matcher }) => !subjects || subjects.some((subject) => matches(matcher, subject)));
  return [...new Map(matching.map((hook) => [identityOf(hook), hook])).values()];
}

/** The same command, set in several places, runs once. */
export function identityOf(hook: HookBinding): string {
  const { event, command, args, pluginRoot, onFailure, type, rewake, headers, model, structuredResponse } = hook;
  const later = [type, rewake, headers, model, structuredResponse];
  // Stored sessions know their `once` hooks by this text.
  const more = later.some((field) => field !== undefined) ? later : [];
  return JSON.stringify([event, command, args, hook.if, pluginRoot, onFailure, hook.async, ...more]);
}

/** The child of an `agent` hook hangs below the root, and is bound as if it were the judged agent's. */
function above(agent: Agent): Agent | undefined {
  const judged = JUDGES.get(agent);
  const find = (from: Agent): Agent[] => (from.id === judged ? [from] : from.children.flatMap(find));
  return (judged && agent.parent && find(agent.parent)[0]) || agent.parent;
}

function skillHooks(agent: Agent, { skills, trusted }: Configuration): HookBinding[] {
  return (SKILL_HOOKS.get(agent) ?? []).flatMap(({ name, bindings, needTrust }) => {
    const present = skills.find((skill) => skill.name === name);
    if (present) return present.hooks ?? [];
    return trusted || !needTrust ? bindings : [];
  });
}

function profileHooks({ state: { spec } }: Agent, { profiles, trusted }: Configuration): readonly HookBinding[] {
  const stored = spec.extras.hooks as StoredHooks | undefined;
  if (!stored) return [];
  const present = profiles.find(({ name }) => name === spec.type);
  if (present) return present.hooks ?? [];
  return trusted || !stored.needTrust ? stored.bindings : [];
}

function matches(matcher: string | undefined, subject: string): boolean {
  const pattern = matcher?.trim();
  if (!pattern || pattern === "*") return true;
  if (/^[\w\s|,-]+$/.test(pattern)) return pattern.split(/[|,]/).some((name) => name.trim() === subject);
  try {
    return new RegExp(pattern).test(subject);
  } catch {
    // A guard whose matcher cannot be read must not be switched off by that.
    return true;
  }
}
