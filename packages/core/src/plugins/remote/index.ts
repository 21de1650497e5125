export { remotePlugin } from "./plugin.js";
export type * from "./ports.js";
