import type { RunResult } from "@covey/contracts";
import { expect, onTestFinished, test, vi } from "vitest";
import {
  agentIdIn,
  attempts,
  call,
  delegate,
  type Recording,
  recordModel,
  replayModel,
  type Script,
  scriptedModel,
  type TestCoveyOptions,
  testCovey,
  together,
} from "../index.js";
import { virtualClock } from "../ports/virtual-clock.js";

async function play(options: TestCoveyOptions, prompt?: string): Promise<RunResult & { statuses: string[] }> {
  const covey = await testCovey({ skipWaitsUpToMs: 2000, ...options });
  onTestFinished(covey.close);
  return { ...(await covey.run(prompt)), statuses: covey.session.agents().map(({ status }) => status) };
}

/** Records a scripted model whose delays pass only when the session has nothing else to do. */
async function record(script: Script): Promise<{ recording: Recording; result: Awaited<ReturnType<typeof play>> }> {
  const provider = recordModel(scriptedModel(script, { clock: virtualClock() }));
  const result = await play({ provider });
  return { recording: JSON.parse(JSON.stringify(provider.recording)), result };
}

const fanOut: Script = {
  root: [together(delegate("a"), delegate("b"), delegate("c")), "all heard"],
  a: [
    { thinking: "hmm", ...call("Unknown") },
    { text: "A", delayMs: 300 },
  ],
  b: [attempts({ status: 500 }, "B")],
  c: { status: 400, message: "no" },
};

test("replays a run, with its faults and its cost", async () => {
  const { recording, result } = await record(fanOut);
  const provider = replayModel(recording);
  const replayed = await play({ provider });
  provider.assertComplete();
  expect(replayed).toMatchObject({ text: "all heard", statuses: ["completed", "completed", "completed", "failed"] });
  expect(replayed.totals.usage).toEqual(result.totals.usage);
  expect(replayed.totals.costUsd).toBeCloseTo(result.totals.costUsd ?? Number.NaN, 9);
});

test("replays it when the children call in another order", async () => {
  const provider = replayModel((await record(fanOut)).recording, { patienceMs: 1 });
  expect((await play({ provider, settings: { subagents: { maxConcurrent: 1 } } })).text).toBe("all heard");
  provider.assertComplete();
});

test("keeps notices apart as they came, and aims recorded calls at this run's children", async () => {
  const launch = (marker: string) => delegate(marker, { run_in_background: true });
  let isFirstHeard = false;
  const { recording, result } = await record({
    root({ step, heard }) {
      isFirstHeard = heard.includes("FIRST");
      if (step === 0) return together(launch("endless"), launch("first"), launch("second"));
      return step === 1 ? call("TaskStop", { task_id: agentIdIn(heard) }) : `answer ${step}`;
    },
    endless: { hang: true },
    first: "FIRST",
    second: () => vi.waitUntil(() => isFirstHeard, { timeout: 60_000 }).then(() => "SECOND"),
  });
  const provider = replayModel(recording);
  expect((await play({ provider })).statuses).toEqual(result.statuses);
  expect(result.statuses).toContain("stopped");
  provider.assertComplete();
});

test("shows where a run leaves its recording", async () => {
  const { recording } = await record({ root: ["hello"] });
  const provider = replayModel(recording);
  const { cause } = await play({ provider }, "[[root]] stop");
  expect(cause?.message).toMatch(/recorded: "\[\[root\]\] begin.*\n.*now: +"\[\[root\]\] stop/);
  expect(() => provider.assertComplete()).toThrow("a request differs");
  expect(() => replayModel(recording).assertComplete()).toThrow("never asked");
});

test("notices a changed prompt, unless told to mask it", async () => {
  const { recording } = await record({ root: ["hello"] });
  const changed = { ...recording, prompts: recording.prompts.map((text) => text.replaceAll("/project", "/old")) };
  expect((await play({ provider: replayModel(changed) })).cause?.message).toContain("/old");
  const normalize = (text: string) => text.replaceAll("/old", "/project");
  expect((await play({ provider: replayModel(changed, { normalize }) })).text).toBe("hello");
});

test("refuses what is not a recording", () => {
  expect(() => replayModel(JSON.parse('{"version": 2}'))).toThrow("Record the run again");
});
