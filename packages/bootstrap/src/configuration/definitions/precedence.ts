import type { Diagnostic, Profile, Skill } from "@covey/contracts";
import { looseName } from "@covey/core";
import type { AgentState } from "@covey/services";
import { COMPUTER_USE } from "../mcp-servers.js";
import type { Definitions } from "./read.js";
import { withNeededStandIns } from "./stand-ins.js";

const LISTING_ORDER = ["built-in", "flag", "project", "user", "plugin"];

/** Settles names among groups given in order of precedence, and applies what the person set in `agents-state.json`. */
export function settle(groups: readonly Definitions[], state: AgentState, diagnostics: Diagnostic[]): Definitions {
  const profiles = withAliases(
    winners(
      withNeededStandIns(
        groups.flatMap((group) => group.profiles),
        diagnostics,
      ),
      diagnostics,
    ),
  );
  const skills = withAliases(
    winners(
      groups.flatMap((group) => group.skills),
      diagnostics,
    ),
  );
  for (const profile of profiles) {
    if (state.disabled.has(profile.name)) profile.enabled = false;
    const model =
      profile.source === "built-in" || profile.source === "plugin" ? state.models.get(profile.name) : undefined;
    if (model) profile.model = model;
    if (profile.skills) profile.skills = profile.skills.map((name) => skillNamed(name, profile, skills, diagnostics));
  }
  warnOfNearNames([...state.disabled, ...state.models.keys()], profiles, diagnostics);
  for (const skill of skills) if (COMPUTER_USE.test(skill.name)) skill.rootOnly ??= true;
  return { profiles, skills };
}

/** State for a profile that is not here is normal, as it may be another project's. One in another spelling is a slip. */
function warnOfNearNames(names: readonly string[], profiles: readonly Profile[], diagnostics: Diagnostic[]): void {
  if (names.length === 0) return;
  const exact = new Set(profiles.map(({ name }) => name));
  const loose = new Map(profiles.map(({ name }) => [looseName(name), name]));
  for (const name of new Set(names)) {
    const meant = exact.has(name) ? undefined : loose.get(looseName(name));
    const message = `No agent is named ${name}, so its entry has no effect. Did you mean ${meant}?`;
    if (meant) diagnostics.push({ path: "agents-state.json", severity: "warning", message });
  }
}

function winners<Item extends Profile | Skill>(items: readonly Item[], diagnostics: Diagnostic[]): Item[] {
  const byName = new Map<string, Item>();
  for (const item of items) {
    const winner = byName.get(item.name);
    if (!winner) byName.set(item.name, item);
    else if (winner.source === item.source) {
      const message = `Not used: the name ${item.name} is taken by ${winner.path ?? "an earlier definition"}. Rename one to use both.`;
      diagnostics.push({ path: item.path ?? item.name, severity: "info", message });
    }
  }
  return LISTING_ORDER.flatMap((source) => [...byName.values()].filter((item) => item.source === source));
}

/** An alias, such as a plugin's bare name, holds only if nothing else has it in any spelling. */
function withAliases<Item extends Profile | Skill>(items: readonly Item[]): Item[] {
  const wishes = items.map(({ name, aliases, source }) => {
    const all = new Set([...(source === "plugin" ? [name.slice(name.indexOf(":") + 1)] : []), ...aliases]);
    return [...all].filter((alias) => alias !== name);
  });
  const holders = new Map<string, number>();
  items.forEach((item, at) => {
    for (const name of new Set([item.name, ...(wishes[at] ?? [])].map(looseName)))
      holders.set(name, (holders.get(name) ?? 0) + 1);
  });
  return items.map((item, at) => ({
    ...item,
    aliases: (wishes[at] ?? []).filter((alias) => holders.get(looseName(alias)) === 1),
  }));
}

/** A ceiling compares names as text, so a profile's skills get their full ones. A plugin's profile means its own first. */
function skillNamed(name: string, profile: Profile, skills: readonly Skill[], diagnostics: Diagnostic[]): string {
  const own = profile.source === "plugin" ? `${profile.name.split(":", 1)[0]}:${name}` : name;
  const skill =
    skills.find((each) => each.name === own) ??
    skills.find((each) => each.name === name || each.aliases.includes(name));
  if (!skill) {
    const message = `${profile.name} lists the skill ${name}, which was not found. Install it, or write it as plugin:name.`;
    diagnostics.push({ path: profile.path ?? profile.name, severity: "warning", message });
  }
  return skill?.name ?? name;
}
