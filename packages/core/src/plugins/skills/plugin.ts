import { type AgentDraft, type Configuration, definePlugin, type Host, type Plugin } from "@covey/contracts";
import { restateSkills, TYPED_SKILLS } from "./restate.js";
import { skillsSection } from "./section.js";
import { SKILL_MODEL, withSkillModel } from "./skill-model.js";
import { skillTool } from "./skill-tool.js";
import { expandSlashCommand } from "./slash-commands.js";
import { COMMANDS_BEGUN } from "./use-skill.js";

/** Skills in the system prompt, the `Skill` tool, and slash commands. */
export function skillsPlugin(): Plugin {
  return definePlugin({
    name: "covey:skills",
    required: true,
    notes: [COMMANDS_BEGUN, TYPED_SKILLS, SKILL_MODEL],
    tools: [skillTool()],
    setup(host) {
      const sectionFor = sharedSections(host);
      return {
        sections: [
          {
            name: "skills",
            restate: restateSkills,
            text: (draft) => (host.configuration.skills.length > 0 ? sectionFor(draft) : undefined),
          },
        ],
        middleware: [
          {
            name: "skills",
            phase: "policy",
            model: withSkillModel,
            prompt: async (submission, next) => next({ ...submission, content: await expandSlashCommand(submission) }),
          },
        ],
      };
    },
  });
}

/** Siblings get one section, made once. A reload brings a new configuration, and so new sections. */
function sharedSections(host: Host): (draft: AgentDraft) => Promise<string | undefined> {
  const made = new WeakMap<Configuration, Map<string, Promise<string | undefined>>>();
  return (draft) => {
    const sections = made.get(host.configuration) ?? new Map<string, Promise<string | undefined>>();
    made.set(host.configuration, sections);
    const { allow, deny, skills } = draft.spec.ceiling;
    const key = JSON.stringify([draft.depth > 0, allow, deny, skills, draft.profile?.skills]);
    const section = sections.get(key) ?? skillsSection(draft, host);
    sections.set(key, section);
    return section;
  };
}
