import type { Host } from "@covey/contracts";
import { pathOf } from "../names.js";
import { originOf } from "../record/calls.js";
import type { Writer } from "../record/writers.js";
import type { History, Scope } from "./history.js";

/** The running tasks whose changes these are, and those at work on the same files. A child's parents go on. */
export function affectedTasks(
  host: Host,
  writers: readonly Writer[],
  history: History,
  { covers, child }: Scope,
  paths: ReadonlySet<string>,
): string[] {
  const touches = (names: readonly string[]): boolean => names.some((name) => paths.has(pathOf(name)));
  const sharing = history.standing.filter(
    (change) => !change.unsure && touches(history.stepsOf([change]).map(({ name }) => name)),
  );
  const busy = new Set([
    // A server that merely ran at the time has no part in it.
    ...sharing.flatMap(({ by }) => by.flatMap(({ agent, job }) => (job && by.length > 1 ? [] : (job ?? agent)))),
    ...writers.flatMap(({ origin, named = [] }) => (origin && touches(named) ? (origin.job ?? origin.agent) : [])),
  ]);
  for (let above = host.agent(child?.parentId ?? ""); above; above = above.parent) busy.delete(above.id);
  const agents = [...host.agents()].filter(
    (agent) => agent.active && (agent.parent ? covers(originOf(agent, host)) || busy.has(agent.id) : !child),
  );
  const jobs = writers.flatMap(({ origin }) =>
    origin?.job && (covers(origin) || busy.has(origin.job)) ? origin.job : [],
  );
  return [...agents.map(({ id }) => id), ...jobs];
}
