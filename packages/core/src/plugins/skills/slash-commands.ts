import { type Block, CoveyError, type Skill, type Submission, textOf } from "@covey/contracts";
import { HOOKS } from "@covey/internal";
import { findSkill, nearSkills, skillsWithin } from "./catalog.js";
import { forkedSkillReport } from "./prompts.js";
import { TYPED_SKILLS } from "./restate.js";
import { profileFor, renderSkill, runAsChild, type SkillUse } from "./use-skill.js";

const SLASH_COMMAND = /^\s*\/([^\s/]+)(?:\s+(.*))?$/s;

/** As hooks know them. */
const SOURCES = {
  "built-in": "builtin",
  user: "userSettings",
  project: "projectSettings",
  plugin: "plugin",
  flag: "flagSettings",
};

/** Replaces a leading `/name args` by the text of that skill or command. Other prompts, such as `/etc/hosts is odd`, pass. */
export async function expandSlashCommand({ host, content, signal }: Submission): Promise<Block[]> {
  const [first, ...rest] = content;
  const [typed, name, args = ""] = (first?.type === "text" && SLASH_COMMAND.exec(first.text)) || [];
  if (typed === undefined || name === undefined) return content;
  const { root } = host;
  const skills = skillsWithin(host.configuration.skills, root.state.spec.ceiling, 0);
  // A workflow's name is no slip, however like a skill's it is.
  const isWorkflow = host.configuration.workflows?.some((each) => [each.name, ...each.aliases].includes(name));
  const skill = isWorkflow && !findSkill(skills, name) ? undefined : commandNamed(skills, name);
  if (!skill) return content;
  const fields = {
    expansion_type: "slash_command",
    command_name: skill.name,
    command_args: args.trim(),
    command_source: SOURCES[skill.source],
    prompt: typed.trim(),
  };
  const occasion = { agent: root, subjects: [skill.name, ...skill.aliases], fields, signal };
  const { block, context } = (await host.use(HOOKS)?.fire("UserPromptExpansion", occasion)) ?? {};
  if (block) throw new CoveyError(`A hook refused /${skill.name}: ${block}`, { code: "hook" });
  const key = `command:${root.state.seq}:${root.children.length}`;
  const use = { skill, args: args.trim(), agent: root, host, signal, key };
  const pictures: Block[] = [];
  const text =
    skill.context === "fork"
      ? forkedSkillReport(typed.trim(), await delegate(use))
      : await renderSkill({ ...use, pictures });
  if (skill.context !== "fork") {
    const others = (TYPED_SKILLS.get(root) ?? []).filter((each) => each.name !== skill.name);
    TYPED_SKILLS.set(root, [...others, { name: skill.name, args: use.args }]);
  }
  return [
    { type: "text", text: text.trim() || typed },
    ...pictures,
    ...rest,
    ...(context ? [{ type: "text" as const, text: context }] : []),
  ];
}

function commandNamed(skills: readonly Skill[], name: string): Skill | undefined {
  const skill = findSkill(skills, name);
  if (skill?.userInvocable === false) {
    throw new CoveyError(
      `The skill ${skill.name} is for the model alone (user-invocable: false). Describe the task in words.`,
      { code: "usage" },
    );
  }
  const near = skill ? [] : nearSkills(skills, name).filter(({ userInvocable }) => userInvocable !== false);
  if (near.length > 0) {
    const names = near.slice(0, 10).map((each) => `/${each.name}`);
    throw new CoveyError(`There is no command /${name}. Did you mean ${names.join(" or ")}?`, { code: "usage" });
  }
  return skill;
}

async function delegate(use: SkillUse): Promise<string> {
  const profile = profileFor(use);
  const { decision, reason } = await use.host.permissions.explain(`Agent(${profile.name})`);
  if (decision === "deny")
    throw new CoveyError(`/${use.skill.name} cannot run as the agent ${profile.name}. ${reason}`);
  return textOf((await runAsChild(use, { profile, detached: true })).content);
}
