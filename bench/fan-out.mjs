// N children at once, each reading a 2 KB file K times: Covey beside a bare loop.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { call, delegate, together } from "../packages/testing/dist/index.js";
import { COVEY, figures, here, inScratch, medianOf, range } from "./measure.mjs";

const TASK = "[[root]] begin";
const LINE = "Sixty-four bytes of text, so that thirty-two lines make 2 KB...";
const CONTESTANTS = {
  bare: [here("bare-loop.mjs"), TASK],
  covey: [COVEY, "-p", TASK, "--model", "openai/gpt-4.1", "--output-format", "json"],
};

export async function fanOut(size, runs) {
  const [children, steps] = size.split("x").map(Number);
  const bare = await medianOf(runs, () => runOnce(CONTESTANTS.bare, children, steps));
  const covey = await medianOf(runs, () => runOnce(CONTESTANTS.covey, children, steps));
  const ratios = `CPU ×${(covey.cpuS / bare.cpuS).toFixed(2)}, memory ×${(covey.memoryMB / bare.memoryMB).toFixed(2)}`;
  return `bare loop ${figures(bare)}   Covey ${figures(covey)}   ${ratios}`;
}

function runOnce(args, children, steps) {
  const script = {
    root: [together(...range(children).map((n) => delegate(`c${n}`))), "done"],
    "*": ({ step, agent }) => (step < steps ? call("Read", { file_path: "sample.txt" }) : `answer of ${agent}.`),
  };
  const settings = { subagents: { maxConcurrent: children, maxPerSession: children, maxTurns: steps + 1 } };
  return inScratch({ script, settings }, async ({ cwd, model, measure }) => {
    writeFileSync(join(cwd, "sample.txt"), `${LINE}\n`.repeat(32));
    const usage = await measure(args);
    // A run counts only if all the work was done.
    assert.equal(model.requests.filter(({ results }) => results[0]?.text.includes(LINE)).length, children * steps);
    assert.equal(model.heardBy("root").match(/answer of/g).length, children);
    return usage;
  });
}
