import type { ReasoningLevel } from "@covey/contracts";
import { asEffort, isOpenAi, isOpenAiReasoner, nearestLevel, openAiEffort } from "../catalog/families.js";

export type DialectName = "standard" | "openrouter" | "deepseek" | "zai";

/** Where servers that speak chat completions differ. */
export interface Dialect {
  limitField: "max_tokens" | "max_completion_tokens";
  /** The request fields that ask for a reasoning level. */
  reasoning(level: ReasoningLevel): object;
  /** It refuses an assistant message that has calls and no `reasoning_content`. */
  needsReasoning?: boolean;
  /** It caches only at `cache_control` marks. */
  takesMarks?: boolean;
}

export function dialectFor(name: DialectName, modelId: string): Dialect {
  switch (name) {
    case "openrouter":
      return {
        limitField: "max_tokens",
        reasoning: (level) => ({ reasoning: { effort: asEffort(level === "max" ? "xhigh" : level) } }),
        takesMarks: /^~?anthropic\//.test(modelId),
      };
    case "deepseek":
      return {
        limitField: "max_tokens",
        reasoning: (level) => ({
          ...thinkingSwitch(level),
          ...(level !== "off" && { reasoning_effort: nearestLevel(level, ["high", "max"]) }),
        }),
        needsReasoning: true,
      };
    case "zai":
      return { limitField: "max_tokens", reasoning: thinkingSwitch };
    case "standard":
      return isOpenAi(modelId) ? openAiDialect(modelId) : { limitField: "max_tokens", reasoning: commonEffort };
  }
}

function openAiDialect(modelId: string): Dialect {
  if (!isOpenAiReasoner(modelId)) {
    return { limitField: /-chat\b/.test(modelId) ? "max_completion_tokens" : "max_tokens", reasoning: () => ({}) };
  }
  return {
    limitField: "max_completion_tokens",
    reasoning: (level) => ({ reasoning_effort: openAiEffort(modelId, level) }),
  };
}

function commonEffort(level: ReasoningLevel): object {
  return { reasoning_effort: asEffort(nearestLevel(level, ["off", "low", "medium", "high"])) };
}

function thinkingSwitch(level: ReasoningLevel): object {
  return { thinking: { type: level === "off" ? "disabled" : "enabled" } };
}
