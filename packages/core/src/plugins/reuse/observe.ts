// Makes an earlier child's calls again as the new child, so that its ceiling, hooks and sandbox apply to each.
import { type Confinement, CoveyError, type Host, type ModelCall, type Tool, type ToolOutput } from "@covey/contracts";
import { formatCall } from "@covey/internal";
import { inputFor, type Observation, resultDigest } from "./evidence.js";

const READING_TOOLS = new Set(["Read", "Glob", "Grep"]);
/** How a command starts in a skill, or in one of Gemini CLI's commands. */
const SKILL_COMMAND = /![`{]|```!/;

/** The first call that would not give what it gave, or that may not be made again. */
export async function firstChange(call: ModelCall, observations: readonly Observation[]): Promise<string | undefined> {
  for (const [index, observation] of observations.entries()) {
    const isSame = await holds(call, observation, `call_reuse_${index}`).catch(() => false);
    call.signal.throwIfAborted();
    if (!isSame) return formatCall({ type: "call", id: "", ...observation });
  }
  return undefined;
}

async function holds({ agent, host, signal }: ModelCall, observation: Observation, callId: string): Promise<boolean> {
  const { name, error } = observation;
  const { spec } = agent.state;
  const tool = host.tools().find((each) => each.name === name);
  // A call that was never made, for want of the tool or of a valid input, showed nothing.
  if (error?.startsWith("You have no tool named")) return !spec.prompt.tools.some((each) => each.name === name);
  if (!tool) return false;
  const parsed = tool.input.safeParse(inputFor(observation, spec), { jitless: true });
  if (!parsed.success) return error !== undefined;

  const { decision, reason } = await host.permissions.assess({ agent, tool, input: parsed.data });
  // Nobody is asked about a call that no model has made.
  if (decision !== "allow") return (decision === "deny" || !host.canAsk) && error?.includes(reason) === true;
  const safe = safeForm(tool, Object(parsed.data), host);
  if (!safe) return false;
  const output = await host.runStep(agent, safe, parsed.data, { callId, signal, wait: (work) => work });
  return resultDigest(name, output, spec) === observation.digest;
}

/** The tool, if its call can be repeated with no effect. */
function safeForm(tool: Tool, input: Record<string, unknown>, { configuration }: Host): Tool | undefined {
  if (READING_TOOLS.has(tool.name)) return tool;
  if (tool.name === "Skill") {
    const skill = configuration.skills.find(({ name, aliases }) => [name, ...aliases].includes(String(input.skill)));
    return skill && skill.context !== "fork" && !SKILL_COMMAND.test(skill.body) ? tool : undefined;
  }
  if (tool.name !== "Bash" || input.run_in_background) return undefined;
  const run: Tool["run"] = (given, context): ReturnType<Tool["run"]> | Promise<ToolOutput> => {
    if (!changesNothing(context.confinement)) throw new CoveyError("This command was not repeated, as it may write.");
    return tool.run(given, context);
  };
  return { ...tool, run };
}

function changesNothing({ sandbox, changes }: Confinement): boolean {
  if (changes?.length === 0) return true;
  return sandbox !== undefined && !sandbox.network && (sandbox.writable.length === 0 || sandbox.views !== undefined);
}
