// What guards a session, and what of that a resume has lost.
import type { Agent, Configuration, HookBinding, Middleware } from "@covey/contracts";
import type { Environment } from "@covey/core";
import { z } from "zod";
import type { Sources } from "../configuration/load.js";

export type Opening = Parameters<NonNullable<Environment["admit"]>>[0];

export const TRUST = "trust";

export const guardSchema = z.object({
  /** What `drop` calls it. */
  name: z.string(),
  /** For the person, and its identity. It holds no command, since one may hold a secret. */
  what: z.string(),
  /** The option that gave it, or `trust`. It goes with that. */
  from: z.string().optional(),
  /** A plugin's. */
  folder: z.string().optional(),
  /** Its absence is told, and stops nothing. */
  isHarmless: z.boolean().optional(),
});
export type Guard = z.infer<typeof guardSchema>;

/** The events whose hooks can refuse a call or a prompt, or hold an agent to its task. */
const GUARDING_EVENTS = [
  "PreToolUse",
  "PermissionRequest",
  "UserPromptSubmit",
  "UserPromptExpansion",
  "Stop",
  "SubagentStop",
];

function isGuarding({ event }: HookBinding): boolean {
  return GUARDING_EVENTS.includes(event);
}

function canRefuse({ phase, tool, prompt, prepare }: Middleware): boolean {
  return phase !== "observe" && Boolean(tool ?? prompt ?? prepare);
}

export function presentGuards({ hooks }: Configuration, sources: Sources, { middlewareOf }: Opening): Guard[] {
  const guards: Guard[] = [];
  for (const { name: plugin, code, folder, from, isRequired } of sources.plugins) {
    const middleware = code ? middlewareOf(code.name) : [];
    if (!middleware) continue;
    const common = { name: `plugin:${plugin}`, from, folder: folder?.folder };
    const events = hooks.filter((hook) => folder && hook.pluginRoot === folder.folder && isGuarding(hook));
    const isHarmless = !isRequired && from !== "pluginDirs" && events.length === 0 && !middleware.some(canRefuse);
    guards.push({ ...common, what: `the plugin ${plugin}`, isHarmless });
    if (middleware.some(canRefuse)) guards.push({ ...common, what: `the middleware of the plugin ${plugin}` });
    guards.push(...events.map(({ event }) => ({ ...common, what: `the ${event} hooks of the plugin ${plugin}` })));
  }
  for (const { event, source } of hooks.filter((hook) => !hook.pluginRoot && isGuarding(hook))) {
    const given = source === "settings" ? `settings.hooks.${event}` : undefined;
    const from = sources.projectFiles.includes(source) ? TRUST : given;
    guards.push({ name: "hooks", what: `the ${event} hooks in ${source}`, from });
  }
  return [...new Map(guards.map((guard) => [guard.what, guard])).values()];
}

/**
 * A profile's hooks are stored with its agent, but a present profile of that name takes their place, and a project's
 * need trust. The rule is that of the hooks plugin.
 */
export function lostProfileHooks(agents: readonly Agent[], { profiles, trusted }: Configuration): Guard[] {
  const lost = agents.flatMap(({ state: { spec } }) => {
    const stored = spec.extras.hooks as { bindings: HookBinding[]; needTrust: boolean } | undefined;
    if (!stored) return [];
    const lacksTrust = stored.needTrust && !trusted;
    const profile = profiles.find(({ name }) => name === spec.type);
    const present = profile ? (profile.hooks ?? []) : lacksTrust ? [] : stored.bindings;
    const from = lacksTrust ? TRUST : profile?.source === "flag" ? "agents" : undefined;
    return stored.bindings
      .filter((hook) => isGuarding(hook) && !present.some(({ event }) => event === hook.event))
      .map(({ event }) => ({ name: `agent:${spec.type}`, what: `the ${event} hooks of the agent ${spec.type}`, from }));
  });
  return [...new Map(lost.map((guard) => [guard.what, guard])).values()];
}
