import type { ReasoningLevel } from "@covey/contracts";

const BUDGETS = { off: 0, minimal: 1024, low: 4096, medium: 10_000, high: 16_000, xhigh: 24_000, max: Infinity };
/** The rest of the output limit is kept for the answer. */
const THINKING_SHARE = 0.8;

/** The tokens that stand for a level, for models that take a number. */
export function thinkingBudget(level: ReasoningLevel, maxOutputTokens: number): number {
  return Math.min(BUDGETS[level], Math.floor(maxOutputTokens * THINKING_SHARE));
}
