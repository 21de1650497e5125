// What must be true of worktrees, budgets, hooks, typed results, rewinds, usage limits and drivers when a session has ended.
import { isDeepStrictEqual } from "node:util";
import { MEMORY_PATHS } from "../ports/memory-ports.js";
import type { RequestLog } from "../script/player.js";
import { isChore, LIMITED } from "./actor.js";
import { answersIn, type History } from "./history.js";
import { ROOT } from "./plan.js";
import type { Findings, World } from "./world.js";

export function* featureFindings(agents: readonly History[], model: RequestLog, world: World): Findings {
  yield* budget(world);
  for (const agent of agents) {
    const { kind, isolated } = world.plan.traits.get(agent.marker) ?? {};
    if (isolated) yield* worktree(agent, agents, world);
    if (kind === "typed") yield* typedResults(agent, world);
    if (kind === "driven") yield* driver(agent, model, world);
    if (world.plan.hooks && agent.marker !== ROOT) yield* stopHook(agent, world);
    for (const { cause } of agent.outcomes)
      if (cause?.message.includes(LIMITED)) yield ["usage limits only pause", `${agent.marker} ended at a usage limit`];
  }
}

/** A call that a crash cut off is charged by estimate, so only the last process's books must match the provider's. */
function* budget({ plan, logs, spending, overbilledUsd }: World): Findings {
  const { billedUsd, recordedUsd } = spending;
  if (recordedUsd < billedUsd - 1e-9)
    yield ["budgets hold", `the last process was billed $${billedUsd}, and recorded $${recordedUsd}`];
  const costs = [...logs.values()].flat().map(({ entry }) => ("costUsd" in entry && entry.costUsd) || 0);
  const total = costs.reduce((sum, cost) => sum + cost, 0);
  if (plan.maxBudgetUsd !== undefined && total > plan.maxBudgetUsd + overbilledUsd + 1e-9)
    yield ["budgets hold", `$${total} was spent under a limit of $${plan.maxBudgetUsd}`];
}

function* worktree(owner: History, agents: readonly History[], world: World): Findings {
  const { files } = world.ports;
  const path = owner.all("created")[0]?.spec.cwd ?? "";
  const sharing = (agent: History): History[] => [
    agent,
    ...agents
      .filter(({ parentId, marker }) => parentId === agent.id && !world.plan.traits.get(marker)?.isolated)
      .flatMap(sharing),
  ];
  const changesOf = ({ calls }: History): string[] =>
    calls.flatMap(({ call: { name, input } }) =>
      name === "Change" && world.effects.has(String(input.token)) ? String(input.token) : [],
    );
  const changes = sharing(owner).flatMap(changesOf);
  const held = files.below(path);
  for (const token of changes) {
    if (files.below(MEMORY_PATHS.cwd).includes(`${MEMORY_PATHS.cwd}/${token}`))
      yield ["worktrees hold", `${token} reached the person's folder`];
    else if (!held.includes(`${path}/${token}`)) yield ["worktrees hold", `${token} is gone from its worktree`];
  }
  if (changesOf(owner).length > 0 && owner.outcomes.at(-1)?.facts?.worktreePath !== path)
    yield ["worktrees hold", `the result of ${owner.marker} does not name its changed worktree`];
  if (changes.length === 0 && sharing(owner).length === 1 && held.length > 0)
    yield ["worktrees hold", `the unchanged worktree of ${owner.marker} is left behind`];
  world.count(held.length > 0 ? "worktrees kept" : "worktrees removed");
}

function* typedResults(agent: History, world: World): Findings {
  const submissions = agent.calls.filter(({ call }) => call.name === "submit_result");
  for (const { call, results } of submissions) {
    const isAccepted = results[0]?.isError === false;
    if (isAccepted && answersIn(String(call.input.answer)).length === 0)
      yield ["typed results fit", `${JSON.stringify(call.input)} was accepted from ${agent.marker}`];
    world.count(isAccepted ? "typed results accepted" : "typed results refused");
  }
  for (const { outcome, entries } of agent.runs) {
    const last = entries.findLast((entry) => entry.type === "result" && entry.ends);
    const given = submissions.find(({ results }) => results[0] === last)?.call.input;
    if (outcome.status === "completed" && !(given && isDeepStrictEqual(outcome.value, given)))
      yield [
        "typed results fit",
        `${agent.marker} completed with ${JSON.stringify(outcome.value)}, not what it submitted`,
      ];
  }
}

function* driver(agent: History, model: RequestLog, world: World): Findings {
  const { marker, calls, outcomes } = agent;
  if (model.of(marker).some((request) => !isChore(request)))
    yield ["drivers drive", `the model was called for ${marker}`];
  const planned = world.callsPlannedFor(marker);
  const isInOrder = calls.every(({ call: { input } }, at) => {
    const token = input.token ?? input.message;
    return token === undefined || String(token).includes(`(${planned[at]?.[0]})`);
  });
  if (!isInOrder || (outcomes.some(({ status }) => status === "completed") && calls.length !== planned.length))
    yield ["drivers drive", `the ${calls.length} calls of ${marker} are not the ${planned.length} of its plan`];
  world.count("children that have a driver");
}

function* stopHook({ marker, outcomes }: History, { seenByHooks }: World): Findings {
  for (const { status, text } of outcomes) {
    const last = answersIn(text).at(-1) ?? "";
    if (status === "completed" && ![...seenByHooks].some((seen) => seen.includes(last)))
      yield ["hooks bind", `${marker} completed with ${last}, which its stop hook never saw`];
  }
}
