import { resolve } from "node:path";
import { type Access, defineTool, type ToolContext } from "@covey/contracts";
import { savedList, TOOL_DESCRIPTION } from "./prompts.js";
import { readMeta } from "./scripts/meta.js";
import { accessTo, findWorkflow, noSuchWorkflow, savedWorkflows, workflowAt } from "./scripts/saved.js";
import { type WorkflowInput, workflowInput } from "./tool-input.js";

export const workflowTool = defineTool({
  name: "Workflow",
  description: TOOL_DESCRIPTION,
  input: workflowInput,
  effect: "coordinate",
  scope: "root",
  offer(draft, host) {
    const { configuration, permissions } = host;
    const mayDelegate = permissions.admits({ name: "Agent", effect: "coordinate" }, draft);
    if (!mayDelegate || configuration.settings.subagents.maxDepth === 0) return false;
    const offered = savedWorkflows(configuration).filter(({ trusted }) => trusted);
    return { description: TOOL_DESCRIPTION + savedList(offered) };
  },
  access: accessesOf,
  preview: async (given, context) => (await import("./preview.js")).preview(given, context),
  run: async (given, context) => (await import("./runs/launch.js")).startFromTool(given, context),
});

/** A script that is not saved is put to the gate once it has been read. */
function accessesOf(given: WorkflowInput, { agent, host }: Pick<ToolContext, "agent" | "host">): Access[] {
  if (given.script) return [accessTo(readMeta(given.script, "script"), false)];
  if (given.scriptPath) {
    const path = resolve(agent.state.spec.cwd, given.scriptPath);
    const saved = workflowAt(host.configuration, path);
    return [saved ? accessTo(saved, saved.trusted) : { kind: "read", path }];
  }
  if (!given.name) return [];
  const saved = findWorkflow(host.configuration, given.name);
  if (!saved) throw noSuchWorkflow(host.configuration, given.name);
  return [accessTo(saved, saved.trusted)];
}
