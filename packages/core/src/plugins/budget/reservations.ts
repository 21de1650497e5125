import type { BudgetService } from "@covey/contracts";
import { type Agent, NO_USAGE } from "@covey/contracts";
import type { Admission, Budget } from "./budget.js";
import { RESERVATIONS } from "./notes.js";
import { mostFor } from "./quote.js";

/** Reserves budget for model calls that are made in another process. What they cost is charged as it is reported. */
export class Reservations implements BudgetService {
  readonly #budget: Budget;
  readonly #admissions = new Map<string, Admission>();

  constructor(budget: Budget) {
    this.#budget = budget;
  }

  recover(agents: Iterable<Agent>): void {
    for (const agent of agents) {
      for (const [id, { quote, maxOutputTokens }] of Object.entries(openOf(agent))) {
        const release = this.#budget.reserve(this.#budget.ledgersOver(agent), mostFor(quote, maxOutputTokens));
        this.#admissions.set(id, { maxOutputTokens, release, fallShort() {} });
      }
    }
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
