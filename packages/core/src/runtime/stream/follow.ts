import type { LogRecord, StreamEvent, StreamRequest } from "@covey/contracts";
import { type EntrySource, followEntries, interruptible, openCursor } from "@covey/internal";
import { isRunning } from "../../kernel/state.js";
import { ROOT_ID } from "../drafts.js";
import { PackedState } from "../ended/packed-state.js";
import { Packer } from "../ended/packer.js";
import { storedAgents } from "../ended/stored-agents.js";
import { streamEventOf, streamRequestOf } from "./events.js";

/** Where the logs end, as far as they were read. */
interface Ends {
  seqs: Map<string, number>;
  /** Whether the root is at work, or a child that will report to it. */
  isBusy: boolean;
  requests: StreamRequest[];
}

/**
 * A session's stream after a cursor, for a reader that need not hold the session. `on` must give each entry as it is
 * committed. It ends once all is read and nothing runs, so it waits while a run is paused or its process is dead.
 */
export function followSession(
  source: EntrySource,
  { after, signal }: { after?: string; signal?: AbortSignal } = {},
): AsyncIterableIterator<StreamEvent> {
  return interruptible(async function* (left) {
    const { store, sessionId } = source;
    const cursor = await openCursor(store, sessionId, after);
    let ends = await endsOf(source);
    /** The agents whose last entry has yet to come. */
    const behind = new Set<string>();
    let hasNews = false;
    for await (const record of cursor.unread()) {
      cursor.advance(record);
      if (!isBeyond(ends, record)) behind.add(record.agentId);
      hasNews ||= streamEventOf({ type: "entry", ...record }) !== undefined && !isBeyond(ends, record);
    }
    if (!hasNews && !ends.isBusy) return;
    yield { type: "start", sessionId, requests: ends.requests };

    const stop = signal ? AbortSignal.any([signal, left]) : left;
    for await (const event of followEntries(source, { after, signal: stop })) {
      const shown = streamEventOf(event);
      if (shown) yield event.type === "entry" ? { ...shown, cursor: event.cursor } : shown;
      if (event.type !== "entry") continue;
      const { agentId, seq, entry } = event;
      if (agentId === ROOT_ID && entry.type === "settled" && isBeyond(ends, event)) {
        ends = await endsOf(source);
        if (ends.seqs.get(ROOT_ID) !== seq) behind.add(ROOT_ID);
      }
      if (ends.seqs.get(agentId) === seq) behind.delete(agentId);
      if (!ends.isBusy && behind.size === 0) return;
    }
  });
}

function isBeyond({ seqs }: Ends, { agentId, seq }: LogRecord): boolean {
  return seq > (seqs.get(agentId) ?? 0);
}

/** Children are read before their parents: a child that has ended by then has already woken its parent. */
async function endsOf({ store, sessionId }: EntrySource): Promise<Ends> {
  const ids = (await store.agentIds(sessionId)).toReversed();
  const ends: Ends = { seqs: new Map(), isBusy: false, requests: [] };
  // A page is read at once, so the root has one of its own.
  const source = { store, sessionId, packer: new Packer() };
  for (const group of [ids.slice(0, -1), ids.slice(-1)]) {
    for await (const { id, fold } of storedAgents(source, group)) {
      const state = fold instanceof PackedState ? fold.view() : fold.state;
      ends.seqs.set(id, state.seq);
      const open = isRunning(state) ? [...state.approvals.values()].filter(({ answer }) => !answer) : [];
      ends.requests.unshift(...open.map(({ request }) => streamRequestOf(request)));
      ends.isBusy ||= isRunning(state) && (id === ROOT_ID || (state.parentId === ROOT_ID && !state.spec.detached));
    }
  }
  return ends;
}
