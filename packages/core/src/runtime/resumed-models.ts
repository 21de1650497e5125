// A session is often resumed just because its provider failed, or in a shell that lacks a key.

import { CoveyError, messageOf } from "@covey/contracts";
import { followSwitches } from "./model-switches.js";
import type { Runtime } from "./runtime.js";

/** Throws before anything runs, since an agent that could not call its model would fail, and its work with it. */
export function assertResumable(runtime: Runtime): void {
  const { root, tree, models } = runtime;
  const unfinished = [...tree.loaded].filter(({ active }) => active);
  if (unfinished.length === 0 || runtime.environment.isWorker) return;
  if (runtime.needsModel(root.state.spec)) models.assertUsable(root.state.spec.model);
  for (const agent of unfinished.filter(({ state }) => runtime.needsModel(state.spec))) {
    // One that was woken since the session opened has not yet begun its run.
    followSwitches(runtime, agent);
    try {
      models.assertUsable(agent.state.spec.model);
    } catch (cause) {
      const advice = "An unfinished child needs it. To give that another model, resume with --subagent-model.";
      throw new CoveyError(`${messageOf(cause)}\n${advice}`, { code: "auth", cause });
    }
  }
}
