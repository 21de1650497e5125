import { type Agent, defineNote, type Host, textOf, z } from "@covey/contracts";
import { pastCalls } from "@covey/internal";
import { findSkill } from "./catalog.js";
import { fillText, withFolderNote } from "./template.js";

/** On the root: the skills that the person loaded with `/name`, oldest first. */
export const TYPED_SKILLS = defineNote("skills.typed", z.array(z.object({ name: z.string(), args: z.string() })), {
  inherit: true,
});

const skillCalls = pastCalls(({ name, input }, { content }) =>
  name === "Skill" ? { asked: String(input.skill).trim().replace(/^\//, ""), text: textOf(content) } : undefined,
);

/** The skills that the agent has loaded, newest first, since the end is what gets cut. All are named before any text. */
export async function restateSkills(agent: Agent, host: Host): Promise<string | undefined> {
  const loaded = new Map<string, string>();
  for (const { asked, text } of (await skillCalls(agent, host)).reverse()) {
    const skill = findSkill(host.configuration.skills, asked);
    const name = skill?.name ?? asked;
    // One that ran as a child gave an answer, not instructions.
    if (name && skill?.context !== "fork" && !loaded.has(name)) loaded.set(name, text);
  }
  for (const { name, args } of (TYPED_SKILLS.get(agent) ?? []).reverse()) {
    const skill = findSkill(host.configuration.skills, name);
    if (skill && !loaded.has(name))
      loaded.set(name, withFolderNote(skill, fillText(skill.body, { skill, host, args })));
  }
  if (loaded.size === 0) return undefined;
  const heading = `Skills that you have loaded: ${[...loaded.keys()].join(", ")}. Follow each where it still applies, and load it again if its text is cut.`;
  return [heading, ...[...loaded].map(([name, text]) => `# Skill: ${name}\n${text}`)].join("\n\n");
}
