import type { Plugin } from "@covey/contracts";
import { testCovey } from "../covey/test-covey.js";
import { scriptedModel } from "../model/scripted-model.js";
import { call } from "../script/replies.js";
import { type Reply, replyTo, type Script } from "../script/script.js";
import { actor } from "./actor.js";
import { warmUp } from "./features.js";
import { ROOT } from "./plan.js";
import { type SimulationReport, tellStory } from "./simulate.js";
import { completedPrompts, workflowFindings } from "./workflow-checks.js";
import { ADDED, editedScript, planWorkflow, RUN } from "./workflow-plan.js";
import { World } from "./world.js";

let warmed: Promise<unknown> | undefined;

/**
 * As `simulate`, for a root that runs a workflow, and then resumes it with an edited script. `plugins` must have the
 * one that gives `Workflow`. It checks that a replay takes the first path, and that no step is paid for twice.
 */
export async function simulateWorkflow(seed: number, plugins: readonly Plugin[]): Promise<SimulationReport> {
  warmed ??= loadEngine(plugins);
  await Promise.all([warmed, warmUp()]);
  const world = new World(seed, false);
  const { plan, dice } = world;
  plan.agents.clear();
  Object.assign(plan, { context: undefined, interventions: 0, slowHooks: false, hooks: dice.chance(0.25) });
  if (dice.chance(0.25)) plan.limits = { tellsReset: dice.chance(0.7), waits: dice.chance(0.5) };
  plan.subagents = { ...plan.subagents, maxDepth: 1 };
  const script = planWorkflow(plan, dice);
  plan.agents.set(ADDED, []);
  const model = scriptedModel(workflowActor(world, script), { clock: world.ports.clock });
  return tellStory(world, model, plugins, () => {
    for (const finding of workflowFindings(world, model)) world.violate(...finding);
  });
}

/** Loading takes real time, in which virtual time would run on. */
async function loadEngine(plugins: readonly Plugin[]): Promise<void> {
  const script = 'export const meta = { name: "warm-up", description: "" }; await agent("Warm up.");';
  const session = { onApproval: () => ({ decision: "allow" }) as const };
  const covey = await testCovey({ plugins, session, script: { root: [call("Workflow", { script })] } });
  await covey.run().finally(covey.close);
}

function workflowActor(world: World, script: string): Script {
  const children = actor(world);
  const entriesOf = (marker: string) => world.logOf(marker).map(({ entry }) => entry);
  return {
    // It asks again when the person declines.
    [ROOT]({ heard }): Reply {
      const launches = heard.split("async_launched").length - 1;
      const results = heard.split("<task-notification>").length - 1;
      if (launches === 0) return call("Workflow", { script });
      if (launches > 1 || results === 0) return { text: "Waiting." };
      return call("Workflow", { script: editedScript(completedPrompts(world)), resumeFromRunId: world.ids.get(RUN) });
    },
    "*"(request) {
      const stored = entriesOf(request.agent).filter(({ type }) => type === "reply").length;
      if (request.step < stored)
        world.violate("steps are taken once", `${request.agent}.${request.step} was paid for again`);
      return replyTo(request, children);
    },
  };
}
