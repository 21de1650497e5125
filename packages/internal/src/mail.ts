import { type Agent, type AgentState, defineNote, type Mail, type Note, z } from "@covey/contracts";

const REMINDERS = defineNote("reminded", z.number(), { mirror: true });

export function hasWakingMail(state: AgentState, kind?: Mail["kind"]): boolean {
  for (const mail of state.inbox.values()) if (!mail.quiet && (!kind || mail.kind === kind)) return true;
  return false;
}

/** Posts a reminder, unless this run has had `limit` of its kind. The count is in the log, so a crash does not reset it. */
export async function remind(agent: Agent, kind: string, limit: number, text: string): Promise<boolean> {
  const sent = remindersSent(agent, kind);
  if (sent >= limit) return false;
  reminderNote(agent, kind).set(agent, sent + 1);
  await agent.post({ id: `${kind}:${agent.state.seq}`, kind: "reminder", content: [{ type: "text", text }] });
  return true;
}

export function remindersSent(agent: Agent, kind: string): number {
  return reminderNote(agent, kind).get(agent) ?? 0;
}

function reminderNote({ state }: Agent, kind: string): Note<number> {
  return REMINDERS.at(`${kind}:${state.runs}`);
}
