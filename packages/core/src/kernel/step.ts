import type { Outcome } from "@covey/contracts";
import { hasWakingMail, unfinished } from "@covey/internal";
import type { OpenCall, State } from "./state.js";

export type Step =
  { do: "tools"; calls: OpenCall[] } | { do: "deliver" } | { do: "model" } | { do: "settle"; outcome: Outcome };

/** What an agent does next. It depends on the log alone, so recovery is just asking again. */
export function nextStep(state: State): Step {
  if (state.unanswered > 0) return { do: "tools", calls: [...state.open.values()].filter((open) => !open.result) };
  if (state.stopping !== undefined) return settle(unfinished(state, "stopped", "stopped", state.stopping));
  if (mustGoOn(state)) return { do: "deliver" };
  if (state.verdict) {
    return settle({ status: "completed", text: JSON.stringify(state.verdict.value), value: state.verdict.value });
  }
  if (!state.awaitsReply) return settle({ status: "completed", text: state.lastReply?.text ?? "" });

  const { maxTurns = Number.POSITIVE_INFINITY } = state.spec;
  if (state.turns >= maxTurns) {
    return settle(unfinished(state, "partial", "max_turns", `It reached its limit of ${maxTurns} model calls.`));
  }
  return { do: state.inbox.size > 0 ? "deliver" : "model" };
}

/** Whether mail keeps the agent from finishing. After a typed result, only a new prompt does. */
export function mustGoOn(state: State): boolean {
  return hasWakingMail(state, state.verdict ? "prompt" : undefined);
}

function settle(outcome: Outcome): Step {
  return { do: "settle", outcome };
}
