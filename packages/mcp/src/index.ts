export { type McpOptions, mcpPlugin, probeServers } from "./plugin.js";
export { type ServeOptions, serveMcp } from "./serve/serve.js";
