import { definePlugin, type Middleware, type Plugin, type SpawnRequest } from "@covey/contracts";
import { REUSE, savingFacts } from "@covey/internal";

/** Lets a child give an earlier child's answer in place of its model's, if all that the answer rests on is unchanged. */
export function reusePlugin(): Plugin {
  return definePlugin({ name: "covey:reuse", notes: [REUSE], middleware: [reuse] });
}

const reuse: Middleware = {
  name: "reuse",
  // Outside retries and the budget, and inside checks and hooks, which hold a reused answer to the same terms.
  phase: "context",
  prepare({ request, spec }) {
    if (request?.reuse) spec.extras.reuse = { sessionId: request.reuse.sessionId, agentId: request.reuse.agentId };
  },
  model(call, next) {
    const { spec, runs, turns } = call.agent.state;
    const earlier = spec.extras.reuse as SpawnRequest["reuse"];
    if (!earlier || call.purpose !== "turn" || runs > 0 || turns > 0) return next(call);
    return import("./reuse.js").then(async ({ reusedReply }) => (await reusedReply(call, earlier)) ?? next(call));
  },
  run(run, next) {
    const { state } = run.agent;
    const earlier = state.spec.extras.reuse as SpawnRequest["reuse"];
    if (!earlier) return next(run);
    return next(run).then((outcome) => {
      const note = REUSE.get(run.agent);
      // A failed check or a hook may have set the model to work after all.
      if (note?.verdict !== "reused" || state.runs > 0 || state.turns > 1) return outcome;
      return { ...outcome, facts: { ...outcome.facts, ...savingFacts(earlier.agentId, note.saving) } };
    });
  },
};
