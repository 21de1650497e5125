import type { MessageCreateParams, OutputConfig } from "@anthropic-ai/sdk/resources/messages";
import type { ModelRequest } from "@covey/contracts";
import { claudeVersion } from "../catalog/families.js";
import { claudeLevels, levelsOf, nearestLevel } from "../catalog/levels.js";
import { thinkingBudget } from "../wire/thinking-budget.js";

const MIN_BUDGET = 1024;

type ThinkingFields = Pick<MessageCreateParams, "thinking" | "output_config">;

/** The fields that ask for a reasoning level. */
export function thinkingFields(
  { model: { id, level }, maxOutputTokens }: ModelRequest,
  summaries = true,
): ThinkingFields {
  const version = claudeVersion(id);
  // From 4.7 the text of thinking is left out unless it is asked for, and with it the model's notes on its progress.
  const shown = summaries && version >= 407;
  const thinking = { type: "adaptive", ...(shown && { display: "summarized" as const }) } as const;
  const thinksUnasked = version >= 500 && /claude-(?!haiku)/i.test(id);
  if (!level) return shown && thinksUnasked ? { thinking } : {};
  if (level === "off") return leastThinking(id, version);
  if (version >= 406) {
    const effort = nearestLevel(level, claudeLevels(version)) as OutputConfig["effort"];
    return { thinking, output_config: { effort } };
  }
  const budget = thinkingBudget(level, maxOutputTokens);
  return version < 307 || budget < MIN_BUDGET ? {} : { thinking: { type: "enabled", budget_tokens: budget } };
}

/** Claude is never sent `disabled`, which its newer models refuse. Other makers' models think unless they are. */
function leastThinking(id: string, version: number): ThinkingFields {
  if (/claude-/i.test(id)) return version >= 500 ? { output_config: { effort: "low" } } : {};
  return levelsOf(id)?.includes("off") ? { thinking: { type: "disabled" } } : {};
}
