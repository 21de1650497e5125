export { remotePlugin } from "./parent/plugin.js";
export type * from "./ports.js";
export { takeAssignment } from "./worker/assignment.js";
export type { WorkerLimits } from "./worker/limits.js";
