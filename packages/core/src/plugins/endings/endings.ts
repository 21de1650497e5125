import type { Middleware } from "@covey/contracts";
import { remind } from "@covey/internal";
import { OUTPUT_WAS_CUT } from "./prompts.js";

const MAX_CONTINUATIONS = 3;

/** A reply that the output limit cut, or that the model refused to give, is not an answer. */
export const endings: Middleware = {
  name: "endings",
  phase: "attempt",
  async run(run, next) {
    for (;;) {
      const outcome = await next(run);
      const stop = outcome.status === "completed" && !("value" in outcome) && run.agent.state.lastReply?.stop;
      if (stop === "refusal") {
        const reason = run.agent.state.lastReply?.refusal;
        const message = `The model refused to go on${reason ? ` (${reason})` : ""}.`;
        return { ...outcome, status: "failed", cause: { code: "refusal", message } };
      }
      if (stop !== "length") return outcome;
      if (await remind(run.agent, "output cut", MAX_CONTINUATIONS, OUTPUT_WAS_CUT)) continue;
      const message = "Its replies kept reaching the model's output limit.";
      return { ...outcome, status: "partial", cause: { code: "output_limit", message } };
    }
  },
};
