import { mkdirSync, utimesSync } from "node:fs";
import { expect, test } from "vitest";
import { scratch } from "../../test/scratch.js";
import { readAgentState, setAgentEnabled, setAgentModel } from "../index.js";

const FILE = "home/.covey/agents-state.json";

test("changes at the same time are all kept, as are keys that Covey does not know", async () => {
  const s = scratch({ [FILE]: { disabled: ["old"], mine: 1 } });
  await Promise.all([
    ...["a", "b", "kit:c"].map((name) => setAgentEnabled(name, false, s.home)),
    setAgentEnabled("old", true, s.home),
    setAgentModel({ name: "Explore", source: "built-in" }, "openai/gpt-5$low", s.home),
  ]);
  expect(JSON.parse(s.read(FILE))).toEqual({
    disabled: ["a", "b", "kit:c"],
    models: { Explore: "openai/gpt-5$low" },
    mine: 1,
  });
  await setAgentModel({ name: "Explore", source: "built-in" }, undefined, s.home);
  expect((await readAgentState(s.home)).models.size).toBe(0);
});

test.each(["", '{"disabled": ["a"', '{"disabled": "a"}', '{"disabled": [1]}', '{"models": []}', "[]"])(
  "the damaged file %j is neither passed over nor written over",
  async (content) => {
    const s = scratch({ [FILE]: content });
    await expect(readAgentState(s.home)).rejects.toThrow(/agents-state\.json.*Mend it/);
    await expect(setAgentEnabled("b", false, s.home)).rejects.toThrow(/Mend it/);
    expect(s.read(FILE)).toBe(content);
  },
);

test("a lock that a killed process left is taken over", async () => {
  const s = scratch({ [FILE]: {} });
  mkdirSync(s.path(`${FILE}.lock`));
  utimesSync(s.path(`${FILE}.lock`), 0, 0);
  await Promise.all(["a", "b"].map((name) => setAgentEnabled(name, false, s.home)));
  expect([...(await readAgentState(s.home)).disabled]).toEqual(["a", "b"]);
});
