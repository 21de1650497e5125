import { definePlugin, type Plugin } from "@covey/contracts";
import { cachePlanner } from "./cache-planner.js";
import { compaction } from "./compaction.js";
import { endings } from "./endings.js";
import { idleTimeout } from "./idle-timeout.js";
import { retries } from "./retries.js";

export function compactionPlugin(): Plugin {
  return definePlugin({ name: "covey:compaction", setup: () => ({ middleware: [compaction()] }) });
}

export function cachePlugin(): Plugin {
  return definePlugin({ name: "covey:cache", setup: ({ ports }) => ({ middleware: [cachePlanner(ports.clock)] }) });
}

export function retriesPlugin(): Plugin {
  return definePlugin({ name: "covey:retries", setup: ({ ports }) => ({ middleware: [retries(ports.clock)] }) });
}

/** Deals with a model that falls silent, is cut off or refuses. */
export function endingsPlugin(): Plugin {
  return definePlugin({ name: "covey:endings", middleware: [idleTimeout, endings] });
}
