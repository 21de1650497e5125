// What must not grow: memory with output and items, the store with forks, and one session's cost with the others.
import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { readdirSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createSqliteStore } from "../packages/store/dist/index.js";
import { bash, delegate, together } from "../packages/testing/dist/index.js";
import { COVEY, figures, inScratch, medianOf, range, table } from "./measure.mjs";

const MODEL = ["--model", "openai/gpt-4.1"];
const children = (count, input) => together(...range(count).map((n) => delegate(`c${n}`, input)));

export async function growth(runs) {
  const rows = [await output(), await batch(), await forks()];
  for (const count of [1000, 10_000]) rows.push(...(await amongSessions(count, runs)));
  return table(["case", "CPU, memory"], rows);
}

function output() {
  const script = { root: [children(20)], "*": [bash("yes some output | head -c 50000000")] };
  return inScratch({ script }, async ({ model, measure }) => {
    const usage = await measure([COVEY, "-p", "[[root]] go", ...MODEL, "--permission-mode", "bypassPermissions"]);
    for (const n of range(20)) assert.match(model.heardBy(`c${n}`), /some output/);
    return ["20 children that print 50 MB each", figures(usage)];
  });
}

function batch() {
  return inScratch({ script: { item: "An answer of about one kilobyte. ".repeat(31) } }, async ({ cwd, measure }) => {
    writeFileSync(join(cwd, "items.txt"), range(10_000).join("\n"));
    const usage = await measure([COVEY, "batch", "--items", "items.txt", "--prompt", "[[item]] {item}", ...MODEL]);
    assert.equal(usage.stdout.match(/"completed"/g).length, 10_000);
    return ["a batch of 10,000 items, each answered in 1 KB", figures(usage)];
  });
}

function forks() {
  const script = { root: [children(100, { subagent_type: "fork" })] };
  return inScratch({ script }, async ({ home, model, measure }) => {
    const usage = await measure([COVEY, "-p", ...MODEL], { stdin: `[[root]] ${"word".repeat(100_000)}` });
    assert.equal(model.requests.filter(({ heard }) => heard.length > 400_000).length, 102);
    const store = join(home, "store");
    const bytes = readdirSync(store).reduce((sum, name) => sum + statSync(join(store, name)).size, 0);
    return [
      `100 forks of a 400 KB conversation, after which the store holds ${Math.round(bytes / 1024)} KB`,
      figures(usage),
    ];
  });
}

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
    const among = `among ${count.toLocaleString("en")} stored`;
    return [
      [`\`sessions list\`, ${among}`, figures(list)],
      [`\`--resume\`, ${among}`, figures(resume)],
    ];
  });
}
