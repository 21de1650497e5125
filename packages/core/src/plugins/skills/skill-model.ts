import { type Agent, defineNote, type Host, type Middleware, messageOf, type Skill, z } from "@covey/contracts";
import { diagnose } from "@covey/internal";

/** The model of the skill that the agent loaded last, and the run that it holds for. */
export const SKILL_MODEL = defineNote("skills.model", z.object({ model: z.string(), run: z.number() }));

/** The skill's model, if it can be called. Otherwise the person is told, and the work goes on without it. */
export function usableModel(skill: Skill, agent: Agent, host: Host): string | undefined {
  try {
    if (skill.model) host.resolveModel(skill.model, agent);
    return skill.model;
  } catch (error) {
    diagnose(host, "warning", skill.path ?? skill.name, `The model of ${skill.name} is not used. ${messageOf(error)}`);
    return undefined;
  }
}

export function switchModel(skill: Skill, agent: Agent, host: Host): void {
  // What the person chose for this turn, or for all children, goes over a skill's wish.
  if (host.isOneOff(agent) || (agent.parent && host.configuration.settings.subagentModel)) return;
  const model = usableModel(skill, agent, host);
  if (model) SKILL_MODEL.set(agent, { model, run: agent.state.runs });
}

/** The agent's spec keeps its own model, so nothing needs to be put back when the run ends or crashes. */
export const withSkillModel: NonNullable<Middleware["model"]> = (call, next) => {
  const { agent, host, request } = call;
  const chosen = call.purpose === "turn" ? SKILL_MODEL.get(agent) : undefined;
  if (chosen?.run !== agent.state.runs || host.isOneOff(agent)) return next(call);
  const model = host.resolveModel(chosen.model, agent);
  return host.describeModel(model).then((info) => {
    const maxOutputTokens = Math.min(request.maxOutputTokens, info.maxOutputTokens);
    return next({ ...call, info, request: { ...request, model, maxOutputTokens } });
  });
};
