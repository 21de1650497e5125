export { WORKFLOW_MESSAGE } from "./notes.js";
export { workflowsPlugin } from "./plugin.js";
export { runWorkflow } from "./run-workflow.js";
export { isWorkflow, readMeta } from "./scripts/meta.js";
export { findWorkflow } from "./scripts/saved.js";
export type { WorkflowOptions, WorkflowResult } from "./service.js";
export { SHIPPED_WORKFLOWS } from "./shipped/index.js";
