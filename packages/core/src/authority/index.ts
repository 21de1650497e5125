export { parseRule, splitRules } from "@covey/internal";
export { narrowCeiling, rootCeiling, standingMode } from "./ceiling.js";
export { explainPermission } from "./explain.js";
export { createGate } from "./gate.js";
export { isOfferable } from "./offer.js";
export { createPermissions, savedRules } from "./permissions.js";
export { flawOf, looksAbsolute } from "./rules/readings.js";
export { AUTHORITY_NOTES, revokeForSession, sessionGrants } from "./standing.js";
