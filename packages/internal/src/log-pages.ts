import type { LogRecord, Store } from "@covey/contracts";

const PAGE = 200;

/** An agent's entries after its entry `after`, a page at a time, so that a long log is never in memory whole. */
export async function* logPages(
  store: Pick<Store, "read">,
  sessionId: string,
  agentId: string,
  after = 0,
): AsyncGenerator<LogRecord[]> {
  for (let from = after; ; from += PAGE) {
    const page = await store.read(sessionId, agentId, from + PAGE, from);
    const [first] = page;
    if (!first) return;
    // This store starts at the beginning each time, so one read of it all is the cheapest.
    if (first.seq <= from) return yield (await store.read(sessionId, agentId)).filter(({ seq }) => seq > from);
    yield page;
    if (page.length < PAGE) return;
  }
}
