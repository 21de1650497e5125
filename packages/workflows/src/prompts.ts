import type { SavedWorkflow } from "@covey/contracts";
import { oneLine } from "@covey/internal";

const MAX_LISTED = 40;

export const TOOL_DESCRIPTION = `Runs a script that starts many agents, in the background. You get only what it returns, as a notification. Use it in place of Agent calls when there are more than about ten, or when one stage feeds the next (find, verify, fix) and you need not read what lies between. For a few tasks, or where each answer changes your plan, use Agent. Each call in a script costs as much as a child.

A script is plain JavaScript with no imports, files, Date.now() or Math.random():
export const meta = { name: "audit", description: "Finds and verifies bugs", phases: [{ title: "Find" }, { title: "Verify" }] };
const BUGS = { type: "object", properties: { bugs: { type: "array", items: { type: "string" } } }, required: ["bugs"] };
const found = await pipeline(args.files,
  (file) => agent(\`List the bugs in \${file}\`, { phase: "Find", label: file, agentType: "Explore", schema: BUGS }),
  ({ bugs }, file) => parallel(bugs.map((bug) => () => agent(\`Try to refute, in \${file}: \${bug}\`, { phase: "Verify" }))));
return found.flat().filter(Boolean);

- agent(prompt, {label, phase, schema, agentType, model, effort, isolation, check, writes}) gives the answer, or an object that fits the JSON Schema, or null if the agent failed. It knows only its prompt.
- pipeline(items, ...stages) moves each item on by itself; a stage gets (previous, item, index). parallel(functions) waits for all. In both a throw gives null.
- land(labels, {check}) merges the changes of agents with isolation "worktree", and gives {landed, left}.
- phase(title) and log(text) show progress. workflow(name, args) runs a saved one.

To mend a run, call again with resumeFromRunId and the new script: completed calls are reused wherever they stand.`;

export function savedList(workflows: readonly SavedWorkflow[]): string {
  const lines = workflows
    .slice(0, MAX_LISTED)
    .map(({ name, description, whenToUse = "" }) => `- ${name}: ${oneLine(`${description} ${whenToUse}`, 300)}`);
  const more = workflows.length > MAX_LISTED ? [`and ${workflows.length - MAX_LISTED} more`] : [];
  return lines.length > 0 ? ["\n\nSaved, to run by name:", ...lines, ...more].join("\n") : "";
}

export function launched(runId: string, scriptPath: string | undefined): string {
  return [
    "status: async_launched",
    `runId: ${runId}`,
    ...(scriptPath ? [`scriptPath: ${scriptPath}`] : []),
    "It runs in the background, and you will be notified when it ends. Do not poll it or repeat its work. TaskStop and TaskOutput take the runId.",
  ].join("\n");
}

export function startedByPerson(name: string, runId: string): string {
  return `<system-reminder>That command has started the workflow ${name} (runId: ${runId}), so do not start it or do its work. Say in a line that it is running, and end your turn. When its notification comes, give the user its result.</system-reminder>`;
}

export const RUN_TASK = "Run the script.";
export const RUN_AGAIN = "Run the script again.";
export const CARRY_ON = "You were interrupted. Carry on with your task from where you were.";
