export { apiMessage, apiUsage, explainPermission, userMessage } from "@covey/core";
export { type AiSdkLanguageModel, type AiSdkOptions, aiSdkProvider } from "@covey/models";
export { ripgrepStatus } from "@covey/workspace";
export { reviewTrust, revokeTrust, type SettingsInput, type TrustReport, trustProject } from "./configuration/index.js";
export { findPaths } from "./configuration/paths.js";
export { type CoveyOptions, createCovey } from "./create-covey.js";
export { type RunWorkerOptions, runWorker } from "./remote-worker.js";
