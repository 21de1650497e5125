// Without the plugin that keeps them, limits on spending are refused and not ignored.
import { type AgentSpec, CoveyError, definePlugin, type Plugin } from "@covey/contracts";

export const BUDGET = "covey:budget";

/** `owner` is whatever sets the limit. */
export function cannotKeepBudget(owner: string): CoveyError {
  return new CoveyError(
    `A budget cannot be kept without ${BUDGET}. Keep that plugin, or remove maxBudgetUsd from ${owner}.`,
  );
}

/** Refuses an agent whose profile has a cap, and one that was stored with a cap. */
export function noBudgetPlugin(): Plugin {
  const refuseCap = ({ type, maxBudgetUsd }: Pick<AgentSpec, "type" | "maxBudgetUsd">): void => {
    if (maxBudgetUsd !== undefined) throw cannotKeepBudget(`the agent ${type}`);
  };
  return definePlugin({
    name: "covey:no-budget",
    required: true,
    middleware: [
      {
        name: "no budget",
        phase: "inner",
        prepare: ({ spec }) => refuseCap(spec),
        async run(run, next) {
          refuseCap(run.agent.state.spec);
          return next(run);
        },
      },
    ],
  });
}
