import type { LogRecord, Store } from "@covey/contracts";
import { expect, test } from "vitest";
import { logPages } from "./log-pages.js";

function storeOf(seqs: number[], hasPages: boolean): Pick<Store, "read"> {
  const log = seqs.map(
    (seq): LogRecord => ({ agentId: "a", seq, key: `#${seq}`, at: 0, entry: { type: "recovered" } }),
  );
  return {
    read: async (_session, _agent, upTo = Infinity, page) => {
      const all = log.filter(({ seq }) => seq <= upTo);
      return hasPages && page ? all.filter(({ seq }) => seq > page.after).slice(0, page.limit) : all;
    },
  };
}

test.each([
  [true, 1],
  [false, 1],
  [true, 3],
  [false, 3],
])("each entry comes once and in order, with pages %s and entries %i apart", async (hasPages, step) => {
  for (const length of [0, 1, 200, 401]) {
    const seqs = Array.from({ length }, (_, index) => 1 + index * step);
    for (const after of [0, 1, 200, 201, 401]) {
      const found: number[] = [];
      for await (const page of logPages(storeOf(seqs, hasPages), "s", "a", after))
        found.push(...page.map(({ seq }) => seq));
      expect(found).toEqual(seqs.filter((seq) => seq > after));
    }
  }
});
