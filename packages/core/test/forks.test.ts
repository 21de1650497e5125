import { call, delegate, type Reply, together } from "@covey/testing";
import { describe, expect, test } from "vitest";
import { BYPASS, billedShare, open, play, profile, range, read } from "./harness.js";

const fork = (marker: string): Reply => delegate(marker, { subagent_type: "fork" });
const markers = (length: number): string[] => range(length).map((index) => `c${index}`);
const words = (tokens: number): string => "Some ordinary words of context. ".repeat(tokens / 8);

test("with implicitFork an omitted type forks; a fork edits what its parent read, and cannot delegate", async () => {
  const edit = call("Edit", { file_path: "README.md", old_string: "scratch", new_string: "edited" });
  const model = await play(
    {
      root: [read(), delegate("a"), "ok"],
      a: [together(edit, delegate("b"), call("EnterPlanMode"))],
    },
    { ...BYPASS, settings: { subagents: { implicitFork: true, maxDepth: 3 } } },
  );
  expect(model.of("a")[1]?.results.map(({ isError }) => isError)).toEqual([false, true, true]);
  expect([model.ports.files.text("/project/README.md"), model.of("b"), model.children[0]?.type]).toEqual([
    "# edited\n",
    [],
    "fork",
  ]);
});

describe("the cache planner", () => {
  test("has 20 fresh siblings pay for their prompt about once, and says what that saved", async () => {
    const profiles = [profile("big", "", words(8000))];
    const names = markers(20);
    const root = [together(...names.map((name) => delegate(name, { subagent_type: "big" }))), "ok"];
    const model = await play({ root, "*": { text: "done", delayMs: 100 } }, { profiles });
    expect(billedShare(names.flatMap((name) => model.of(name)))).toBeLessThanOrEqual(0.18);
    expect(model.result.totals.savedUsd).toBeGreaterThan(0.3);
  });

  test("lets each turn read all that the last one sent, however many results came between", async () => {
    const reads = together(...range(30).map((n) => call("Read", { file_path: "README.md", limit: n + 1 })));
    const model = await play({ root: [reads, reads, "ok"] });
    const usages = model.of("root").map(({ usage }) => usage);
    const sent = usages.map(({ input, cacheRead, cacheWrite }) => input + cacheRead + cacheWrite);
    expect(usages.map(({ cacheRead }) => cacheRead)).toEqual([0, ...sent.slice(0, -1)]);
  });

  test.each([
    ["is slow", { text: "late", delayMs: 9000 }, 5000],
    ["fails", { status: 400, delayMs: 1000 }, 1000],
  ])("holds siblings no longer than it must when the first %s", async (_, first, heldMs) => {
    const startedAt: number[] = [];
    const covey = await open({
      script: {
        root: [together(...markers(3).map(fork)), "ok"],
        "*": () => (startedAt.push(covey.ports.clock.now()) === 1 ? first : "done"),
      },
    });
    await covey.run(`[[root]] ${words(2000)}`);
    expect(startedAt.map((at) => at - (startedAt[0] ?? 0))).toEqual([0, heldMs, heldMs]);
  });
});
