import { defineNote, type Middleware, modelName, z } from "@covey/contracts";

/** The model that a call asked for, where the person's choice for all children went over it. */
const OVERRULED = defineNote("overruled model", z.string());

/** A parent must not believe that it got the model that it asked for. */
export const overruledModels: Middleware = {
  name: "overruled models",
  phase: "result",
  prepare({ request, notes }, { configuration: { settings } }) {
    const { subagentModel, modelAliases } = settings;
    if (!request?.model || request.fork || !subagentModel) return;
    if (![request.model, modelAliases[request.model]].includes(subagentModel)) notes[OVERRULED.name] = request.model;
  },
  async run(run, next) {
    const outcome = await next(run);
    const asked = OVERRULED.get(run.agent);
    if (asked === undefined) return outcome;
    const model = `${modelName(run.agent.state.spec.model)}, which the user has set for every child, and not ${asked}`;
    return { ...outcome, facts: { ...outcome.facts, model } };
  },
};
