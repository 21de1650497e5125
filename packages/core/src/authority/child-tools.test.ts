import { expect, test } from "vitest";
import { narrowCeiling, rootCeiling } from "./ceiling.js";
import { whyWithheld } from "./offer.js";

const TOOLS = ["a", "b", "c", "d"];

test("an agent has a tool only if it lists it, and each agent above uses it or hands it down, and none denies it", () => {
  let seed = 7;
  const chance = (share: number): boolean => {
    seed = (seed * 48_271) % 2_147_483_647;
    return seed / 2_147_483_647 < share;
  };
  const some = (share: number) => TOOLS.filter(() => chance(share));
  for (let round = 0; round < 500; round++) {
    const chain = Array.from({ length: 4 }, () => ({
      tools: chance(0.2) ? undefined : some(0.6),
      childTools: chance(0.1) ? ["*"] : some(0.4),
      disallowedTools: some(0.1),
    }));
    let ceiling = rootCeiling();
    for (const [depth, profile] of chain.entries()) {
      ceiling = narrowCeiling(ceiling, profile);
      for (const name of TOOLS) {
        const expected = chain.slice(0, depth + 1).every(({ tools = TOOLS, childTools, disallowedTools }, at) => {
          const handsDown = at < depth && (childTools.includes(name) || childTools.includes("*"));
          return (tools.includes(name) || handsDown) && !disallowedTools.includes(name);
        });
        expect(whyWithheld({ name }, ceiling, depth, {}) === undefined, JSON.stringify([name, chain])).toBe(expected);
      }
    }
  }
});
