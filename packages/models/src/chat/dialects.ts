import type { ReasoningLevel } from "@covey/contracts";
import { asEffort, effortFor, nearestLevel, prefersResponses } from "../catalog/families.js";

export type DialectName =
  | "standard"
  | "openrouter"
  | "deepseek"
  | "zai"
  | "xai"
  | "groq"
  | "mistral"
  | "moonshot"
  | "ollama"
  | "lmstudio"
  | "llamacpp";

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
    default:
      return {
        limitField: prefersResponses(modelId) ? "max_completion_tokens" : "max_tokens",
        reasoning: (level) => ({ reasoning_effort: effortFor(modelId, level) }),
      };
  }
}

function thinkingSwitch(level: ReasoningLevel): object {
  return { thinking: { type: level === "off" ? "disabled" : "enabled" } };
}
