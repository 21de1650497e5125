export * from "@covey/bootstrap";
export * from "@covey/contracts";
export * from "@covey/postgres";
export { runWorkflow, type WorkflowOptions, type WorkflowResult, workflowsPlugin } from "@covey/workflows";
