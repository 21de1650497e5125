export { findProfile, looseName } from "@covey/internal";
export { type Frontmatter, type FrontmatterField, type FrontmatterProblem, splitFrontmatter } from "./frontmatter.js";
export { parseHooks } from "./hooks.js";
export type { Origin, PluginTools } from "./origin.js";
export { type ParsedProfile, parseProfile, readProfile } from "./profile.js";
export { reviewRules } from "./review-rules.js";
export { type ParsedSkill, parseSkill } from "./skill.js";
export { MAX_DEFINITION_BYTES } from "./values.js";
