export {
  /** @deprecated Only the command needs it. */
  formatCall,
  /** @deprecated Only the command needs it. */
  formatCost,
  /** @deprecated Only the command needs it. */
  formatDuration,
  /** @deprecated Only the command needs it. */
  formatTokens,
  /** @deprecated Only the command needs it. */
  plural,
} from "@covey/internal";
export { type AgentState, readAgentState } from "./agents/agent-state.js";
export { setAgentEnabled } from "./agents/change-state.js";
export type { SavedProfile } from "./agents/checked-edit.js";
export { findAgent, findAgentFile } from "./agents/find-agent.js";
export type { FieldValue, ProfileChanges } from "./agents/frontmatter-edit.js";
export {
  createProfile,
  editProfile,
  fileOf as profileFileOf,
  type ProfileRef,
  removeProfile,
  replaceProfile,
  setAgentModel,
} from "./agents/profile-editor.js";
export * from "./batch/index.js";
export * from "./client/index.js";
export { checkSetup, type SetupCheckOptions, type SetupFinding } from "./doctor/checks.js";
export {
  /** @deprecated Only the command needs it. Use a package such as write-file-atomic. */
  writeAtomically,
} from "./files/write-file.js";
export { type ImportPlan, planImport } from "./import/import.js";
export type { ImportClient, ImportItem } from "./import/step.js";
export type { InstallContext } from "./install-context.js";
export * from "./live/index.js";
export {
  addMarketplace,
  listMarketplaces,
  type Marketplace,
  type MarketplaceChange,
  removeMarketplace,
  updateMarketplace,
} from "./marketplaces/marketplaces.js";
export { addMcpServer, type McpScope, removeMcpServer } from "./mcp/server-files.js";
export { type MemoryReport, readMemories, syncMemory } from "./memory/memories.js";
export * from "./observation/index.js";
export { configurePlugin, type OptionState, setPluginEnabled } from "./plugins/configure.js";
export type { PluginContents } from "./plugins/inspect.js";
export { installPlugin, type PluginChange, removePlugin } from "./plugins/install.js";
export { type Installed, listInstalledPlugins } from "./plugins/installed.js";
export { pluginOptionValues } from "./plugins/option-values.js";
export { type PluginFolder, readPluginFolder } from "./plugins/plugin-folder.js";
export { describeSource, type PluginSource } from "./plugins/source.js";
export { type PluginUpdate, updatePlugins } from "./plugins/update.js";
export { type Validation, validatePlugin } from "./plugins/validate.js";
export type { Surroundings } from "./surroundings.js";
export { type LandOptions, type PrunedWorktree, WorktreeActions, type WorktreeReport } from "./worktrees/worktrees.js";
