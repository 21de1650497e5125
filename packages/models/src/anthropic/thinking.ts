import type { MessageCreateParams, OutputConfig } from "@anthropic-ai/sdk/resources/messages";
import type { ModelRequest } from "@covey/contracts";
import { claudeVersion } from "../catalog/families.js";
import { claudeLevels, nearestLevel } from "../catalog/levels.js";
import { thinkingBudget } from "../wire/thinking-budget.js";

const MIN_BUDGET = 1024;

/** The fields that ask for a reasoning level. `off` never sends `disabled`, which some models refuse. */
export function thinkingFields(
  { model: { id, level }, maxOutputTokens }: ModelRequest,
  summaries = true,
): Pick<MessageCreateParams, "thinking" | "output_config"> {
  const version = claudeVersion(id);
  // From 4.7 the text of thinking is left out unless it is asked for, and with it the model's notes on its progress.
  const shown = summaries && version >= 407;
  const thinking = { type: "adaptive", ...(shown && { display: "summarized" as const }) } as const;
  const thinksUnasked = version >= 500 && /claude-(?!haiku)/i.test(id);
  if (!level) return shown && thinksUnasked ? { thinking } : {};
  if (level === "off") return version >= 500 && /claude-/i.test(id) ? { output_config: { effort: "low" } } : {};
  if (version >= 406) {
    const effort = nearestLevel(level, claudeLevels(version)) as OutputConfig["effort"];
    return { thinking, output_config: { effort } };
  }
  const budget = thinkingBudget(level, maxOutputTokens);
  return version < 307 || budget < MIN_BUDGET ? {} : { thinking: { type: "enabled", budget_tokens: budget } };
}
