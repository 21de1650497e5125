import type { LogRecord, Store } from "@covey/contracts";

const PAGE = 200;

/**
 * An agent's entries after its entry `after`, a page at a time, so that a long log is never in memory whole.
 * A worker's copy of a log has gaps, so only a page's length tells where the log ends.
 */
export async function* logPages(
  store: Pick<Store, "read">,
  sessionId: string,
  agentId: string,
  after = 0,
): AsyncGenerator<LogRecord[]> {
  for (let last = after; ; ) {
    const read = await store.read(sessionId, agentId, undefined, { after: last, limit: PAGE });
    // A store that has no pages gives the whole log.
    const page = read.filter(({ seq }) => seq > last);
    if (page.length > 0) yield page;
    if (page.length !== PAGE) return;
    last = page.at(-1)?.seq ?? last;
  }
}
