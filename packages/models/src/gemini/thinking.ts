import type { ModelRequest } from "@covey/contracts";
import { geminiVersion } from "../catalog/families.js";
import { geminiLevels, nearestLevel } from "../catalog/levels.js";
import { thinkingBudget } from "../wire/thinking-budget.js";

/** The least that every 2.5 model takes, other than none. */
const MIN_BUDGET = 512;

interface ThinkingConfig {
  includeThoughts?: boolean;
  thinkingBudget?: number;
  thinkingLevel?: string;
}

/** Gemini 2.5 takes a budget of tokens, and later models a level. */
export function thinkingConfig({ model, maxOutputTokens }: ModelRequest, summaries = true): ThinkingConfig | undefined {
  const levels = geminiLevels(model.id);
  if (levels.length === 0) return undefined;
  const level = model.level && nearestLevel(model.level, levels);
  if (level === "off") return { thinkingBudget: 0 };
  // Flash-Lite 2.5 thinks only when asked, and refuses to show thoughts that it will not have.
  const shown = summaries && (level || !model.id.includes("2.5-flash-lite")) ? { includeThoughts: true } : undefined;
  if (!level) return shown;
  if (geminiVersion(model.id) >= 300) return { ...shown, thinkingLevel: level.toUpperCase() };
  const most = model.id.includes("-pro") ? 32_768 : 24_576;
  return { ...shown, thinkingBudget: Math.max(MIN_BUDGET, Math.min(most, thinkingBudget(level, maxOutputTokens))) };
}
