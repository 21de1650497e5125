export { narrowCeiling, rootCeiling, standingMode } from "./ceiling.js";
export { parseRule, type Rule, splitRules } from "./rules/syntax.js";
