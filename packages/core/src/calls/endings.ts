import type { Agent, Middleware } from "@covey/contracts";
import { OUTPUT_WAS_CUT } from "../prompts/reminders.js";

const MAX_CONTINUATIONS = 3;

/** Posts a reminder, unless this run has had `limit` of its kind. The count is in the log, so a crash does not reset it. */
export async function remind(agent: Agent, kind: string, limit: number, text: string): Promise<boolean> {
  const sent = remindersSent(agent, kind);
  if (sent >= limit) return false;
  agent.note(reminderNote(agent, kind), sent + 1);
  await agent.post({ id: `${kind}:${agent.state.seq}`, kind: "reminder", content: [{ type: "text", text }] });
  return true;
}

export function remindersSent(agent: Agent, kind: string): number {
  return Number(agent.state.notes.get(reminderNote(agent, kind)) ?? 0);
}

function reminderNote({ state }: Agent, kind: string): string {
  return `reminded:${kind}:${state.runs}`;
}

/** A reply that the output limit cut, or that the model refused to give, is not an answer. */
export const endings: Middleware = {
  name: "endings",
  async run(run, next) {
    for (;;) {
      const outcome = await next(run);
      const stop = outcome.status === "completed" && !("value" in outcome) && run.agent.state.lastReply?.stop;
      if (stop === "refusal") {
        return { ...outcome, status: "failed", cause: { code: "refusal", message: "The model refused to go on." } };
      }
      if (stop !== "length") return outcome;
      if (await remind(run.agent, "output cut", MAX_CONTINUATIONS, OUTPUT_WAS_CUT)) continue;
      const message = "Its replies kept reaching the model's output limit.";
      return { ...outcome, status: "partial", cause: { code: "output_limit", message } };
    }
  },
};
