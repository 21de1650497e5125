import { resolve } from "node:path";
import type { Display, ToolContext, WorkflowMeta } from "@covey/contracts";
import { oneLine } from "@covey/internal";
import { PASS } from "./notes.js";
import { fileOf, loadFile } from "./scripts/load.js";
import { readMeta } from "./scripts/meta.js";
import { findWorkflow } from "./scripts/saved.js";
import type { WorkflowInput } from "./tool-input.js";

type Caller = Pick<ToolContext, "agent" | "host">;

/** What the person who is asked sees of a workflow: its description and phases. */
export async function preview(input: WorkflowInput, caller: Caller): Promise<Display | undefined> {
  const meta = await metaOf(input, caller);
  if (!meta) return undefined;
  const phases = meta.phases.map(
    ({ title, detail }, index) => `${index + 1}. ${oneLine(detail ? `${title}: ${detail}` : title, 200)}`,
  );
  return { text: [oneLine(`${meta.name}: ${meta.description}`, 400), ...phases].join("\n") };
}

async function metaOf(input: WorkflowInput, { agent, host }: Caller): Promise<WorkflowMeta | undefined> {
  const { script: text, scriptPath, name, resumeFromRunId = "" } = input;
  if (text) return readMeta(text, "script");
  if (name && !scriptPath) return findWorkflow(host.configuration, name);
  const run = host.agent(resumeFromRunId.trim());
  const script = scriptPath
    ? await loadFile(host, resolve(agent.state.spec.cwd, scriptPath), false)
    : run && PASS.get(run)?.script;
  return script && readMeta(script.text, fileOf(script));
}
