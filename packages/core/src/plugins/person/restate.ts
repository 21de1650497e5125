import type { Agent, Host, PromptSection } from "@covey/contracts";
import { hasTool, pastCalls } from "@covey/internal";
import { planModeOn } from "./prompts.js";

export function howToPlan(root: Agent, { canAsk, configuration }: Host): string {
  return planModeOn({
    delegate:
      hasTool(root, "Agent") && configuration.profiles.some(({ name, enabled }) => name === "Explore" && enabled),
    ask: canAsk && hasTool(root, "AskUserQuestion"),
    present: canAsk && hasTool(root, "ExitPlanMode"),
  });
}

const plans = pastCalls(({ name, input }) => (name === "ExitPlanMode" ? String(input.plan) : undefined));

export const planSection: PromptSection = {
  name: "plan",
  async restate(agent, host) {
    if (agent.parent) return undefined;
    if (agent.state.spec.mode === "plan") return howToPlan(agent, host);
    const approved = (await plans(agent, host)).at(-1);
    return approved && `Your latest plan:\n${approved}`;
  },
};
