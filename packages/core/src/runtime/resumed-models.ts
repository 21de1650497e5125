// A session is often resumed just because its provider failed, or in a shell that lacks a key.

import { isDeepStrictEqual } from "node:util";
import { CoveyError, type ModelRef, messageOf, modelName } from "@covey/contracts";
import { onlyDelegates } from "@covey/internal";
import type { LiveAgent } from "../kernel/agent.js";
import type { Runtime } from "./runtime.js";

/** Stored children take the present override. With none, those that had their parent's model follow it to its new one. */
export function updateChildModels(runtime: Runtime, parent: LiveAgent, parentWas: ModelRef): void {
  if (runtime.environment.isWorker) return;
  const { models, configuration } = runtime;
  const inherited = parent.state.spec.model;
  for (const child of parent.children) {
    if (
      child.state.spec.driver &&
      !onlyDelegates(child.state.spec) &&
      !runtime.registry.drivers.some(({ name, needsModel }) => needsModel && name === child.state.spec.driver)
    )
      continue;
    const { type, model: was } = child.state.spec;
    const profile = configuration.profiles.find(({ name }) => name === type);
    const override = child.state.forkAt !== undefined ? undefined : configuration.settings.subagentModel;
    const follows = modelName(was) === modelName(parentWas) && !isDeepStrictEqual(parentWas, inherited);
    if (override || follows) {
      const model = models.resolve(override ?? profile?.model ?? "inherit", inherited, profile?.thoughtLevel);
      if (!isDeepStrictEqual(model, was)) child.append({ type: "changed", spec: { model } });
    }
    updateChildModels(runtime, child, was);
  }
}

/** Throws before anything runs, since an agent that could not call its model would fail, and its work with it. */
export function assertResumable(runtime: Runtime): void {
  const { root, tree, models } = runtime;
  const unfinished = [...tree.agents.values()].filter(({ active }) => active);
  if (unfinished.length === 0 || runtime.environment.isWorker) return;
  if (runtime.needsModel(root.state.spec)) models.assertUsable(root.state.spec.model);
  for (const agent of unfinished.filter(({ state }) => runtime.needsModel(state.spec))) {
    try {
      models.assertUsable(agent.state.spec.model);
    } catch (cause) {
      const advice = "An unfinished child needs it. To give that another model, resume with --subagent-model.";
      throw new CoveyError(`${messageOf(cause)}\n${advice}`, { code: "auth", cause });
    }
  }
}
