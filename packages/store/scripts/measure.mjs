// Prints the figures in docs/performance.md. Run it after a build.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createSqliteStore } from "../dist/index.js";

const folder = mkdtempSync(join(tmpdir(), "covey-measure-"));
const store = createSqliteStore({ folder });
const result = { type: "result", callId: "call", content: [{ type: "text", text: "x".repeat(1000) }], isError: false };
const record = (agentId, seq, entry) => ({ agentId, seq, key: `#${seq}`, at: Date.now(), entry });

async function printMedian(what, times, work) {
  const durations = [];
  for (let index = 0; index < times; index++) {
    const start = performance.now();
    await work(index);
    durations.push(performance.now() - start);
  }
  console.log(`${durations.sort((a, b) => a - b)[times >> 1].toFixed(2)} ms  ${what}`);
}

async function measureCommits(entry) {
  const lease = await store.create({ id: entry.type, cwd: "/", at: 0 });
  await printMedian(`a commit of a result and "${entry.type}"`, 3000, (index) => {
    const [agentId, seq] = [`agent-${index % 1000}`, 2 * Math.floor(index / 1000) + 1];
    return lease.commit([record(agentId, seq, result), record(agentId, seq + 1, entry)]);
  });
  await lease.release();
}

async function measureGrowth(from, to) {
  for (let index = from; index < to; index++) {
    const lease = await store.create({ id: `session-${index}`, cwd: "/", at: Date.now() + index * 60_000 });
    await lease.commit([1, 2, 3, 4, 5].map((seq) => record("root", seq, result)));
    await lease.release();
  }
  await printMedian(`listing 50 sessions and reading one, among ${to}`, 1000, async () => {
    await store.list({ limit: 50 });
    await store.read("session-7", "root");
  });
}

try {
  await measureCommits({ type: "delivered" });
  await measureCommits({ type: "intent", callId: "call" });
  await measureGrowth(0, 100);
  await measureGrowth(100, 10_000);
} finally {
  await store.close();
  rmSync(folder, { recursive: true });
}
