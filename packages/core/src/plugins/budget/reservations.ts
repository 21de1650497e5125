import type { BudgetService } from "@covey/contracts";
import { type Agent, NO_USAGE } from "@covey/contracts";
import type { Admission, Budget } from "./budget.js";
import type { Ledger } from "./ledger.js";
import { RESERVATIONS } from "./notes.js";
import { mostFor } from "./quote.js";

/** Reserves budget for model calls that are made in another process. What they cost is charged as it is reported. */
export class Reservations implements BudgetService {
  readonly #budget: Budget;
  readonly #admissions = new Map<string, Admission>();

  constructor(budget: Budget) {
    this.#budget = budget;
  }

  get isEmpty(): boolean {
    return this.#admissions.size === 0;
  }

  recover(agents: Iterable<Agent>): void {
    for (const agent of agents) {
      for (const [id, { quote, maxOutputTokens }] of Object.entries(openOf(agent))) {
        const release = this.#budget.reserve(this.#budget.ledgersOver(agent), mostFor(quote, maxOutputTokens));
        this.#admissions.set(id, { maxOutputTokens, release, fallShort() {} });
      }
    }
  }

  /**
   * A resumed agent that is queued cannot give back what it reserved, and whoever waited for that might hold the slot
   * that it needs. So until it has a slot, the money counts as spent and not as in flight.
   */
  onActivity(agent: Agent, isQueued: boolean): void {
    for (const [id, { quote, maxOutputTokens }] of Object.entries(openOf(agent))) {
      const before = this.#admissions.get(id);
      if (!before) continue;
      const [ledgers, amountUsd] = [this.#budget.ledgersOver(agent), mostFor(quote, maxOutputTokens)];
      const release = isQueued ? this.#setAside(ledgers, amountUsd) : this.#budget.reserve(ledgers, amountUsd);
      this.#admissions.set(id, { ...before, release });
      before.release(0);
    }
  }

  #setAside(ledgers: readonly Ledger[], amountUsd: number): Admission["release"] {
    for (const ledger of ledgers) ledger.spentUsd += amountUsd;
    return (spentUsd) => this.#budget.charge(ledgers, spentUsd - amountUsd);
  }

  limits(agent: Agent): boolean {
    return this.#budget.ledgersOver(agent).length > 0;
  }

  async reserve(
    agent: Agent,
    id: string,
    wanted: Parameters<BudgetService["reserve"]>[2],
    signal: AbortSignal,
  ): Promise<number> {
    const known = openOf(agent)[id];
    if (known) return known.maxOutputTokens;
    const ledgers = this.#budget.ledgersOver(agent);
    const admission = await this.#budget.admit(ledgers, wanted.quote, wanted.maxOutputTokens, signal);
    if (signal.aborted) admission.release(0);
    signal.throwIfAborted();
    const { maxOutputTokens } = admission;
    this.#admissions.set(id, admission);
    await RESERVATIONS.set(agent, { ...openOf(agent), [id]: { ...wanted, maxOutputTokens } });
    return maxOutputTokens;
  }

  charge(agent: Agent, costUsd: number): void {
    this.#budget.charge(this.#budget.ledgersOver(agent), costUsd);
  }

  release(agent: Agent, id: string, end: "used" | "cut" | "lost"): void {
    const { [id]: reserved, ...others } = openOf(agent);
    const admission = this.#admissions.get(id);
    if (!reserved || !admission) return;
    const costUsd = end === "lost" ? reserved.quote.inputUsd : 0;
    if (end === "lost")
      agent.append({ type: "spent", purpose: "lost call", model: reserved.model, usage: NO_USAGE, costUsd });
    if (end === "cut") admission.fallShort();
    RESERVATIONS.set(agent, others);
    this.#admissions.delete(id);
    admission.release(costUsd);
  }

  reservations(agent: Agent): string[] {
    return Object.keys(openOf(agent));
  }
}

function openOf(agent: Agent): NonNullable<ReturnType<typeof RESERVATIONS.get>> {
  return RESERVATIONS.get(agent) ?? {};
}
