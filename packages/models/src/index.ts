export { type ProviderKeys, providerKeys } from "./endpoints/keys.js";
export { createProviders } from "./endpoints/provider.js";
