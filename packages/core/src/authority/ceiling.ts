import type { Ceiling, PermissionMode, Profile } from "@covey/contracts";

/** The ceiling of a root: everything, narrowed by the profile that it uses. */
export function rootCeiling(profile?: Profile): Ceiling {
  const everything: Ceiling = { allow: [], deny: [], readOnly: false, plan: false, sandboxed: false };
  return profile ? narrowCeiling(everything, profile) : everything;
}

/** A child's ceiling. Each field can only get tighter, so no profile gives a child what its parent lacks. */
export function narrowCeiling(above: Ceiling, profile: Profile): Ceiling {
  const parent = handedDown(above);
  const tools = toolLimit(profile);
  const mcpServers = intersect(parent.mcpServers, profile.mcpServers);
  const skills = intersect(parent.skills, profile.skills);
  return {
    ...parent,
    allow: tools ? [...parent.allow, tools] : parent.allow,
    ...(tools && profile.childTools?.length && { childTools: [...profile.childTools] }),
    deny: [...new Set([...parent.deny, ...(profile.disallowedTools ?? [])])],
    readOnly: parent.readOnly || profile.readOnly === true,
    plan: parent.plan || standingMode(profile) === "plan",
    sandboxed: parent.sandboxed || profile.sandboxed === true,
    ...(mcpServers && { mcpServers }),
    ...(skills && { skills }),
  };
}

/** All that an agent has to give. Its `childTools` widen its own list alone, so the lists above it still bind. */
function handedDown({ childTools, ...ceiling }: Ceiling): Ceiling {
  const own = ceiling.allow.at(-1);
  return childTools && own ? { ...ceiling, allow: ceiling.allow.with(-1, [...own, ...childTools]) } : ceiling;
}

/** The mode that a profile may bring with it. Only the user's own profiles can approve anything. */
export function standingMode({ permissionMode, source }: Profile): PermissionMode | undefined {
  if (source === "project" || permissionMode === "bypassPermissions") return undefined;
  if (source === "plugin" && permissionMode !== "plan") return undefined;
  return permissionMode;
}

/** Whether the profile's commands run unasked in its sandbox. That is an approval too, so not a project's or a plugin's to give. */
export function buildsUnasked({ sandboxed, source }: Profile): boolean {
  return sandboxed === true && source !== "project" && source !== "plugin";
}

function toolLimit({ tools, skills }: Profile): string[] | undefined {
  if (!tools || tools.includes("*")) return undefined;
  return [...new Set(skills?.length ? [...tools, "Skill"] : tools)];
}

function intersect(above: string[] | undefined, own: readonly string[] | undefined): string[] | undefined {
  if (!own) return above;
  return own.filter((name) => above?.includes(name) ?? true);
}
