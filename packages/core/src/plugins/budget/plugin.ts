import { BUDGET, definePlugin, type Middleware, type Plugin } from "@covey/contracts";
import { Budget } from "./budget.js";
import { IN_FLIGHT, LIMIT, RESERVATIONS } from "./notes.js";
import { Reservations } from "./reservations.js";

/** Keeps `--max-budget-usd` for the tree, and a profile's `maxBudgetUsd` for one run. */
export function budgetPlugin(): Plugin {
  return definePlugin({
    name: "covey:budget",
    required: true,
    notes: [LIMIT, IN_FLIGHT, RESERVATIONS],
    setup(host) {
      const budget = new Budget(host);
      const reservations = new Reservations(budget);
      host.provide(BUDGET, reservations);
      const middleware: Middleware = {
        name: "budget",
        phase: "attempt",
        model: (call, next) => budget.call(call, next),
        prompt(submission, next) {
          if (!host.root.active) budget.shortfall = undefined;
          return next(submission);
        },
        async run(run, next) {
          const ended = await next(run);
          const overshoots = budget.overshoots(run.agent);
          const outcome =
            overshoots.length > 0 ? { ...ended, warnings: [...overshoots, ...(ended.warnings ?? [])] } : ended;
          if (outcome.cause?.code === "max_budget") return { ...outcome, status: "partial" };
          // The root may have had enough left to answer, but on work that the budget cut short.
          if (run.agent.parent || !budget.shortfall || outcome.status === "stopped") return outcome;
          return { ...outcome, status: "partial", cause: { code: "max_budget", message: budget.shortfall } };
        },
      };
      return {
        middleware: [middleware],
        start() {
          budget.start();
          reservations.recover(host.agents());
          if (reservations.isEmpty) return;
          host.on((event) => {
            const agent = event.type === "activity" && host.agent(event.agentId);
            if (agent) reservations.onActivity(agent, event.activity === "queued");
          });
        },
      };
    },
  });
}
