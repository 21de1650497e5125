import { REASONING_LEVELS, type ReasoningLevel } from "@covey/contracts";
import { bareId, geminiVersion, prefersResponses, takesBreakpoints } from "../catalog/families.js";
import { asEffort, effortFor, levelFor, levelsOf, SWITCH } from "../catalog/levels.js";
import { BREAKPOINT, CACHE_CONTROL } from "../wire/marks.js";
import type { Quirk, Quirks } from "../wire/quirks.js";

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
  /** It wants `reasoning_content` on every assistant message. This stands in where there is none. */
  noReasoning?: string;
  /** It caches only at text parts that have these fields. */
  mark?: object;
  /** It wants a thought signature on the first call of each message. */
  signsCalls?: boolean;
}

/** What is known beforehand of a server, whichever protocol it is spoken to in. */
export function quirksOfDialect(name: DialectName | undefined): Quirk[] {
  if (name === "llamacpp" || name === "lmstudio") return ["noNamedChoice", "noPatterns"];
  if (name === "moonshot") return ["plainSchemas"];
  return name === "mistral" ? ["noStreamOptions", "alternatingRoles"] : [];
}

export function dialectFor(name: DialectName, modelId: string, quirks: Quirks): Dialect {
  const id = bareId(modelId);
  const standard: Dialect = {
    limitField: prefersResponses(id) || quirks.has("completionTokens") ? "max_completion_tokens" : "max_tokens",
    reasoning: (level) => ({ reasoning_effort: effortFor(id, level) }),
    mark: takesBreakpoints(id) && !quirks.has("noBreakpoints") ? BREAKPOINT : undefined,
    noReasoning: quirks.has("needsReasoning") ? " " : undefined,
    signsCalls: id.startsWith("gemini-") && geminiVersion(id) >= 300,
  };
  switch (name) {
    case "openrouter":
      return {
        limitField: "max_tokens",
        reasoning(level) {
          const effort = asEffort(levelFor(id, level, REASONING_LEVELS));
          return effort ? { reasoning: { effort: effort === "max" ? "xhigh" : effort } } : {};
        },
        noReasoning: standard.noReasoning,
        mark: /^~?anthropic\//.test(modelId) ? CACHE_CONTROL : standard.mark,
      };
    case "deepseek":
      return { ...standard, reasoning: (level) => thinkingFields(id, level), noReasoning: "" };
    case "zai":
      return { ...standard, reasoning: (level) => thinkingFields(id, level) };
    case "moonshot":
      return {
        limitField: "max_completion_tokens",
        // Kimi K3 refuses the switch, and earlier models an effort.
        reasoning: (level) =>
          levelsOf(id) === SWITCH ? thinkingFields(id, level) : { reasoning_effort: levelFor(id, level, []) },
        // It takes an empty one for a missing one.
        noReasoning: id.startsWith("kimi-") ? " " : standard.noReasoning,
      };
    case "xai":
    case "groq":
      return { ...standard, limitField: "max_completion_tokens" };
    case "mistral":
      return { ...standard, reasoning: (level) => ({ reasoning_effort: asEffort(levelFor(id, level, [])) }) };
    case "llamacpp":
      return {
        ...standard,
        reasoning: (level) => ({
          ...standard.reasoning(level),
          chat_template_kwargs: { enable_thinking: level !== "off" },
        }),
      };
    default:
      return standard;
  }
}

/** The switch, and an effort for a model that takes one. */
function thinkingFields(id: string, asked: ReasoningLevel): object {
  const level = levelFor(id, asked, SWITCH);
  if (level === "off") return { thinking: { type: "disabled" } };
  return { thinking: { type: "enabled" }, ...((levelsOf(id) ?? SWITCH) !== SWITCH && { reasoning_effort: level }) };
}
