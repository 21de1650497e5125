// `npm run bench [-- [--runs N] WORKLOAD...]`. The model is scripted, and runs in this process, which is not measured.
import { availableParallelism, loadavg } from "node:os";
import { parseArgs } from "node:util";
import { checkpoints } from "./checkpoints.mjs";
import { fanOut } from "./fan-out.mjs";
import { GROWTH } from "./growth.mjs";
import { workflow } from "./workflow.mjs";

const SIZES = ["1x1", "100x5", "1000x5", "1x300"];
const NAMED = { ...GROWTH, workflow, undo: checkpoints };

const { values, positionals } = parseArgs({
  options: { runs: { type: "string", default: "3" } },
  allowPositionals: true,
});
const runs = Number(values.runs);
const workloads = positionals.length > 0 ? positionals : [...SIZES, ...Object.keys(NAMED)];
const isKnown = (name) => /^[1-9]\d*x[1-9]\d*$/.test(name) || Object.hasOwn(NAMED, name);
if (!Number.isInteger(runs) || runs < 1 || !workloads.every(isKnown)) {
  console.error(`Usage: npm run bench -- [--runs N] [CHILDRENxSTEPS | ${Object.keys(NAMED).join(" | ")}]...`);
  process.exit(2);
}

console.log(
  `CPU and peak memory, with a scripted model. Node ${process.version}, ${availableParallelism()} cores, load ${loadavg()[0].toFixed(1)}.`,
);
for (const name of workloads) console.log(name.padEnd(10) + (await (NAMED[name]?.(runs) ?? fanOut(name, runs))));
