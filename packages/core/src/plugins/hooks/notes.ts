import { defineNote, z } from "@covey/contracts";

/** On a child: the run for which SubagentStart has fired. */
export const STARTED = defineNote("hook.started", z.number());
/** On the root, by hook: that a `once` hook has run. */
export const RAN = defineNote("hook.ran", z.boolean());
