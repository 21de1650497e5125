import type { Agent } from "@covey/contracts";
import { IN_FLIGHT } from "./notes.js";

interface CallCost {
  /** What the call has cost so far. Resolves when that is durable. */
  set(costUsd: number): Promise<void>;
  end(): void;
}

const open = new WeakMap<Agent, Map<CallCost, number>>();

/** Counts a call in the agent's note. An agent may have several at once, such as one for each page that it fetches. */
export function trackCall(agent: Agent, model: string): CallCost {
  const calls = open.get(agent) ?? new Map<CallCost, number>();
  open.set(agent, calls);
  const note = (): Promise<void> => {
    const costUsd = [...calls.values()].reduce((sum, cost) => sum + cost, 0);
    return IN_FLIGHT.set(agent, calls.size > 0 ? { model, costUsd } : null);
  };
  const call: CallCost = {
    set(costUsd) {
      calls.set(call, costUsd);
      return note();
    },
    end() {
      calls.delete(call);
      note();
    },
  };
  return call;
}
