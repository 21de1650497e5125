import { type Agent, type Host, textOf } from "@covey/contracts";
import { pastCalls } from "@covey/internal";
import { findSkill } from "./catalog.js";

/** The skills that the agent has loaded, newest first, since the end is what gets cut. All are named before any text. */
export async function restateSkills(agent: Agent, host: Host): Promise<string | undefined> {
  const loaded = new Map<string, string>();
  for (const { call, output } of (await pastCalls(agent, host)).reverse()) {
    const asked = call.name === "Skill" ? String(call.input.skill).trim().replace(/^\//, "") : undefined;
    const skill = asked === undefined ? undefined : findSkill(host.configuration.skills, asked);
    const name = skill?.name ?? asked;
    // One that ran as a child gave an answer, not instructions.
    if (name && skill?.context !== "fork" && !loaded.has(name)) loaded.set(name, textOf(output.content));
  }
  if (loaded.size === 0) return undefined;
  const heading = `Skills that you have loaded: ${[...loaded.keys()].join(", ")}. Load one again if its text is cut here.`;
  return [heading, ...[...loaded].map(([name, text]) => `# Skill: ${name}\n${text}`)].join("\n\n");
}
