import { setTimeout } from "node:timers/promises";
import { testCovey } from "@covey/testing";
import { expect, onTestFinished, test } from "vitest";
import { runBatch } from "./run-batch.js";

const REFUSED = { status: 404, message: "There is no such model." };

async function batchOf(kinds: string[]) {
  const covey = await testCovey({ script: { refused: REFUSED, fine: "Done." } });
  onTestFinished(covey.close);
  const items = kinds.map((kind, place) => `[[${kind}]] ${place}`);
  return () => runBatch(covey.session, { items, prompt: "{item}", window: 1 });
}

test("a provider that refuses every request halts the batch", async () => {
  const run = await batchOf(Array(200).fill("refused"));
  expect(await run()).toMatchObject({ failed: 10, halted: expect.stringContaining("no such model") });
});

test("no item starts while a row is still being taken", async () => {
  const { session, model, close } = await testCovey();
  onTestFinished(close);
  const callsAtRow: number[] = [];
  async function onRow(): Promise<void> {
    await setTimeout(20);
    callsAtRow.push(model.requests.length);
  }
  await runBatch(session, { items: ["[[a]]", "[[b]]"], prompt: "{item}", window: 1, onRow });
  expect(callsAtRow).toEqual([1, 2]);
});

test("refusals here and there do not halt it", async () => {
  const run = await batchOf(Array(15).fill(["refused", "fine"]).flat());
  expect(await run()).toEqual({ total: 30, completed: 15, failed: 15, earlier: 0 });
});

test("the next run gets past items that are always refused", async () => {
  const run = await batchOf([...Array(12).fill("refused"), "fine"]);
  expect(await run()).toMatchObject({ completed: 0, failed: 10 });
  expect(await run()).toEqual({ total: 13, completed: 1, failed: 12, earlier: 0 });
});
