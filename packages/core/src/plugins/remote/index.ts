export { takeAssignment } from "../../worker/assignment.js";
export type { WorkerLimits } from "../../worker/limits.js";
export { remotePlugin } from "./plugin.js";
export type * from "./ports.js";
