import type { Agent, Configuration, HookBinding, HookEvent } from "@covey/contracts";

/** A profile's hooks are stored with its agent, for when the profile is gone. */
export interface StoredHooks {
  bindings: readonly HookBinding[];
  needTrust: boolean;
}

const TOOL_EVENTS = new Set<HookEvent>(["PreToolUse", "PostToolUse"]);

/** The hooks for this event of this agent. With `subjects`, only those whose matcher fits one of them. */
export function hooksFor(
  event: HookEvent,
  agent: Agent,
  configuration: Configuration,
  subjects?: readonly string[],
): HookBinding[] {
  const hooks = configuration.hooks.filter((hook) => hook.event === event);
  // What guards an agent's calls also guards those of all that it delegates to.
  for (let each: Agent | undefined = agent; each; each = TOOL_EVENTS.has(event) ? each.parent : undefined) {
    for (const hook of profileHooks(each, configuration)) {
      const means = hook.event === "Stop" && each.parent ? "SubagentStop" : hook.event;
      if (means === event) hooks.push(hook);
    }
  }
  const matching = hooks.filter(({ matcher }) => !subjects || subjects.some((subject) => matches(matcher, subject)));
  return [...new Map(matching.map((hook) => [identityOf(hook), hook])).values()];
}

/** The same command, set in several places, runs once. */
export function identityOf(hook: HookBinding): string {
  return JSON.stringify([hook.event, hook.command, hook.args, hook.if, hook.pluginRoot, hook.onFailure, hook.async]);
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
