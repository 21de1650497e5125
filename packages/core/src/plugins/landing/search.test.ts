import { expect, test } from "vitest";
import { search } from "./search.js";

/** Each step holds the numbers of all changes so far. */
async function run(count: number, fails: (merged: number[]) => boolean) {
  const tested = new Set<string>();
  const ids = Array.from({ length: count }, (_, index) => String(index));
  const found = await search<{ id: string; merged: number[] }>(ids, {
    merge: async (rest, last) =>
      rest.map((id, index) => ({ id, merged: [...(last?.merged ?? []), ...rest.slice(0, index + 1).map(Number)] })),
    async failure(step) {
      tested.add(String(step?.merged ?? []));
      return fails(step?.merged ?? []) ? `output of ${step?.id}` : undefined;
    },
  });
  return { ...found, kept: found.passed.at(-1)?.merged ?? [], tested };
}

test("32 good changes take one run", async () => {
  const { kept, tested } = await run(32, () => false);
  expect([kept.length, tested.size]).toEqual([32, 1]);
});

test("one bad change of 32 is found in at most 8 runs, wherever it is", async () => {
  for (let bad = 0; bad < 32; bad++) {
    const { kept, failed, tested } = await run(32, (merged) => merged.includes(bad));
    expect([kept.length, [...failed]]).toEqual([31, [[String(bad), `output of ${bad}`]]]);
    expect(tested.size).toBeLessThanOrEqual(8);
  }
});

test("for every set of bad changes among 8, exactly the others are kept, and were tested as they are", async () => {
  for (let bits = 0; bits < 255; bits++) {
    const isBad = (index: number): boolean => ((bits >> index) & 1) === 1;
    const { kept, tested } = await run(8, (merged) => merged.some(isBad));
    expect(kept).toEqual([0, 1, 2, 3, 4, 5, 6, 7].filter((index) => !isBad(index)));
    expect(tested).toContain(String(kept));
  }
});

test("of two that fail only together, the later is left", async () => {
  const { failed } = await run(10, (merged) => merged.includes(2) && merged.includes(7));
  expect([...failed.keys()]).toEqual(["7"]);
});

test("when all are bad, each costs about two runs", async () => {
  const { failed, tested } = await run(32, (merged) => merged.length > 0);
  expect(failed.size).toBe(32);
  expect(tested.size).toBeLessThanOrEqual(70);
});

test("a check that fails from the start blames no change, unless the changes mend it", async () => {
  expect(await run(32, () => true)).toMatchObject({ kept: [], failed: new Map(), failsAtStart: "output of undefined" });
  expect((await run(4, (merged) => !merged.includes(3))).kept).toHaveLength(4);
});
