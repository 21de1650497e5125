import type { Agent, Host, LogRecord, ToolCall, ToolOutput } from "@covey/contracts";

export interface PastCall {
  call: ToolCall;
  output: ToolOutput;
}

/** The calls that succeeded in an agent's conversation, however much of it has been compacted. A fork's include its parent's. */
export async function pastCalls(
  agent: Agent,
  host: Pick<Host, "log">,
  upTo = Number.POSITIVE_INFINITY,
): Promise<PastCall[]> {
  const records = (await host.log(agent.id)).filter(({ seq }) => seq <= upTo);
  const forkAt = records[0]?.entry.type === "created" ? records[0].entry.forkAt : undefined;
  const inherited = agent.parent && forkAt !== undefined ? await pastCalls(agent.parent, host, forkAt) : [];
  return [...inherited, ...callsIn(records)];
}

function callsIn(records: readonly LogRecord[]): PastCall[] {
  const open = new Map<string, ToolCall>();
  let done: (PastCall & { seq: number })[] = [];
  for (const { entry, seq } of records) {
    if (entry.type === "reply") for (const part of entry.parts) if (part.type === "call") open.set(part.id, part);
    if (entry.type === "rewound") done = done.filter((each) => each.seq < entry.to);
    if (entry.type !== "result") continue;
    const call = open.get(entry.callId);
    open.delete(entry.callId);
    if (call && !entry.isError) done.push({ call, output: entry, seq });
  }
  return done;
}
