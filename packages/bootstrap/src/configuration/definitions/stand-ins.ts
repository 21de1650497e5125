// If a profile with a restriction is skipped, a wider one must not answer to its name. A disabled stand-in holds it.
import type { Diagnostic, Profile } from "@covey/contracts";
import { looseName, type Origin } from "@covey/core";

const DESCRIPTION = "Its file cannot be read, so it is off until that is mended.";

export function standIn(name: string, { source, path }: Origin): Profile {
  return { name, description: DESCRIPTION, prompt: "", tools: [], aliases: [], source, path, enabled: false };
}

function isStandIn({ enabled, description }: Profile): boolean {
  return !enabled && description === DESCRIPTION;
}

/** Of profiles in order of precedence, drops the stand-ins for names that no call could mistake for another's. */
export function withNeededStandIns(profiles: readonly Profile[], diagnostics: Diagnostic[]): readonly Profile[] {
  if (!profiles.some(isStandIn)) return profiles;
  const answering = new Map<string, Profile>();
  for (const profile of profiles.filter((each) => !isStandIn(each)).reverse()) {
    answering.set(looseName(profile.name), profile);
    if (profile.source === "plugin") answering.set(looseName(profile.name.replace(/^[^:]*:/, "")), profile);
  }
  const taken = new Set<string>();
  return profiles.filter((profile) => {
    const { name, path = name } = profile;
    if (isStandIn(profile)) {
      const other = taken.has(name) ? undefined : answering.get(looseName(name));
      if (!other) return false;
      const whose = other.path ?? `the ${other.source} ${other.name}`;
      const message = `${name} is off until this file is mended or removed: ${whose} may allow more, so it does not take its place.`;
      diagnostics.push({ path, severity: "warning", message });
    }
    taken.add(name);
    return true;
  });
}
