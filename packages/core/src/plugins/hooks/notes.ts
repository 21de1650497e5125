import { defineNote, type HookBinding, z } from "@covey/contracts";

/** On a child: the run for which SubagentStart has fired. */
export const STARTED = defineNote("hook.started", z.number());
/** On the root, by hook: that a `once` hook has run. */
export const RAN = defineNote("hook.ran", z.boolean());
/** The skills with hooks that an agent has used. Their hooks are kept too, for when a skill is gone. */
export const SKILL_HOOKS = defineNote(
  "hook.skills",
  z.array(z.object({ name: z.string(), bindings: z.array(z.custom<HookBinding>()), needTrust: z.boolean() })),
  { inherit: true },
);
/** On the child that an `agent` hook started: the agent that it judges. */
export const JUDGES = defineNote("hook.judges", z.string());
