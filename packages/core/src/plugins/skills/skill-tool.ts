import { type Block, CoveyError, defineTool, type Tool, type ToolInput, toolInputs } from "@covey/contracts";
import { findSkill, forModel, noSuchSkill, skillsWithin } from "./catalog.js";
import { SKILL_TOOL_DESCRIPTION } from "./prompts.js";
import { profileFor, renderSkill, resultOf, runAsChild } from "./use-skill.js";

export function skillTool(): Tool<ToolInput<"Skill">> {
  return defineTool({
    name: "Skill",
    description: SKILL_TOOL_DESCRIPTION,
    input: toolInputs.Skill,
    // Its commands and its child pass the gate for themselves.
    effect: "coordinate",
    offer: ({ spec, depth }, { configuration }) =>
      skillsWithin(configuration.skills, spec.ceiling, depth).some(forModel),
    access: ({ skill }, { host }) => [
      { kind: "skill", name: findSkill(host.configuration.skills, bare(skill))?.name ?? bare(skill) },
    ],
    async run({ skill: asked, args = "" }, context) {
      const { agent, host, signal, key, callId } = context;
      // After a crash the child is there already, whatever has become of the skill or its profile.
      const child = host.tasks.spawned(agent, key);
      const own = skillsWithin(host.configuration.skills, agent.state.spec.ceiling, agent.depth);
      // It is looked up as `access` did, so that this is the skill that the gate judged.
      const skill = findSkill(host.configuration.skills, bare(asked));
      if (child) return context.wait(resultOf(child, skill, context));
      if (!skill || !own.includes(skill)) throw noSuchSkill(own.filter(forModel), asked);
      if (!forModel(skill)) throw new CoveyError(`Only the user can start ${skill.name}, by typing /${skill.name}.`);
      const use = { skill, args: args.trim(), agent, host, signal, key };
      if (skill.context !== "fork") {
        const pictures: Block[] = [];
        const text = await renderSkill({ ...use, pictures });
        return { content: [{ type: "text", text }, ...pictures], isError: false };
      }
      const profile = profileFor(use);
      await context.authorize({ kind: "agent", name: profile.name });
      return context.wait(runAsChild(use, { profile, callId }));
    },
  });
}

function bare(name: string): string {
  return name.trim().replace(/^\//, "");
}
