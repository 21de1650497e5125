import type { AgentDraft, Configuration, ToolSpec } from "@covey/contracts";
import { isCoordinator, withGivenTools } from "@covey/internal";
import { CHILD_LINE, COMMITS, COORDINATOR, DELEGATING, LANDING, ROOT, ROOT_LINE, WORKING_NOTES } from "./roles.js";

interface PromptFacts {
  draft: AgentDraft;
  tools: readonly ToolSpec[];
  cwd: string;
  gitStatus: string | undefined;
  instructions: Configuration["instructions"];
  now: number;
}

/**
 * What changes least comes first, and nothing here differs between siblings, so that they share a cached prefix.
 * plugins/small-window/sections.ts reads this layout.
 */
export function systemPrompt({ draft, tools, cwd, gitStatus, instructions, now }: PromptFacts): string {
  const { memory, skills, ...others } = draft.sections;
  const isRoot = draft.depth === 0;
  const has = (tool: string): boolean => tools.some(({ name }) => name === tool);
  if (draft.instructions !== undefined) {
    const hasSkills = has("Skill") || draft.profile?.skills?.length;
    return joined([draft.instructions, ...Object.values(others), memory, hasSkills ? skills : undefined]);
  }
  const { profile } = draft;
  const delegates = has("Agent");
  const coordinates = isCoordinator(draft.spec);
  return joined([
    isRoot ? ROOT_LINE : CHILD_LINE,
    profile?.source === "built-in"
      ? withGivenTools(profile.prompt, has)
      : (profile?.prompt ?? (coordinates ? undefined : ROOT)),
    coordinates ? withGivenTools(COORDINATOR, has) : undefined,
    isRoot && delegates ? DELEGATING : undefined,
    isRoot && delegates && has("Land") ? withGivenTools(LANDING, has) : undefined,
    isRoot && (coordinates || has("Bash")) ? COMMITS : undefined,
    ...Object.values(others),
    memory,
    isRoot ? undefined : WORKING_NOTES,
    [`# Environment\nWorking folder: ${cwd}\nPlatform: ${process.platform}`, gitStatus].filter(Boolean).join("\n"),
    ...instructions.map(({ path, text }) => `# Instructions from ${path}\n${text}`),
    `Today's date is ${localDate(now)}.`,
    skills,
  ]);
}

function joined(sections: readonly (string | undefined)[]): string {
  return sections.flatMap((section) => section?.trim() || []).join("\n\n");
}

function localDate(now: number): string {
  return new Date(now - new Date(now).getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
}
