import { type Agent, type AgentDraft, CoveyError, type Profile } from "@covey/contracts";
import { hasOwnSchema } from "@covey/internal";
import { narrowCeiling } from "../authority/index.js";
import type { Drafts } from "./drafts.js";
import { mergeSettings } from "./model-settings.js";
import type { SessionCore } from "./session-core.js";

/**
 * Gives an agent another profile, in one entry. Its conversation, folder and limits stay, as does all of its ceiling but
 * its own list of tools, so a child still cannot exceed its parent.
 */
export async function handOff(runtime: SessionCore, drafts: Drafts, agent: Agent, profile: Profile): Promise<void> {
  if (profile.driver || profile.isolation)
    throw new CoveyError(`${profile.name} has a driver or an isolation, so it cannot take over a conversation.`);
  const { id, depth, parent } = agent;
  const { prompt: _prompt, ...was } = agent.state.spec;
  const { outputSchema: asked, ...extras } = was.extras;
  const { allow = [], childTools } = parent?.state.spec.ceiling ?? {};
  const model = runtime.models.resolve(profile.model ?? "inherit", was.model, profile.thoughtLevel);
  // A caller that asked for a typed result is owed it, whoever answers.
  const isOwed = parent && asked && !hasOwnSchema(agent, runtime);
  const outputSchema = isOwed ? (asked as Profile["outputSchema"]) : profile.outputSchema;
  const draft: AgentDraft = {
    id,
    depth,
    profile,
    request: parent && { parent, profile, key: id, description: was.description, prompt: "", outputSchema },
    context: runtime.contexts.of(agent),
    instructions: profile.instructions,
    spec: {
      ...was,
      type: profile.name,
      model: parent && runtime.configuration.settings.subagentModel ? was.model : model,
      modelSettings: mergeSettings(profile) ?? {},
      ceiling: narrowCeiling({ ...was.ceiling, allow, childTools }, profile),
      maxTurns: lower(was.maxTurns, profile.maxTurns),
      maxBudgetUsd: lower(was.maxBudgetUsd, profile.maxBudgetUsd),
      extras: { ...extras, firstType: extras.firstType ?? was.type },
    },
    sections: {},
    preface: [],
    notes: {},
  };
  // The person may have changed these while the prompt was being made.
  const { mode: _mode, cwd: _cwd, ...spec } = await drafts.finish(draft);
  await agent.append({ type: "changed", spec });
}

function lower(a: number | undefined, b: number | undefined): number | undefined {
  return a === undefined || b === undefined ? (a ?? b) : Math.min(a, b);
}
