export type { AiSdkLanguageModel } from "./ai-sdk/language-model.js";
export { type AiSdkOptions, aiSdkProvider } from "./ai-sdk/provider.js";
export { keySources, type ProviderKeys, providerKeys } from "./endpoints/keys.js";
export { createProviders } from "./endpoints/provider.js";
