export { type AgentState, readAgentState } from "./agents/agent-state.js";
export { writeAtomically } from "./files/write-file.js";
export * from "./observation/index.js";
export { type Installed, listInstalledPlugins } from "./plugins/installed.js";
export { type PluginFolder, readPluginFolder } from "./plugins/plugin-folder.js";
export type { PluginSource } from "./plugins/source.js";
