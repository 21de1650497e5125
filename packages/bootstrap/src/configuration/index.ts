export { loadConfiguration, type Shared } from "./load.js";
export type { LoadOptions } from "./options.js";
export type { SettingsInput } from "./settings/schema.js";
export { changeSavedRule, saveAllowRules } from "./trust/save-rules.js";
export { reviewTrust, revokeTrust, type TrustReport, trustProject } from "./trust/trust.js";
