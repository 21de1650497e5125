import type { AgentDraft, Host, Profile, Source, Tool } from "@covey/contracts";
import { isCoveysTool, oneLine, toolOf } from "@covey/internal";

const ORDER: readonly Source[] = ["built-in", "flag", "project", "user", "plugin"];
/** Descriptions are cut to the longest of these with which every profile fits. */
const DESCRIPTION_LENGTHS = [1200, 600, 300];
const SHORTEST = 200;
const TOOLS_LENGTH = 240;

/**
 * Lists the enabled profiles in at most `maxChars`, a line each: built-in, project and user ones first.
 * `complete` is false if some were left out.
 */
export function describeProfiles(profiles: readonly Profile[], maxChars: number): { text: string; complete: boolean } {
  const ordered = ORDER.flatMap((source) => profiles.filter((profile) => profile.enabled && profile.source === source));
  for (const length of DESCRIPTION_LENGTHS) {
    const lines = linesThatFit(ordered, length, maxChars);
    if (lines.length === ordered.length) return { text: lines.join("\n"), complete: true };
  }
  const lines = linesThatFit(ordered, SHORTEST, maxChars);
  return { text: lines.join("\n"), complete: lines.length === ordered.length };
}

/** Covey's tools that a child of this agent cannot have: a rule or its ceiling leaves them out, or they are not set up. */
export function toolsWithheld(draft: AgentDraft, host: Host): string[] {
  const child = { ...draft, depth: draft.depth + 1 };
  // Asking `Agent` for its offer would come back here.
  const isOffered = (tool: Tool): boolean =>
    tool.name.startsWith("Agent")
      ? child.depth < host.configuration.settings.subagents.maxDepth
      : tool.name === "Skill" || tool.offer?.(child, host) !== false;
  const own = host.tools().filter(({ name }) => isCoveysTool(name));
  return own.filter((tool) => !host.permissions.admits(tool, child) || !isOffered(tool)).map(({ name }) => name);
}

export function withoutTools(profile: Profile, withheld: readonly string[]): Profile {
  return profile.tools
    ? { ...profile, tools: profile.tools.filter((rule) => !withheld.includes(toolOf(rule))) }
    : profile;
}

function linesThatFit(profiles: readonly Profile[], descriptionLength: number, maxChars: number): string[] {
  const lines: string[] = [];
  let used = -1;
  for (const profile of profiles) {
    // The built-in descriptions teach delegation, and are few.
    const length = profile.source === "built-in" ? Math.max(descriptionLength, 600) : descriptionLength;
    const line = `- ${profile.name}: ${oneLine(profile.description, length)} (Tools: ${toolsOf(profile)})`;
    used += line.length + 1;
    if (used > maxChars) break;
    lines.push(line);
  }
  return lines;
}

function toolsOf({ tools, disallowedTools = [], readOnly }: Profile): string {
  const granted = tools?.filter((rule) => !disallowedTools.includes(rule)).join(", ");
  const denied = disallowedTools.filter((rule) => !tools || rule.includes("("));
  const list = (granted ?? "all") || "none";
  return (
    oneLine(denied.length > 0 ? `${list} except ${denied.join(", ")}` : list, TOOLS_LENGTH) +
    (readOnly ? "; read-only" : "")
  );
}
