import type { LogRecord, Store } from "@covey/contracts";
import { expect, test } from "vitest";
import { logPages } from "./log-pages.js";

const seqs = (count: number): number[] => Array.from({ length: count }, (_, index) => index + 1);

function storeOf(count: number, obeysAfter: boolean): Pick<Store, "read"> {
  const entry = { type: "recovered" } as const;
  const log = seqs(count).map((seq): LogRecord => ({ agentId: "a", seq, key: `#${seq}`, at: 0, entry }));
  return { read: async (_session, _agent, upTo, after) => log.slice(obeysAfter ? after : 0, upTo) };
}

test.each([true, false])("each entry comes once and in order, where the store obeys `after`: %s", async (obeys) => {
  for (const count of [0, 1, 200, 401]) {
    for (const after of [0, 1, 200, 401]) {
      const found: number[] = [];
      for await (const page of logPages(storeOf(count, obeys), "s", "a", after))
        found.push(...page.map(({ seq }) => seq));
      expect(found).toEqual(seqs(count).slice(after));
    }
  }
});
