import { definePlugin, type Plugin } from "@covey/contracts";
import { compaction } from "./compaction.js";

export function compactionPlugin(): Plugin {
  return definePlugin({ name: "covey:compaction", required: true, setup: () => ({ middleware: [compaction()] }) });
}
