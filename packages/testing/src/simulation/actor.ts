// The simulation's model. Whatever it says carries a token that names its place in the plan, such as ANSWER(a3.2),
// so that the checks can count how often each arrives.
import { call, delegate, together } from "../script/replies.js";
import type { Reply, Script, ScriptedRequest } from "../script/script.js";
import { type Action, ROOT } from "./plan.js";
import type { World } from "./world.js";

export const INJECTED = "injected fault";

const PASSING_FAULTS: readonly [Reply, ...Reply[]] = [
  { status: 429, headers: { "retry-after": "1" } },
  { status: 529 },
  { status: 500 },
  { cut: true },
  { cut: "overloaded" },
];
/** These end an agent's run. The root meets them seldom, since the rest of its plan is then left undone. */
const FINAL_FAULTS: readonly [Reply, ...Reply[]] = [{ status: 400 }, { hang: true }, { cut: "stall" }];

export function actor(world: World): Script {
  return { "*": (request) => ({ ...plannedReply(world, request), ...weather(world, request) }) };
}

function plannedReply(world: World, { agent, step }: ScriptedRequest): Reply {
  const place = `${agent}.${step}`;
  const actions = world.plan.agents.get(agent)?.[step];
  if (!actions) return { thinking: place, text: `ANSWER(${place})` };
  const calls = actions.map((action, index) => callFor(world, agent, action, `${place}.${index}`));
  return { thinking: place, ...together(...calls) };
}

function weather(world: World, { agent, attempt }: ScriptedRequest): Reply {
  const { dice, plan } = world;
  const delayMs = dice.pick([0, 1, 10, 50, dice.between(0, 200)]);
  if (attempt > 2 || !dice.chance(plan.faultRate)) return { delayMs };
  world.count("provider faults");
  return {
    delayMs,
    message: INJECTED,
    ...dice.pick(dice.chance(agent === ROOT ? 0.03 : 0.2) ? FINAL_FAULTS : PASSING_FAULTS),
  };
}

function callFor(world: World, agent: string, action: Action, place: string): Reply {
  switch (action.do) {
    case "spawn":
      return delegate(action.target, {
        description: action.target,
        name: action.target,
        subagent_type: action.fork ? "fork" : "general-purpose",
        run_in_background: action.as === "background",
      });
    case "message":
      return call("SendMessage", { to: action.target, message: `MESSAGE(${place})` });
    case "report":
      return call("RespondToCoordinator", { message: `REPORT(${place})` });
    case "stop":
      return call("TaskStop", { task_id: world.ids.get(action.target) ?? action.target });
    case "output":
      return call("TaskOutput", { task_id: world.ids.get(action.target) ?? action.target, timeout: 200 });
    case "stop job": {
      const jobs = world.logOf(agent).flatMap(({ entry }) => (entry.type === "job" ? [entry.job.id] : []));
      return call("TaskStop", { task_id: jobs.at(-1) ?? "none" });
    }
    case "look":
      return call("Look", { token: `LOOK(${place})`, ms: action.ms });
    case "change":
      return call("Change", { token: `CHANGE(${place})`, ms: action.ms });
    case "job":
      return call("StartJob", { token: `JOB(${place})`, ms: action.ms });
  }
}
