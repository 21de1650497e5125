export { parseRule, splitRules } from "@covey/internal";
export { narrowCeiling, rootCeiling, standingMode } from "./ceiling.js";
export { ruleCovers } from "./condition.js";
export { explainPermission } from "./explain.js";
export { createGate } from "./gate.js";
export { isOfferable } from "./offer.js";
export { approveForRun } from "./standing.js";
