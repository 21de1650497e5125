import type { Store } from "@covey/contracts";
import type { Folded } from "../../kernel/agent.js";
import { foldWithKeys } from "../../kernel/tree.js";
import { PackedState } from "./packed-state.js";
import type { Packer } from "./packer.js";

/** How many snapshots are asked for at once. */
const PAGE = 200;
/** How many logs are, which hides a server's latency. */
const READ_AHEAD = 8;

export interface StoredAgent {
  id: string;
  parentId: string | null;
  fold: Folded | PackedState;
}

/** The given agents of a session, in that order: each from its snapshot if it has a good one, and else from its log. */
export async function* storedAgents(
  { store, sessionId, packer }: { store: Store; sessionId: string; packer: Packer },
  ids: readonly string[],
): AsyncGenerator<StoredAgent> {
  for (let start = 0; start < ids.length; start += PAGE) {
    // A local store answers at once, and would keep timers and signals waiting until all are read.
    if (start > 0) await new Promise(setImmediate);
    const page = ids.slice(start, start + PAGE);
    const snapshots = (await store.readSnapshots?.(sessionId, page)) ?? [];
    const texts = new Map(snapshots.map(({ agentId, text }) => [agentId, text]));
    const unread = page.filter((id) => !texts.has(id));
    const read = async (id: string): Promise<Folded> => foldWithKeys(await store.read(sessionId, id));
    let ahead: Folded[] = [];
    for (const id of page) {
      const text = texts.get(id);
      if (text === undefined && ahead.length === 0) ahead = await Promise.all(unread.splice(0, READ_AHEAD).map(read));
      const fold = (text === undefined ? ahead.shift() : packer.read(id, text)) ?? (await read(id));
      if (fold instanceof PackedState) yield { id, parentId: fold.head.parentId, fold };
      else {
        if (text !== undefined) packer.learn(fold.state.spec.prompt);
        yield { id, parentId: fold.state.parentId, fold };
      }
    }
  }
}
