import type { AgentDraft, Host, Skill } from "@covey/contracts";
import { oneLine } from "@covey/internal";
import { forModel, isAmong, skillsWithin } from "./catalog.js";
import { preloadedSkill, skillListing } from "./prompts.js";
import { fillText, withFolderNote } from "./template.js";

const LISTING_CHARS = 8000;
const DESCRIPTION_LENGTHS = [1000, 400, 160, 80];

/** The part of a system prompt that is about skills: a listing, then the text of those that the profile names. */
export async function skillsSection(draft: AgentDraft, host: Host): Promise<string | undefined> {
  const skills = await withoutDenied(skillsWithin(host.configuration.skills, draft.spec.ceiling, draft.depth), host);
  const preloaded = skills.filter((skill) => isAmong(skill, draft.profile?.skills ?? []));
  const canLoad = host.permissions.admits({ name: "Skill", effect: "coordinate" }, draft);
  const listed = canLoad ? skills.filter((skill) => forModel(skill) && !preloaded.includes(skill)) : [];
  const texts = preloaded.map((skill) =>
    preloadedSkill(skill.name, withFolderNote(skill, fillText(skill.body, { skill, host }))),
  );
  return [...(listed.length > 0 ? [listing(listed)] : []), ...texts].join("\n\n") || undefined;
}

/** Preloading passes no gate, so deny rules are applied here. */
async function withoutDenied(skills: Skill[], { configuration, permissions }: Host): Promise<Skill[]> {
  if (!configuration.rules.some(({ behavior, rule }) => behavior === "deny" && rule.startsWith("Skill"))) return skills;
  const verdicts = await Promise.all(skills.map(({ name }) => permissions.explain(`Skill(${name})`)));
  return skills.filter((_, at) => verdicts[at]?.decision !== "deny");
}

/** Descriptions shrink until all fit. If they never do, those that come first are described and the rest only named. */
function listing(skills: readonly Skill[]): string {
  const line = (skill: Skill, length: number): string => `- ${skill.name}: ${oneLine(skill.description, length)}`;
  for (const length of DESCRIPTION_LENGTHS) {
    const lines = fitting(skills, (skill) => line(skill, length), LISTING_CHARS);
    if (lines.length === skills.length) return skillListing(lines, 0);
  }
  const described = fitting(skills, (skill) => line(skill, 160), LISTING_CHARS / 2);
  const named = fitting(skills.slice(described.length), (skill) => `- ${skill.name}`, LISTING_CHARS / 2);
  return skillListing([...described, ...named], skills.length - described.length - named.length);
}

function fitting(skills: readonly Skill[], lineOf: (skill: Skill) => string, maxChars: number): string[] {
  const lines: string[] = [];
  let used = 0;
  for (const skill of skills) {
    const line = lineOf(skill);
    used += line.length + 1;
    if (used > maxChars) break;
    lines.push(line);
  }
  return lines;
}
