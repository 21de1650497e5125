// What must not grow: memory with output and items, the store with forks, and one session's cost with the others.
import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { readdirSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createSqliteStore } from "../packages/store/dist/index.js";
import { bash, delegate, together } from "../packages/testing/dist/index.js";
import { longSession } from "./long-session.mjs";
import { COVEY, figures, inScratch, medianOf, range } from "./measure.mjs";

const MODEL = ["--model", "openai/gpt-4.1"];
const children = (count, input) => together(...range(count).map((n) => delegate(`c${n}`, input)));

export const GROWTH = {
  output: () =>
    inScratch(
      { script: { root: [children(20)], "*": [bash("yes some output | head -c 50000000")] } },
      async ({ model, measure }) => {
        const usage = await measure([COVEY, "-p", "[[root]] go", ...MODEL, "--permission-mode", "bypassPermissions"]);
        assert.match(model.heardBy("c19"), /some output/);
        return `20 children that print 50 MB each: ${figures(usage)}`;
      },
    ),

  forks: () =>
    inScratch({ script: { root: [children(100, { subagent_type: "fork" })] } }, async ({ home, model, measure }) => {
      const usage = await measure([COVEY, "-p", ...MODEL], { stdin: `[[root]] ${"word".repeat(100_000)}` });
      assert.equal(model.requests.filter(({ heard }) => heard.length > 400_000).length, 102);
      const bytes = readdirSync(join(home, "store")).reduce(
        (sum, name) => sum + statSync(join(home, "store", name)).size,
        0,
      );
      return `100 forks of a 400 KB conversation: ${figures(usage)}, and ${(bytes / 1024).toFixed(0)} KB stored`;
    }),

  batch: () =>
    inScratch({ script: { item: "An answer of about one kilobyte. ".repeat(31) } }, async ({ cwd, measure }) => {
      writeFileSync(join(cwd, "items.txt"), range(10_000).join("\n"));
      const usage = await measure([COVEY, "batch", "--items", "items.txt", "--prompt", "[[item]] {item}", ...MODEL]);
      assert.equal(usage.stdout.match(/"completed"/g).length, 10_000);
      return `a batch of 10,000 items: ${figures(usage)}`;
    }),

  turns: longSession,

  async sessions(runs) {
    const lines = [];
    for (const count of [1000, 10_000]) lines.push(await amongSessions(count, runs));
    return lines.join("\n          ");
  },
};

function amongSessions(count, runs) {
  return inScratch({ script: { root: [children(5)] } }, async ({ home, cwd, measure }) => {
    const id = randomUUID();
    await measure([COVEY, "-p", "[[root]] go", ...MODEL, "--session-id", id]);
    const store = createSqliteStore({ folder: home });
    const records = await store.read(id, "root");
    for (const at of range(count - 1)) {
      const lease = await store.create({ id: randomUUID(), cwd, at });
      await lease.commit(records);
      await lease.release();
    }
    await store.close();
    const list = await medianOf(runs, () => measure([COVEY, "sessions", "list"]));
    const resume = await medianOf(runs, () => measure([COVEY, "-p", "--resume", id]));
    return `among ${String(count).padStart(5)} stored: list ${figures(list)}   resume ${figures(resume)}`;
  });
}
