import { definePlugin, type Plugin } from "@covey/contracts";
import { endings } from "./endings.js";
import { idleTimeout } from "./idle-timeout.js";

/** Deals with a model that falls silent, is cut off or refuses. */
export function endingsPlugin(): Plugin {
  return definePlugin({ name: "covey:endings", required: true, middleware: [idleTimeout, endings] });
}
