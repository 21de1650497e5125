// Runs the deterministic simulation on the built kernel. With a count of 1, it prints that seed's trace.
// Every tenth seed is a workflow's.
// usage: node scripts/simulate.mjs [count] [first seed]
import { simulate, simulateWorkflow } from "../packages/testing/dist/index.js";
import { workflowsPlugin } from "../packages/workflows/dist/index.js";

const [count = 10_000, first = 1] = process.argv.slice(2).map(Number);
if (!(Number.isInteger(count) && count > 0 && Number.isInteger(first))) {
  console.error("usage: node scripts/simulate.mjs [count] [first seed]");
  process.exit(2);
}

const totals = new Map();
let failed = 0;
for (let seed = first; seed < first + count; seed++) {
  const { trace, violations, counts } = await (seed % 10 === 0
    ? simulateWorkflow(seed, [workflowsPlugin()])
    : simulate(seed));
  if (count === 1) console.log(trace.join("\n"));
  for (const [name, times] of Object.entries(counts)) totals.set(name, (totals.get(name) ?? 0) + times);
  for (const { check, message } of violations) console.error(`seed ${seed}: ${check}: ${message}`);
  if (violations.length > 0) failed++;
}

for (const name of [...totals.keys()].sort()) console.log(`${String(totals.get(name)).padStart(9)} ${name}`);
console.log(`${count - failed} passed, ${failed} failed`);
if (failed > 0 && count > 1) console.log("To see one seed's trace: node scripts/simulate.mjs 1 SEED");
process.exitCode = failed > 0 ? 1 : 0;
