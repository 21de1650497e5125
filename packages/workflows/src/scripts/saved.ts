import { type Access, type Configuration, CoveyError, type SavedWorkflow, type WorkflowMeta } from "@covey/contracts";
import { SHIPPED_WORKFLOWS } from "../shipped/index.js";

const MAX_LISTED = 40;

export function savedWorkflows({ workflows }: Pick<Configuration, "workflows">): readonly SavedWorkflow[] {
  return workflows ?? SHIPPED_WORKFLOWS;
}

/** The saved workflow with this name, or else with this alias. */
export function findWorkflow(configuration: Pick<Configuration, "workflows">, name: string): SavedWorkflow | undefined {
  const all = savedWorkflows(configuration);
  return all.find((each) => each.name === name) ?? all.find(({ aliases }) => aliases.includes(name));
}

export function workflowAt(configuration: Configuration, path: string): SavedWorkflow | undefined {
  return savedWorkflows(configuration).find((each) => each.path === path);
}

export function noSuchWorkflow(configuration: Configuration, name: string): CoveyError {
  const names = savedWorkflows(configuration).map((each) => each.name);
  const known = names.length > 0 ? `These are saved: ${names.slice(0, MAX_LISTED).join(", ")}.` : "None is saved.";
  return new CoveyError(`There is no workflow ${JSON.stringify(name)}. ${known} Give any other by its file's path.`, {
    code: "usage",
  });
}

export function accessTo({ name, phases }: WorkflowMeta, saved: boolean): Access {
  return { kind: "workflow", name, phases: phases.map(({ title }) => title), saved };
}
