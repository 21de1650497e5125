import type { PromptSection } from "@covey/contracts";
import { pastCalls } from "@covey/internal";
import { PLAN_MODE_ON } from "./prompts.js";

export const planSection: PromptSection = {
  name: "plan",
  async restate(agent, host) {
    if (agent.parent) return undefined;
    if (agent.state.spec.mode === "plan") return PLAN_MODE_ON;
    const approved = (await pastCalls(agent, host)).findLast(({ call }) => call.name === "ExitPlanMode");
    return approved && `Your latest plan:\n${approved.call.input.plan}`;
  },
};
