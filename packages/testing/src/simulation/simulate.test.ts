import { definePlugin, type Middleware, textOutput } from "@covey/contracts";
import { expect, test } from "vitest";
import { simulate } from "../index.js";
import type { Violation } from "./world.js";

const SEEDS = Array.from({ length: 300 }, (_, index) => index + 1);

test(`the kernel loses and repeats nothing, over ${SEEDS.length} seeds`, async () => {
  const happened = new Set<string>();
  for (const seed of SEEDS) {
    const { violations, counts } = await simulate(seed);
    expect(violations, `seed ${seed}; for its trace, run: node scripts/simulate.mjs 1 ${seed}`).toEqual([]);
    for (const what of Object.keys(counts)) happened.add(what);
  }
  // The checks mean something only if the seeds reach these cases.
  expect([...happened]).toEqual(
    expect.arrayContaining([
      ...["killed before the commit", "killed after the commit", "disk full", "closed"].map((how) => `crashes: ${how}`),
      ...["completed", "partial", "failed", "stopped"].map((status) => `results ${status}`),
      ...["are nested", "are forks", "ran again", "code asked for"].map((kind) => `children that ${kind}`),
      ...["messages", "stops", "backgrounds", "interrupts"].map((act) => `the person ${act}`),
      ...[
        "approvals answered",
        "compactions",
        "compactions with a summary",
        "jobs",
        "messages",
        "provider faults",
        "writes of unknown outcome",
      ],
    ]),
  );
}, 600_000);

// Rare in the seeds above: a message and then a stop reach a child while its middleware is finishing.
test.each([657, 6550, 9874])(
  "a child that is stopped with a message unread does not complete: seed %i",
  async (seed) => {
    expect((await simulate(seed)).violations).toEqual([]);
  },
);

test("a seed gives the same trace each time, and another seed another", async () => {
  const traces = new Set<string>();
  for (const seed of SEEDS.slice(0, 20)) {
    const { trace } = await simulate(seed);
    expect((await simulate(seed)).trace, `seed ${seed}`).toEqual(trace);
    traces.add(trace.join());
  }
  expect(traces.size).toBe(20);
});

test.each<[string, Violation["check"], Omit<Middleware, "name">]>([
  ["logs no intent", "writes run once", { tool: (call, next) => next({ ...call, repeatable: true }) }],
  [
    "fakes a write",
    "writes run once",
    { tool: async (call, next) => (call.tool.name === "Change" ? textOutput("done") : next(call)) },
  ],
  [
    "leaves a result in the inbox",
    "results arrive once",
    { tool: async (call, next) => ({ ...(await next(call)), takes: undefined }) },
  ],
  [
    "swallows a message",
    "messages arrive once",
    { tool: async (call, next) => (call.tool.name === "RespondToCoordinator" ? textOutput("sent") : next(call)) },
  ],
  [
    "skips the gate",
    "approvals bind",
    { tool: async (call) => textOutput(String(await call.tool.run(call.input, call))) },
  ],
  ["works without a place", "the limit holds", { tool: (call, next) => call.wait(next(call)) }],
  [
    "waits without giving up its place",
    "everything ends",
    { tool: (call, next) => next({ ...call, wait: (promise) => promise }) },
  ],
  [
    "drops old messages",
    "requests are legal",
    {
      model: (call, next) => next({ ...call, request: { ...call.request, messages: call.request.messages.slice(-1) } }),
    },
  ],
])("a plugin that %s is caught: %s", async (_, check, hooks) => {
  const plugins = [definePlugin({ name: "saboteur", middleware: [{ name: "saboteur", ...hooks }] })];
  let caught = false;
  for (const seed of SEEDS)
    caught ||= (await simulate(seed, { plugins })).violations.some((found) => found.check === check);
  expect(caught).toBe(true);
});
