// A session is often resumed just because its provider failed, or in a shell that lacks a key.

import { isDeepStrictEqual } from "node:util";
import { CoveyError, type Driver, type ModelRef, messageOf, modelName } from "@covey/contracts";
import { onlyDelegates } from "@covey/internal";
import type { LiveAgent } from "../kernel/agent.js";
import type { Runtime } from "./runtime.js";

/** Stored children take the present override. With none, those that had their parent's model follow it to its new one. */
export async function updateChildModels(runtime: Runtime, root: LiveAgent, rootWas: ModelRef): Promise<void> {
  if (runtime.environment.isWorker) return;
  const changes = [...modelChanges(runtime, root, rootWas, root.state.spec.model)];
  // Those with work change at once. There may be very many others, and each comes into memory to be changed.
  for (const { child, model } of changes.sort((a, b) => Number(b.child.active) - Number(a.child.active))) {
    if (!child.active) await runtime.ended.idle();
    child.append({ type: "changed", spec: { model } });
  }
}

function* modelChanges(
  runtime: Runtime,
  parent: LiveAgent,
  parentWas: ModelRef,
  inherited: ModelRef,
): Generator<{ child: LiveAgent; model: ModelRef }> {
  const { models, configuration, registry } = runtime;
  const hasParentChanged = !isDeepStrictEqual(parentWas, inherited);
  if (!hasParentChanged && !configuration.settings.subagentModel) return;
  for (const child of parent.children) {
    const { spec, forkAt } = child.state;
    const isLocal = ({ name, needsModel }: Driver): boolean => needsModel === true && name === spec.driver;
    if (spec.driver && !onlyDelegates(spec) && !registry.drivers.some(isLocal)) continue;
    const profile = configuration.profiles.find(({ name }) => name === spec.type);
    const override = forkAt !== undefined ? undefined : configuration.settings.subagentModel;
    const follows = hasParentChanged && modelName(spec.model) === modelName(parentWas);
    const model =
      override || follows
        ? models.resolve(override ?? profile?.model ?? "inherit", inherited, profile?.thoughtLevel)
        : spec.model;
    if (!isDeepStrictEqual(model, spec.model)) yield { child, model };
    if (child.children.length > 0) yield* modelChanges(runtime, child, spec.model, model);
  }
}

/** Throws before anything runs, since an agent that could not call its model would fail, and its work with it. */
export function assertResumable(runtime: Runtime): void {
  const { root, tree, models } = runtime;
  const unfinished = [...tree.loaded].filter(({ active }) => active);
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
