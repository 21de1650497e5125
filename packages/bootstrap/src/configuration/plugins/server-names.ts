import type { Configuration, HookBinding } from "@covey/contracts";
import type { DeclaredServer } from "../mcp-servers.js";

const legal = (name: string): string => name.replace(/[^\w-]/g, "_");

/**
 * Claude Code calls a plugin's server `plugin:kit:db`, and its tools `mcp__plugin_kit_db__query`. Profiles, skills,
 * rules and hooks that were written for it say so, and would bind nothing here.
 */
export function withOwnServerNames(
  configuration: Configuration,
  servers: ReadonlyMap<string, DeclaredServer>,
): Configuration {
  const own = new Map<string, string>();
  for (const [name, { plugin, name: declared }] of servers) {
    const theirs = `plugin:${plugin?.name}:${declared}`;
    if (plugin) own.set(theirs, name).set(`mcp__${legal(theirs)}`, `mcp__${legal(name)}`);
  }
  if (own.size === 0) return configuration;
  const renamed = (name: string): string => own.get(name) ?? name;
  const inText = (text: string): string => text.replace(/mcp__plugin_[\w-]+?(?=__|[^\w-]|$)/g, renamed);
  const inHook = (hook: HookBinding): HookBinding => ({
    ...hook,
    ...(hook.matcher && { matcher: inText(hook.matcher) }),
    ...(hook.if && { if: inText(hook.if) }),
  });
  return {
    ...configuration,
    rules: configuration.rules.map((rule) => ({ ...rule, rule: inText(rule.rule) })),
    hooks: configuration.hooks.map(inHook),
    profiles: configuration.profiles.map((profile) => ({
      ...profile,
      prompt: inText(profile.prompt),
      ...(profile.tools && { tools: profile.tools.map(inText) }),
      ...(profile.disallowedTools && { disallowedTools: profile.disallowedTools.map(inText) }),
      ...(profile.mcpServers && { mcpServers: profile.mcpServers.map(renamed) }),
      ...(profile.hooks && { hooks: profile.hooks.map(inHook) }),
    })),
    skills: configuration.skills.map((skill) => ({
      ...skill,
      body: inText(skill.body),
      ...(skill.allowedTools && { allowedTools: skill.allowedTools.map(inText) }),
    })),
  };
}
