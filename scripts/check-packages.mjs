// Uses the tarballs in dist/, and the last commit as a git URL, as people outside the checkout would. Needs the network.
// usage: node scripts/check-packages.mjs [--only tarball|git|plugin|app|sdk|eight|brand]... [--keep FOLDER]
import { mkdirSync } from "node:fs";
import { resolve } from "node:path";
import { parseArgs } from "node:util";
import { Outsider } from "./check-packages/outsider.mjs";
import { TRIALS } from "./check-packages/trials.mjs";
import { withScratch } from "./pack/workspace.mjs";

const options = { only: { type: "string", multiple: true }, keep: { type: "string" } };
const { only = Object.keys(TRIALS), keep } = parseArgs({ options }).values;
const unknown = only.find((name) => !Object.hasOwn(TRIALS, name));
if (unknown) {
  console.error(`There is no trial "${unknown}". They are: ${Object.keys(TRIALS).join(", ")}.`);
  process.exit(2);
}

async function runTrials(folder) {
  mkdirSync(folder, { recursive: true });
  for (const name of only) {
    const outsider = await Outsider.in(resolve(folder, name));
    try {
      await TRIALS[name](outsider);
      outsider.assertScopeNotFetched();
      console.log(`ok      ${name} (Node ${process.versions.node})`);
    } catch (error) {
      console.error(`FAILED  ${name}: ${error.message}`);
      process.exitCode = 1;
    } finally {
      outsider.close();
    }
  }
}

await (keep ? runTrials(keep) : withScratch(runTrials));
