import * as core from "@covey/core";
import * as workspace from "@covey/workspace";
import * as paths from "./configuration/paths.js";

export { type AiSdkLanguageModel, type AiSdkOptions, aiSdkProvider } from "@covey/models";
export { reviewTrust, revokeTrust, type SettingsInput, type TrustReport, trustProject } from "./configuration/index.js";
export { listStoredKeys, removeStoredKey, storeKey } from "./configuration/stored-keys.js";
export { type CoveyOptions, createCovey } from "./create-covey.js";
export { type RunWorkerOptions, runWorker } from "./remote-worker.js";
export { serverSentEvents } from "./server-sent-events.js";
export { sessionDiff } from "./session-diff.js";

/** @deprecated Only the command needed this. */
export const apiMessage = core.apiMessage;
/** @deprecated Only the command needed this. */
export const apiUsage = core.apiUsage;
/** @deprecated Only the command needed this. */
export const userMessage = core.userMessage;
/** @deprecated Only the command needed this. */
export const explainPermission = core.explainPermission;
/** @deprecated Only the command needed this. */
export const ripgrepStatus = workspace.ripgrepStatus;
/** @deprecated Use `covey.configuration.paths`. */
export const findPaths = paths.findPaths;
