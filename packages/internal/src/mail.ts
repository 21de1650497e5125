import type { Agent, AgentState, Mail } from "@covey/contracts";

export function hasWakingMail(state: AgentState, kind?: Mail["kind"]): boolean {
  for (const mail of state.inbox.values()) if (!mail.quiet && (!kind || mail.kind === kind)) return true;
  return false;
}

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
