// Trust in a project's plugin covers its files. Version 0.1 ran only some of the hooks in them.
import type { HookBinding } from "@covey/contracts";
import { readPluginFolder } from "@covey/services";
import type { Discovery } from "../definitions/read.js";
import { type PluginContents, readContents } from "../plugins/load.js";
import { type Claim, hookClaim } from "./claims.js";
import { firstReleaseHooks } from "./first-release.js";

/** The plugin's hooks that trust from version 0.1 does not cover. */
export async function newHookClaims(path: string, discovery: Discovery): Promise<Claim[]> {
  const { plugin: folder } = await readPluginFolder(path);
  if (!folder) return [];
  const { hooks, profiles, skills } = await readContents(
    { name: folder.name, folder },
    { ...discovery, diagnostics: [] },
  );
  const isNew = (hook: HookBinding): boolean => firstReleaseHooks([hook]).length === 0;
  const inProfiles = profiles.flatMap((profile) => profile.hooks ?? []);
  return [...[...hooks, ...inProfiles].filter(isNew), ...skills.flatMap((skill) => skill.hooks ?? [])].map(hookClaim);
}

export function withoutNewHooks({ hooks, profiles, skills, ...rest }: PluginContents): PluginContents {
  return {
    ...rest,
    hooks: firstReleaseHooks(hooks),
    profiles: profiles.map((profile) =>
      profile.hooks ? { ...profile, hooks: firstReleaseHooks(profile.hooks) } : profile,
    ),
    skills: skills.map(({ hooks: _hooks, ...skill }) => skill),
  };
}
