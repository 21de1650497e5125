import type { MessageCreateParams } from "@anthropic-ai/sdk/resources/messages";
import type { ModelRequest } from "@covey/contracts";
import { claudeVersion, nearestLevel } from "../catalog/families.js";

const MIN_BUDGET = 1024;
const BUDGETS = { minimal: MIN_BUDGET, low: 4096, medium: 10_000, high: 16_000, xhigh: 24_000, max: Infinity };
/** The rest of the output limit is kept for the answer. */
const THINKING_SHARE = 0.8;

/** The fields that ask for a reasoning level. `off` sends none, since some models refuse `disabled`. */
export function thinkingFields({
  model: { id, level },
  maxOutputTokens,
}: ModelRequest): Pick<MessageCreateParams, "thinking" | "output_config"> {
  const version = claudeVersion(id);
  if (!level || level === "off" || version < 307) return {};
  if (version >= 406) {
    const effort =
      version === 406
        ? nearestLevel(level, ["low", "medium", "high", "max"])
        : nearestLevel(level, ["low", "medium", "high", "xhigh", "max"]);
    return { thinking: { type: "adaptive" }, output_config: { effort } };
  }
  const budget = Math.min(BUDGETS[level], Math.floor(maxOutputTokens * THINKING_SHARE));
  return budget < MIN_BUDGET ? {} : { thinking: { type: "enabled", budget_tokens: budget } };
}
