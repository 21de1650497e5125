import type { Agent, Host, LogRecord, ToolCall, ToolOutput } from "@covey/contracts";
import { logPages } from "./log-pages.js";

/** What to keep of a call that succeeded, if anything. */
type Picker<Value> = (call: ToolCall, output: ToolOutput) => Value | undefined;

interface Reading<Value> {
  /** The last entry that has been read. */
  seq: number;
  forkAt?: number;
  open: Map<string, ToolCall>;
  picked: { seq: number; value: Value }[];
  rewinds: { seq: number; to: number }[];
}

/**
 * Gives a reader of the calls in an agent's conversation, however much of it has been compacted. A fork's include its
 * parent's. Every compaction asks again, so the reader takes up each log where it left off.
 */
export function pastCalls<Value>(pick: Picker<Value>): (agent: Agent, host: Host) => Promise<Value[]> {
  const readings = new WeakMap<Agent, Reading<Value>>();
  async function read(agent: Agent, host: Host, upTo = Number.POSITIVE_INFINITY): Promise<Value[]> {
    const reading: Reading<Value> = readings.get(agent) ?? { seq: 0, open: new Map(), picked: [], rewinds: [] };
    readings.set(agent, reading);
    await host.flush();
    for await (const page of logPages(host.ports.store, host.sessionId, agent.id, reading.seq))
      for (const record of page) add(reading, record, pick);
    const { forkAt, picked, rewinds } = reading;
    const own = picked.filter(
      ({ seq }) => seq <= upTo && !rewinds.some((each) => each.to <= seq && seq < each.seq && each.seq <= upTo),
    );
    const inherited = agent.parent && forkAt !== undefined ? await read(agent.parent, host, forkAt) : [];
    return [...inherited, ...own.map(({ value }) => value)];
  }
  return read;
}

function add<Value>(reading: Reading<Value>, { entry, seq }: LogRecord, pick: Picker<Value>): void {
  // Two forks may be reading their parent's log at once.
  if (seq <= reading.seq) return;
  reading.seq = seq;
  const { open } = reading;
  if (entry.type === "created") reading.forkAt = entry.forkAt;
  if (entry.type === "reply") for (const part of entry.parts) if (part.type === "call") open.set(part.id, part);
  if (entry.type === "rewound") reading.rewinds.push({ seq, to: entry.to });
  if (entry.type !== "result") return;
  const call = open.get(entry.callId);
  open.delete(entry.callId);
  const value = call && !entry.isError ? pick(call, entry) : undefined;
  if (value !== undefined) reading.picked.push({ seq, value });
}
