import { type AgentDefinition, type Tool, textOutput, z } from "@covey/contracts";
import { TASK_DESCRIPTION } from "./prompts.js";

const promptInput = z.object({ prompt: z.string().trim().min(1).describe(TASK_DESCRIPTION) });

/** Calls a child as `Agent` would. The result is the child's answer alone. */
export function childTool({ name, description, input }: AgentDefinition): Tool {
  return {
    name,
    description: description?.trim() || `Gives a task to the agent ${name}.`,
    input: input ?? promptInput,
    effect: "coordinate",
    access: () => [{ kind: "agent", name }],
    async run(given, { agent: parent, host, key, callId, signal, wait }) {
      const profile = host.profile(name);
      const prompt = input ? JSON.stringify(given) : promptInput.parse(given).prompt;
      const { outputSchema } = profile;
      const child = await host.spawn({ parent, key, callId, profile, prompt, description: name, outputSchema });
      const output = await wait(host.resultOf(child, signal));
      const outcome = output.takes === undefined ? undefined : parent.state.inbox.get(output.takes)?.outcome;
      if (!outcome) return output;
      const { status, text, cause } = outcome;
      if (status === "completed") return { ...output, ...textOutput(text.trim() || `${name} gave an empty answer.`) };
      const said = text.trim() && `\nIts last text: ${text}`;
      return { ...output, ...textOutput(`${name} did not finish. ${cause?.message ?? ""}${said}`, true) };
    },
  };
}
