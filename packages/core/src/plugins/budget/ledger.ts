import type { Agent } from "@covey/contracts";

/** A limit on spending, with what is spent and what calls in flight could still cost. */
export interface Ledger {
  limitUsd: number;
  spentUsd: number;
  reservedUsd: number;
  calls: number;
  /** Says which limit this is, and how to raise it. */
  exhausted: string;
}

export function freeIn({ limitUsd, spentUsd, reservedUsd }: Ledger): number {
  return limitUsd - spentUsd - reservedUsd;
}

export function overshootOf({ limitUsd, spentUsd }: Ledger): string | undefined {
  if (spentUsd <= limitUsd + 1e-9) return undefined;
  return `The limit of $${limitUsd} was exceeded: $${Number(spentUsd.toPrecision(4))} has been spent.`;
}

export function treeLedger(limitUsd: number, agents: Iterable<Agent>): Ledger {
  const exhausted = `The budget of $${limitUsd} is used up, or too nearly so for another call. Go on with a higher --max-budget-usd.`;
  return { limitUsd, spentUsd: costOf([...agents]), reservedUsd: 0, calls: 0, exhausted };
}

/** A profile's cap holds for one run, with all that the run delegates. */
export function runLedger(limitUsd: number, agent: Agent): Ledger {
  const { runCostUsd, runningSince = 0 } = agent.state;
  const below = descendants(agent).filter(({ state }) => state.createdAt >= runningSince);
  return { ...runCap(limitUsd, agent), spentUsd: runCostUsd + costOf(below), reservedUsd: 0, calls: 0 };
}

export function runCap(limitUsd: number, { state }: Agent): Pick<Ledger, "limitUsd" | "exhausted"> {
  return {
    limitUsd,
    exhausted: `The cap of $${limitUsd} for one run of ${state.spec.type} (maxBudgetUsd) is used up.`,
  };
}

function costOf(agents: readonly Agent[]): number {
  return agents.reduce((sum, { state }) => sum + (state.costUsd ?? 0), 0);
}

function descendants({ children }: Agent): Agent[] {
  return children.flatMap((child) => [child, ...descendants(child)]);
}
