// When the root's model is switched, a child follows only once it has work, since a session may have very many that
// have ended. Until then, its ancestors' notes say what it has missed.

import { isDeepStrictEqual } from "node:util";
import { type Agent, type Driver, defineNote, type ModelRef, modelName, z } from "@covey/contracts";
import { onlyDelegates } from "@covey/internal";
import type { LiveAgent } from "../kernel/agent.js";
import type { SessionCore } from "./session-core.js";

const switchesSchema = z.object({
  /** How many of the session's switches the agent's model reflects. */
  count: z.number(),
  /** Those that changed its model, counted from 1. */
  changes: z.array(z.object({ number: z.number(), from: z.custom<ModelRef>(), to: z.custom<ModelRef>() })),
});
type Switches = z.infer<typeof switchesSchema>;

export const MODEL_SWITCHES = defineNote("model-switches", switchesSchema);

function switchesOf(agent: Agent): Switches {
  return MODEL_SWITCHES.get(agent) ?? { count: 0, changes: [] };
}

/** The notes of a new child, which earlier switches do not concern. */
export function switchesSeenBy(parent: Agent): Record<string, Switches> {
  const { count } = switchesOf(parent);
  return count > 0 ? { [MODEL_SWITCHES.name]: { count, changes: [] } } : {};
}

/** Present children take the override. With none, those that had their parent's model follow it to its new one. */
export function switchChildModels(runtime: SessionCore, rootWas: ModelRef): void {
  const { root, configuration } = runtime;
  const { model } = root.state.spec;
  const hasChanged = !isDeepStrictEqual(rootWas, model);
  if (root.children.length === 0 || !(hasChanged || configuration.settings.subagentModel)) return;
  const { count, changes } = switchesOf(root);
  if (hasChanged) changes.push({ number: count + 1, from: rootWas, to: model });
  MODEL_SWITCHES.set(root, { count: count + 1, changes });
  for (const agent of runtime.tree.loaded) if (agent.active) followSwitches(runtime, agent);
}

/** Gives an agent the model that it is due. The promise, if there is a change, resolves when that is durable. */
export function followSwitches(runtime: SessionCore, agent: LiveAgent): Promise<void> | undefined {
  if (switchesOf(agent).count >= switchesOf(runtime.root).count) return undefined;
  const due = dueTo(runtime, agent);
  if (!due) return undefined;
  const { model, ...switches } = due;
  if (!isDeepStrictEqual(model, agent.state.spec.model)) agent.append({ type: "changed", spec: { model } });
  return MODEL_SWITCHES.set(agent, switches);
}

/** Undefined for an agent whose model is called elsewhere, and for its descendants. */
function dueTo(runtime: SessionCore, agent: LiveAgent): (Switches & { model: ModelRef }) | undefined {
  const { models, configuration, registry } = runtime;
  const { spec, forkAt } = agent.state;
  const due = { ...switchesOf(agent), model: spec.model };
  if (!agent.parent) return due;
  const isLocal = ({ name, needsModel }: Driver): boolean => needsModel === true && name === spec.driver;
  if (spec.driver && !onlyDelegates(spec) && !registry.drivers.some(isLocal)) return undefined;
  const parent = dueTo(runtime, agent.parent);
  if (!parent || parent.count === due.count) return parent && due;

  const profile = configuration.profiles.find(({ name }) => name === spec.type);
  const change = (number: number, text: string, inherited: ModelRef): void => {
    const to = models.resolve(text, inherited, profile?.thoughtLevel);
    if (!isDeepStrictEqual(to, due.model)) due.changes.push({ number, from: due.model, to });
    due.model = to;
  };
  const override = forkAt === undefined ? configuration.settings.subagentModel : undefined;
  if (override) change(parent.count, override, parent.model);
  else {
    for (const { number, from, to } of parent.changes) {
      if (number > due.count && modelName(from) === modelName(due.model))
        change(number, profile?.model ?? "inherit", to);
    }
  }
  return { ...due, count: parent.count };
}
