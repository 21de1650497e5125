// What must run before the rest of the bundle is read. It is a file of its own there.
export { reachStage, runWithCache } from "./code-cache.js";
export { countEvent, manageV8 } from "./v8-settings.js";
