import { definePlugin, type Host, type Middleware, type Plugin } from "@covey/contracts";
import { Budget } from "./budget.js";
import { Loans } from "./loans.js";

const LOANS = new WeakMap<Host, Loans>();

/** How model calls that are made in another process draw on this session's budget. */
export function loansOf(host: Host): Loans | undefined {
  return LOANS.get(host);
}

/** Keeps `--max-budget-usd` for the tree, and a profile's `maxBudgetUsd` for one run. */
export function budgetPlugin(): Plugin {
  return definePlugin({
    name: "covey:budget",
    setup(host) {
      const budget = new Budget(host);
      const loans = new Loans(budget);
      LOANS.set(host, loans);
      const middleware: Middleware = {
        name: "budget",
        model: (call, next) => budget.call(call, next),
        prompt(submission, next) {
          if (!host.root.active) budget.shortfall = undefined;
          return next(submission);
        },
        async run(run, next) {
          const outcome = await next(run);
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
          loans.recover(host.agents());
        },
      };
    },
  });
}
