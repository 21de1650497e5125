import { definePlugin, type Plugin } from "@covey/contracts";
import { cachePlanner } from "./planner.js";

export function cachePlugin(): Plugin {
  return definePlugin({
    name: "covey:cache",
    required: true,
    setup: ({ ports }) => ({ middleware: [cachePlanner(ports.clock)] }),
  });
}
