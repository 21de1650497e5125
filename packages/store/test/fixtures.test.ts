import { copyFileSync, mkdirSync } from "node:fs";
import { dirname } from "node:path";
import { expect, test } from "vitest";
import { MIGRATIONS } from "../src/format.js";
import { fileIn, record, storeIn, tempHome } from "./support.js";

const FORMATS = MIGRATIONS.map((_, index) => index + 1);

test.each(FORMATS)("a store written in format %i can be read whole, and written to", async (format) => {
  const home = tempHome();
  mkdirSync(dirname(fileIn(home)), { recursive: true });
  copyFileSync(new URL(`fixtures/format-${format}.db`, import.meta.url), fileIn(home));
  const store = storeIn(home);

  const agentCounts = [];
  for (const { id } of await store.list()) {
    const lease = await store.acquire(id);
    const agentIds = await store.agentIds(id);
    agentCounts.push(agentIds.length);
    const whole = (await store.readSession?.(id)) ?? [];
    expect([...new Set(whole.map(({ agentId }) => agentId))]).toEqual(agentIds);
    for (const agentId of agentIds) {
      const log = await store.read(id, agentId);
      expect(whole.filter((each) => each.agentId === agentId)).toEqual(log);
      expect(log[0]?.entry).toMatchObject({
        type: "created",
        spec: { prompt: { system: expect.stringMatching(/\w/) } },
      });
      expect(log.map(({ seq }) => seq)).toEqual(log.map((_, index) => index + 1));
      const snapshot = { agentId, seq: log.length, text: "text" };
      await lease.saveSnapshots?.([snapshot]);
      expect(await store.readSnapshots?.(id, [agentId])).toEqual([snapshot]);
      const next = record(agentId, log.length + 1);
      await lease.commit([next]);
      expect(await store.read(id, agentId)).toEqual([...log, next]);
    }
  }
  expect(agentCounts).toEqual([5, 3]);
});
