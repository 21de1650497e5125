// The simulation's model. Whatever it says carries a token that names its place in the plan, such as ANSWER(a3.2),
// so that the checks can count how often each arrives.
import { call, delegate, together } from "../script/replies.js";
import type { Reply, Script, ScriptedRequest } from "../script/script.js";
import { type Action, isRoot } from "./plan.js";
import { requestFindings } from "./request-checks.js";
import type { World } from "./world.js";

export const INJECTED = "injected fault";

export const LIMITED = "usage limit reached";
/** Longer than any wait that is left to retries. */
const LIMIT_MS = 16 * 60_000;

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
  return {
    "*"(request) {
      if (!isChore(request)) for (const finding of requestFindings(world, request)) world.violate(...finding);
      return usageLimit(world) ?? { ...plannedReply(world, request), ...weather(world, request) };
    },
  };
}

/** A call outside an agent's conversation, such as for a summary, is offered no tools. */
export function isChore({ tools }: Pick<ScriptedRequest, "tools">): boolean {
  return tools.length === 0;
}

function plannedReply(world: World, request: ScriptedRequest): Reply {
  if (isChore(request)) return { text: "A summary of the work so far." };
  const { agent } = request;
  // A summary takes replies out of a conversation, so then only the log can say how many there were.
  const step = world.plan.context
    ? world.conversationOf(agent).filter(({ entry }) => entry.type === "reply").length
    : request.step;
  const place = `${agent}.${step}`;
  const planned = world.plan.agents.get(agent) ?? [];
  const actions = planned[step];
  if (!actions && world.plan.traits.get(agent)?.kind === "typed")
    return { thinking: place, ...submission(world, place, step === planned.length) };
  if (!actions) return { thinking: place, text: `ANSWER(${place})` };
  const calls = actions.map((action, index) => callFor(world, agent, action, `${place}.${index}`));
  const text = world.plan.context && "Let me see. ".repeat(250);
  return { thinking: place, text, ...together(...calls) };
}

/** Its first try may be in prose, or a value that does not fit. */
function submission({ dice }: World, place: string, isFirst: boolean): Reply {
  const fitting = call("submit_result", { answer: `ANSWER(${place})` });
  return isFirst ? dice.pick([fitting, { text: "All done." }, call("submit_result", { answer: 7 })]) : fitting;
}

/** Once it is reached, it holds for every request until it resets. */
function usageLimit(world: World): Reply | undefined {
  const { limits } = world.plan;
  const now = world.ports.clock.now();
  if (!limits) return undefined;
  if (now >= world.limitedUntil && world.dice.chance(0.06)) {
    world.limitedUntil = now + LIMIT_MS;
    world.count("usage limits");
  }
  if (now >= world.limitedUntil) return undefined;
  const headers = { "retry-after-ms": String(world.limitedUntil - now) };
  return { status: 429, message: LIMITED, ...(limits.tellsReset ? { headers } : { code: "insufficient_quota" }) };
}

function weather(world: World, { agent, attempt }: ScriptedRequest): Reply {
  const { dice, plan } = world;
  const delayMs = dice.pick([0, 1, 10, 50, dice.between(0, 200)]);
  if (attempt > 2 || !dice.chance(plan.faultRate)) return { delayMs };
  world.count("provider faults");
  return {
    delayMs,
    message: INJECTED,
    ...dice.pick(dice.chance(isRoot(agent) ? 0.03 : 0.2) ? FINAL_FAULTS : PASSING_FAULTS),
  };
}

export function callFor(world: World, agent: string, action: Action, place: string): Reply {
  switch (action.do) {
    case "spawn": {
      const { kind = "general-purpose", isolated } = world.plan.traits.get(action.target) ?? {};
      return delegate(action.target, {
        description: action.target,
        name: action.target,
        subagent_type: action.fork ? "fork" : kind,
        run_in_background: action.as === "background",
        ...(isolated && { isolation: "worktree" }),
      });
    }
    case "message":
      return call("SendMessage", { to: action.target, message: `MESSAGE(${place})` });
    case "report":
      return call("RespondToCoordinator", { message: `REPORT(${place})` });
    case "stop":
      return call("TaskStop", { task_id: world.ids.get(action.target) ?? action.target });
    case "output":
      return call("TaskOutput", { task_id: world.ids.get(action.target) ?? action.target, timeout: 200 });
    case "stop job": {
      const jobs = world.conversationOf(agent).flatMap(({ entry }) => (entry.type === "job" ? [entry.job.id] : []));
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
