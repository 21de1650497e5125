// Kills the built command at random moments, resumes it, and checks that nothing is lost, repeated or left running.
// usage: node scripts/kill-runs.mjs [count] [first seed]
import { fileURLToPath } from "node:url";
import { killRun } from "../packages/testing/dist/index.js";

const [count = 100, first = 1] = process.argv.slice(2).map(Number);
if (!(Number.isInteger(count) && count > 0 && Number.isInteger(first))) {
  console.error("usage: node scripts/kill-runs.mjs [count] [first seed]");
  process.exit(2);
}

const covey = fileURLToPath(new URL("../packages/cli/bin/covey.js", import.meta.url));
const totals = { passed: 0, failed: 0, kills: 0, unknownOutcomes: 0, neverKilled: 0 };
for (let seed = first; totals.passed + totals.failed < count; seed++) {
  const { kills, unknownOutcomes, faults } = await killRun(covey, seed);
  totals.kills += kills;
  totals.unknownOutcomes += unknownOutcomes;
  for (const fault of faults) console.error(`seed ${seed}: ${fault}`);
  if (faults.length > 0) totals.failed++;
  else totals[kills > 0 ? "passed" : "neverKilled"]++;
}

console.log(`${totals.passed} passed, ${totals.failed} failed`);
console.log(`${totals.kills} kills, which caught ${totals.unknownOutcomes} writing calls in flight`);
console.log(`${totals.neverKilled} more runs ended before their kill, and are not counted`);
process.exitCode = totals.failed > 0 ? 1 : 0;
