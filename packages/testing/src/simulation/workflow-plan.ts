// A workflow's script, as a seed decides it. Each prompt says in which order the script had its answers until then,
// so that the checks can tell whether a replay took the same path.
import type { Dice } from "../ports/random.js";
import type { Action, Plan } from "./plan.js";

export const RUN = "simulated";
/** The call that only the edited script makes. */
export const ADDED = "added";

const OPENING = `export const meta = { name: "${RUN}", description: "A simulated workflow" };
const order = [];
const answers = {};
const ask = (label, prompt = "after " + order.join()) =>
  agent("[[" + label + "]] " + prompt, { label }).then((answer) => {
    order.push(label);
    answers[label] = answer;
    return label;
  });
const sleep = (label, ms) => new Promise((resolve) => setTimeout(() => resolve(order.push(label)), ms));
const running = [];`;

/** Gives the script, and adds its agents to the plan. */
export function planWorkflow(plan: Plan, dice: Dice): string {
  const labels = (): string[] => Array.from({ length: dice.between(1, 4) }, () => planChild(plan, dice));
  const stages = Array.from({ length: dice.between(1, 4) }, (_, stage) => {
    const first = JSON.stringify(labels());
    const kind = dice.pick(["parallel", "fixed", "pipeline", "race"]);
    if (kind === "parallel") return `await parallel(${first}.map((label) => () => ask(label)));`;
    if (kind === "fixed") return `await parallel(${first}.map((label) => () => ask(label, "alone")));`;
    if (kind === "race") {
      const timer = `sleep("timer${stage}", ${dice.pick([0, 30, 200, 2000])})`;
      return `running.push(...${first}.map((label) => ask(label))); await Promise.race([...running, ${timer}]);`;
    }
    const second = JSON.stringify(JSON.parse(first).map(() => planChild(plan, dice)));
    return `await pipeline(${first}, (label) => ask(label), (_, __, index) => ask(${second}[index]));`;
  });
  const body = stages.map((stage, index) => `phase("stage ${index}"); ${stage}`);
  return [OPENING, ...body, "await Promise.all(running);", "return { order, answers };"].join("\n");
}

/** Makes one new call first, and then these completed ones, in the opposite order. */
export function editedScript(prompts: ReadonlyMap<string, string>): string {
  const calls = [...prompts].reverse().map(([label, prompt]) => `await ask("${label}", ${JSON.stringify(prompt)});`);
  return [OPENING, `await ask("${ADDED}", "alone");`, ...calls, "return { order, answers };"].join("\n");
}

function planChild({ agents }: Plan, dice: Dice): string {
  const marker = `w${agents.size}`;
  const action = (): Action => ({ do: dice.pick(["look", "change"]), ms: dice.pick([0, 5, 40, 300]) });
  agents.set(
    marker,
    Array.from({ length: dice.between(0, 2) }, () => [action()]),
  );
  return marker;
}
