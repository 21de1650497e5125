import { definePlugin, type Plugin } from "@covey/contracts";
import { GENERAL_PURPOSE } from "@covey/internal";
import { ASSISTANT } from "./prompts.js";

/** No agent is told of Covey, of software or of the machine: its own prompt is the whole of it. */
export function blankPlugin(): Plugin {
  return definePlugin({
    name: "covey:blank",
    required: true,
    agents: [{ name: GENERAL_PURPOSE, description: "An assistant for any task.", prompt: ASSISTANT }],
    middleware: [
      {
        name: "blank",
        phase: "inner",
        prepare(draft) {
          draft.instructions ??= draft.profile?.prompt ?? ASSISTANT;
        },
      },
    ],
  });
}
