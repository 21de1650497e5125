import { type ModelRequest, REASONING_LEVELS } from "@covey/contracts";
import { thinkingFields } from "../anthropic/thinking.js";
import { asEffort, effortFor, levelFor } from "../catalog/levels.js";
import { thinkingConfig } from "../gemini/thinking.js";
import { type AiSdkLanguageModel, type AiSdkProviderOptions, makerOf } from "./language-model.js";

interface ReasoningOptions {
  reasoning?: string;
  providerOptions?: AiSdkProviderOptions;
  maxOutputTokens?: number;
}

/** The call options that ask for the request's reasoning level. Before AI SDK 7, each provider has its own. */
export function reasoningOptions(request: ModelRequest, model: AiSdkLanguageModel): ReasoningOptions {
  const { level } = request.model;
  if (!level) return {};
  if (model.specificationVersion === "v4")
    return { reasoning: asEffort(levelFor(model.modelId, level, REASONING_LEVELS)) };
  const own = { ...request, model: { ...request.model, id: model.modelId } };
  if (model.provider.startsWith("google")) {
    const config = thinkingConfig(own);
    const thinkingLevel = config?.thinkingLevel?.toLowerCase();
    return config ? { providerOptions: { google: { thinkingConfig: { ...config, thinkingLevel } } } } : {};
  }
  if (!model.provider.includes("anthropic")) {
    const reasoningEffort = effortFor(model.modelId, level);
    return reasoningEffort ? { providerOptions: { [makerOf(model)]: { reasoningEffort } } } : {};
  }
  const { thinking, output_config } = thinkingFields(own);
  if (!thinking && !output_config) return {};
  if (thinking?.type !== "enabled")
    return { providerOptions: { anthropic: { thinking, effort: output_config?.effort } } };
  return {
    providerOptions: { anthropic: { thinking: { type: "enabled", budgetTokens: thinking.budget_tokens } } },
    // The SDK adds the budget to the limit, whereas Covey's limit includes it.
    maxOutputTokens: request.maxOutputTokens - thinking.budget_tokens,
  };
}
