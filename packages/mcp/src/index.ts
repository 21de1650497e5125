export type { LoginOptions } from "./oauth/login.js";
export { type McpOptions, mcpPlugin, probeServers, signIn, signOut } from "./plugin.js";
export { serveMcp } from "./serve/serve.js";
export type { ServeOptions } from "./serve/server.js";
