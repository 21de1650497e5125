export { type McpOptions, mcpPlugin, probeServers } from "./plugin.js";
