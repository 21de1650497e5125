// A workflow of 1,000 children beside the same children started with `Agent` calls. Each reads a 2 KB file five times.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { call, delegate, together } from "../packages/testing/dist/index.js";
import { COVEY, figures, inScratch, median, medians, range, table } from "./measure.mjs";

const [CHILDREN, STEPS, EDITED] = [1000, 5, 3];
const FLAGS = ["--model", "openai/gpt-4.1"];
const PLAIN = [COVEY, "-p", "[[root]] begin", ...FLAGS];
const WORKFLOW = [COVEY, "workflow", "run", "fan-out.js", "--json", ...FLAGS];
const SCRIPT = `export const meta = { name: "fan-out", description: "A benchmark" };
return parallel(Array.from({ length: ${CHILDREN} }, (_, n) => () => agent("[[c" + n + "]] do the task")));`;

/** The two run in turn, and the ratio is the median of the pairs, so that a busy machine weighs on both. */
export async function workflow(runs) {
  const rounds = [];
  for (const _ of range(runs)) rounds.push(await round());
  const of = (name) => figures(medians(rounds.map((each) => each[name])));
  const ratio = median(rounds.map(({ plain, first }) => first.cpuS / plain.cpuS)).toFixed(2);
  return table(
    ["run", "CPU, memory", "children that call the model"],
    [
      ["`Agent` calls", of("plain"), CHILDREN],
      [`the workflow, at ${ratio} times their CPU`, of("first"), CHILDREN],
      [`with \`--changed\`, after ${EDITED} files are edited`, of("changed"), EDITED],
    ],
  );
}

function round() {
  const script = {
    root: [together(...range(CHILDREN).map((n) => delegate(`c${n}`))), "done"],
    "*": ({ step, agent }) => (step < STEPS ? call("Read", { file_path: `${agent}.txt` }) : `answer of ${agent}.`),
  };
  return inScratch(
    { script, settings: { subagents: { maxConcurrent: CHILDREN } } },
    async ({ cwd, model, measure }) => {
      const write = (n, word) => writeFileSync(join(cwd, `c${n}.txt`), `${word.padEnd(63, ".")}\n`.repeat(32));
      for (const n of range(CHILDREN)) write(n, "first");
      writeFileSync(join(cwd, "fan-out.js"), SCRIPT);
      const plain = await measure(PLAIN);
      assert.equal(model.heardBy("root").match(/answer of/g).length, CHILDREN);
      const first = await measure(WORKFLOW);
      for (const n of range(EDITED)) write(n, "edited");
      const changed = await measure([...WORKFLOW, "--changed"]);

      // A run counts only if all the work was done.
      const counts = [first, changed].map(({ stdout }) => JSON.parse(stdout));
      assert.deepEqual(
        counts.map(({ ran, result }) => [ran, result.filter(Boolean).length]),
        [CHILDREN, EDITED].map((ran) => [ran, CHILDREN]),
      );
      assert.equal(model.requests.length, (2 * CHILDREN + EDITED) * (STEPS + 1) + 2);
      return { plain, first, changed };
    },
  );
}
