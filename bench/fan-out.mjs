// `NxK`: N children at once, each reading a 2 KB file K times. Covey beside a bare loop, and beside other frameworks.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { call, together } from "../packages/testing/dist/index.js";
import { COVEY, figures, here, inScratch, medians, range, table } from "./measure.mjs";
import { installPeers, PEERS } from "./peers/peers.mjs";

const TASK = "[[root]] begin";
const LAST_WORDS = "All children reported.";
/** 32 lines of 64 bytes. They are looked for one by one, so a tool may number them. */
const LINES = range(32).map((n) => `Line ${n} of the sample file: the quick brown fox jumps over it`.padEnd(63, "."));
/** A peer that takes longer than this is run only once. */
const SLOW_S = 20;

export const CONTESTANTS = {
  covey: {
    title: "**Covey**",
    args: (task) => [COVEY, "-p", task, "--model", "openai/gpt-4.1", "--output-format", "json"],
    delegate: (prompt) => call("Agent", { description: "read the file", prompt, subagent_type: "general-purpose" }),
  },
  ...PEERS,
  bare: {
    title: "a bare loop",
    args: (task) => [here("bare-loop.mjs"), task],
    delegate: (prompt) => call("Agent", { prompt }),
  },
};

/** A table of the named contestants at each size. A run that fails is shown as such, and fails the command. */
export async function fanOut({ sizes, names, runs, timeoutS }) {
  if (names.some((name) => name in PEERS)) installPeers();
  const columns = [];
  for (const size of sizes) columns.push(await contest(size, names, runs, timeoutS));
  const rows = names.map((name) => [CONTESTANTS[name].title, ...columns.map((column) => cellOf(column[name]))]);
  const peers = names.filter((name) => name in PEERS);
  if (names.includes("covey") && peers.length > 0) rows.push(...ratios("Covey's share of the best peer's", peers));
  if (names.includes("covey") && names.includes("bare")) rows.push(...ratios("Covey over the bare loop:", ["bare"]));
  return table(["", ...sizes.map((size) => `\`${size}\``)], rows);

  function ratios(title, others) {
    return Object.entries({ CPU: "cpuS", memory: "memoryMB" }).map(([measure, key]) => [
      `${title} ${measure}`,
      ...columns.map((column) => {
        const ratio = column.covey[key] / Math.min(...others.flatMap((name) => column[name][key] ?? []));
        return ratio ? ratio.toFixed(2) : "";
      }),
    ]);
  }
}

function cellOf(result) {
  return result.failure ?? figures(result) + (result.isSingle ? " *" : "");
}

/** The contestants take turns, so that a busy machine weighs on all of them. */
async function contest(size, names, runs, timeoutS) {
  const [children, steps] = size.split("x").map(Number);
  const samples = Object.fromEntries(names.map((name) => [name, []]));
  const failures = {};
  // Start-up is over so soon that its figures need more runs to settle.
  for (const _ of range(children * steps === 1 ? runs * 3 : runs)) {
    for (const name of names) {
      if (failures[name] || (name in PEERS && samples[name][0]?.wallS > SLOW_S)) continue;
      try {
        samples[name].push(await runOnce(CONTESTANTS[name], children, steps, timeoutS));
        console.error(`${size} ${name}: ${figures(samples[name].at(-1))}`);
      } catch (error) {
        console.error(`${size} ${name}: ${error.message}`);
        failures[name] = error.timedOut ? `over ${timeoutS} s` : "failed";
        if (!(error.timedOut && name in PEERS)) process.exitCode = 1;
      }
    }
  }
  const resultOf = (name) =>
    failures[name] ? { failure: failures[name] } : { ...medians(samples[name]), isSingle: samples[name].length < runs };
  return Object.fromEntries(names.map((name) => [name, resultOf(name)]));
}

function runOnce({ args, env, delegate }, count, steps, timeoutS) {
  const children = range(count).map((n) => `c${n}`);
  const answerOf = (child) => `The answer of ${child}.`;
  let file;
  const script = {
    root: [together(...children.map((child) => delegate(`[[${child}]] read the file`))), LAST_WORDS],
    "*": ({ step, agent }) => (step < steps ? call("Read", { file_path: file }) : answerOf(agent)),
  };
  // Every contestant has its limits raised. Covey would also take the same call, made again and again, for a loop.
  const subagents = { maxConcurrent: count, maxPerSession: count, maxTurns: steps + 1 };
  return inScratch({ script, settings: { subagents, maxRepeats: false } }, async ({ cwd, model, measure }) => {
    file = join(cwd, "sample.txt");
    writeFileSync(file, `${LINES.join("\n")}\n`);
    const { stdout, withCommandsS, memoryMB, wallS } = await measure(args(TASK), { env, timeoutS });

    // A run counts only if all the work was done, and no more.
    const { requests } = model;
    const holdsFile = ({ results: [result] }) => LINES.every((line) => result?.text.includes(line));
    const heard = model.heardBy("root");
    assert.equal(requests.length, count * (steps + 1) + 2, `It made ${requests.length} requests.`);
    assert.ok(
      requests.every(({ body }) => body.stream),
      "A request was not streamed.",
    );
    assert.equal(requests.filter(holdsFile).length, count * steps, "A read did not give the whole file.");
    assert.ok(
      children.every((child) => heard.includes(answerOf(child))),
      "An answer did not reach the root.",
    );
    assert.ok(stdout.includes(LAST_WORDS), "The root's answer was not printed.");
    return { cpuS: withCommandsS, memoryMB, wallS };
  });
}
