import type { Diagnostic, Profile, Skill } from "@covey/contracts";
import { looseName } from "@covey/core";
import type { AgentState } from "@covey/services";
import { COMPUTER_USE } from "../mcp-servers.js";
import type { Definitions } from "./read.js";

const LISTING_ORDER = ["built-in", "flag", "project", "user", "plugin"];

/** Settles names among groups given in order of precedence, and applies what the person set in `agents-state.json`. */
export function settle(groups: readonly Definitions[], state: AgentState, diagnostics: Diagnostic[]): Definitions {
  const profiles = withAliases(
    winners(
      groups.flatMap((group) => group.profiles),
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
  }
  for (const skill of skills) if (COMPUTER_USE.test(skill.name)) skill.rootOnly ??= true;
  return { profiles, skills };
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
