import { definePlugin, type Plugin } from "@covey/contracts";
import { agentTools } from "./agent-tool.js";
import { forks } from "./fork.js";
import { lifetimes } from "./lifetimes.js";
import { lostTools } from "./lost-tools.js";
import { messageTools } from "./messages.js";
import { overruledModels } from "./overruled-model.js";
import { progressSummaries } from "./progress.js";
import { tasksSection } from "./restate.js";
import { taskTools } from "./task-tools.js";

/** `Agent` and the tools that manage what it starts. */
export function delegationPlugin(): Plugin {
  return definePlugin({
    name: "covey:delegation",
    required: true,
    sections: [tasksSection],
    middleware: [forks, overruledModels, progressSummaries, lifetimes],
    tools: [...agentTools(), ...messageTools(), ...taskTools()],
    setup: (host) => ({ middleware: [lostTools(host)] }),
  });
}
