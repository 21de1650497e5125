import { type Agent, NO_USAGE } from "@covey/contracts";
import type { Admission, Budget } from "./budget.js";
import { mostFor, type Quote } from "./quote.js";

/** An agent's open loans. Their calls outlive this process, so they are reserved again when it resumes. */
const LOANS_NOTE = "budget.loans";

interface Loan {
  model: string;
  quote: Quote;
  maxOutputTokens: number;
}

/** Reserves budget for model calls that are made in another process. What they cost is charged as it is reported. */
export class Loans {
  readonly #budget: Budget;
  readonly #admissions = new Map<string, Admission>();

  constructor(budget: Budget) {
    this.#budget = budget;
  }

  recover(agents: Iterable<Agent>): void {
    for (const agent of agents) {
      for (const [id, { quote, maxOutputTokens }] of Object.entries(openLoans(agent))) {
        const release = this.#budget.reserve(this.#budget.ledgersOver(agent), mostFor(quote, maxOutputTokens));
        this.#admissions.set(id, { maxOutputTokens, release, fallShort() {} });
      }
    }
  }

  /** Whether any limit binds the agent. */
  areNeededBy(agent: Agent): boolean {
    return this.#budget.ledgersOver(agent).length > 0;
  }

  /** Gives the output limit that the call may have. `id` is unique in the session, and asking twice lends once. */
  async lend(agent: Agent, id: string, wanted: Loan, signal: AbortSignal): Promise<number> {
    const known = openLoans(agent)[id];
    if (known) return known.maxOutputTokens;
    const ledgers = this.#budget.ledgersOver(agent);
    const admission = await this.#budget.admit(ledgers, wanted.quote, wanted.maxOutputTokens, signal);
    if (signal.aborted) admission.release(0);
    signal.throwIfAborted();
    const { maxOutputTokens } = admission;
    this.#admissions.set(id, admission);
    await agent.note(LOANS_NOTE, { ...openLoans(agent), [id]: { ...wanted, maxOutputTokens } });
    return maxOutputTokens;
  }

  charge(agent: Agent, costUsd: number): void {
    for (const ledger of this.#budget.ledgersOver(agent)) ledger.spentUsd += costUsd;
  }

  /** `cut`: the reply reached its output limit. `lost`: nobody knows what the call cost, so its input is charged. */
  repay(agent: Agent, id: string, end: "used" | "cut" | "lost"): void {
    const { [id]: loan, ...others } = openLoans(agent);
    const admission = this.#admissions.get(id);
    if (!loan || !admission) return;
    const costUsd = end === "lost" ? loan.quote.inputUsd : 0;
    if (end === "lost")
      agent.append({ type: "spent", purpose: "lost call", model: loan.model, usage: NO_USAGE, costUsd });
    if (end === "cut") admission.fallShort();
    agent.note(LOANS_NOTE, others);
    this.#admissions.delete(id);
    admission.release(costUsd);
  }

  idsOf(agent: Agent): string[] {
    return Object.keys(openLoans(agent));
  }
}

function openLoans({ state }: Agent): Record<string, Loan> {
  return (state.notes.get(LOANS_NOTE) ?? {}) as Record<string, Loan>;
}
