// Orders of events that are too rare for the simulation's seeds to be sure of reaching.
import { setTimeout as sleep } from "node:timers/promises";
import { definePlugin } from "@covey/contracts";
import { delegate } from "@covey/testing";
import { expect, test, vi } from "vitest";
import { open, until } from "./harness.js";

/** Has `meanwhile` happen after a child's first answer, while its middleware is finishing. */
async function whileFinishing(meanwhile, options = {}) {
  let isFirst = true;
  async function run(run, next) {
    const outcome = await next(run);
    if (run.agent.parent && isFirst) {
      isFirst = false;
      await meanwhile(covey.session, run.agent);
    }
    return outcome;
  }
  const plugins = [definePlugin({ name: "slow", middleware: [{ name: "slow", phase: "inner", run }] })];
  const covey = await open({ script: { root: [delegate("child"), "ok"], child: "ANSWER" }, plugins, ...options });
  await covey.run();
  return covey.session.agents()[1].status;
}

async function stop(session, child) {
  void session.stop(child.id);
  await until(() => child.state.stopping !== undefined, "the stop");
}

test("a child that is stopped just after its answer completes, unless it has a message unread", async () => {
  expect(await whileFinishing(stop)).toBe("completed");
  const status = await whileFinishing(async (session, child) => {
    await session.message(child.id, "One more thing.");
    await stop(session, child);
  });
  expect(status).toBe("stopped");
});

test("an answer that a stop kept from its stop hook does not complete", async () => {
  const hooks = [{ event: "SubagentStop", command: "inspect", source: "the test" }];
  expect(await whileFinishing(stop, { configuration: { hooks }, shell: { inspect: "" } })).toBe("stopped");
});

/** Rewinds a turn with these steps, and has `meanwhile` happen while the rewind reads a slow store. */
async function rewinding(root, meanwhile) {
  const covey = await open({ script: { root, old: { hang: true } } });
  const { session, ports } = covey;
  await session.send("[[root]] begin", { until: "turn" });
  const [point] = await session.rewindPoints();
  const read = ports.store.read.bind(ports.store);
  const readAfter =
    (wait) =>
    async (...args) => {
      await wait(session);
      return read(...args);
    };
  vi.spyOn(ports.store, "read")
    .mockImplementation(readAfter(() => sleep(50)))
    .mockImplementationOnce(readAfter(meanwhile));
  return { covey, rewound: session.rewind(point.seq) };
}

test("a rewind of a session that is closed meanwhile says that it is closed", async () => {
  const { rewound } = await rewinding(["ok"], (session) => session.close());
  await expect(rewound).rejects.toMatchObject({ code: "closed" });
});

test("a child that code asks for during a rewind does not wake the root", async () => {
  let asked: Promise<unknown>;
  const { covey, rewound } = await rewinding([delegate("old", { run_in_background: true }), "ok"], async (session) => {
    asked = session.delegate({ prompt: "[[new]] work" });
    await until(() => session.agents().length === 3, "the new child");
  });
  await rewound;
  expect(await asked).toMatchObject({ status: "completed" });
  expect(covey.model.of("root")).toHaveLength(2);
});
