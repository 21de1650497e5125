export { type McpOptions, mcpPlugin, probeServers } from "./plugin.js";
export { serveMcp } from "./serve/serve.js";
export type { ServeOptions } from "./serve/server.js";
