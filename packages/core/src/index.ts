export * from "./authority/index.js";
export { corePlugins } from "./built-ins.js";
export { type ApiMessage, apiMessage, apiUsage, userMessage } from "./calls/api-messages.js";
export { findProfile } from "./delegation/find-profile.js";
export * from "./profiles/index.js";
export type { Environment } from "./runtime/environment.js";
export { checkModel } from "./runtime/models.js";
export { openSession, previewPrompt } from "./runtime/open-session.js";
export { readTree, totalsOf } from "./runtime/summaries.js";
