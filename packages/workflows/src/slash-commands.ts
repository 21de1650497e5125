import { type Configuration, type Middleware, type SavedWorkflow, textOf } from "@covey/contracts";
import { looseName } from "@covey/internal";
import { startedByPerson } from "./prompts.js";
import { findWorkflow } from "./scripts/saved.js";

const SLASH_COMMAND = /^\s*\/([^\s/]+)(?:\s+(.*))?$/s;

/** `/name args` starts a saved workflow, unless a skill or command has that name. */
export const slashCommands: Middleware = {
  name: "workflows",
  phase: "observe",
  async prompt(submission, next) {
    const { host, content } = submission;
    const [, name, args] = SLASH_COMMAND.exec(textOf(content.slice(0, 1))) ?? [];
    const saved = name === undefined ? undefined : workflowCommand(host.configuration, name);
    if (!saved) return next(submission);
    // A hook may refuse the prompt.
    const blocks = await next(submission);
    const run = await (await import("./runs/launch.js")).startFromPrompt(submission, saved, args?.trim() || undefined);
    return [...blocks, { type: "text", text: startedByPerson(saved.name, run.id) }];
  },
};

function workflowCommand(configuration: Configuration, typed: string): SavedWorkflow | undefined {
  const names = configuration.skills.flatMap(({ name, aliases }) => [name, ...aliases]);
  return names.map(looseName).includes(looseName(typed)) ? undefined : findWorkflow(configuration, typed);
}
