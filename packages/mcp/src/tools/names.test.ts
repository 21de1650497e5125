import fc from "fast-check";
import { expect, test } from "vitest";
import { spellingsOf, toolNamer } from "./names.js";

test("names stay readable, and the one that was legal already keeps its name", () => {
  const nameOf = toolNamer("plugin:db", ["a.b", "a_b", "c/d"], ["plugin:db"]);
  expect(nameOf("c/d")).toBe("mcp__plugin_db__c_d");
  expect(nameOf("a_b")).toBe("mcp__plugin_db__a_b");
  expect(nameOf("a.b")).toMatch(/^mcp__plugin_db__a_b_[0-9a-f]{8}$/);
});

test("a long server name leaves room for the tool's, and rules can still spell it out", () => {
  const server = "s.".repeat(35);
  expect(toolNamer(server, ["query"], [server])("query")).toMatch(/^mcp__(s_){12}__query_[0-9a-f]{8}$/);
  expect(spellingsOf(server, "query")).toEqual([`mcp__${server}__query`, `mcp__${"s_".repeat(35)}__query`]);
});

test("names are legal, distinct, and the same in any order", () => {
  const word = fc.string({
    unit: fc.constantFrom("a", "_", "__", ".", "🐦", "x".repeat(30)),
    minLength: 1,
    maxLength: 3,
  });
  const words = fc.uniqueArray(word, { minLength: 1, maxLength: 8 });
  const namesOf = (servers: string[], tools: string[]): string[] =>
    servers.flatMap((server) => tools.map(toolNamer(server, tools, servers)));
  fc.assert(
    fc.property(words, words, (servers, tools) => {
      const names = namesOf(servers, tools);
      for (const name of names) expect(name).toMatch(/^mcp__[\w-]{1,59}$/);
      expect(new Set(names).size).toBe(names.length);
      expect(namesOf(servers.toReversed(), tools.toReversed())).toEqual(names.toReversed());
    }),
    { seed: 1, numRuns: 500 },
  );
});
