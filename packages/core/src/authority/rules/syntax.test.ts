import { parseRule, splitRules } from "@covey/internal";
import fc from "fast-check";
import { expect, test } from "vitest";
import { escapeText, textPattern } from "./text-pattern.js";

test.each([
  [" Read ", { tool: "Read" }],
  ["Bash(*)", { tool: "Bash" }],
  ["Task(Explore)", { tool: "Agent", specifier: "Explore" }],
  ['Bash(python -c "print(1)")', { tool: "Bash", specifier: 'python -c "print(1)"' }],
  ["mcp__my.server__*", { tool: "mcp__my.server__*" }],
])("%s is read", (text, rule) => {
  expect(parseRule(text)).toEqual(rule);
});

test.each([
  "",
  "(x)",
  "Bash(rm:*",
  "Bash()",
  "Bash(a)b",
  "Read Write",
  "Bash(a), Bash(b)",
  "WebFetch(https://a.invalid)",
])("%j is refused", (text) => {
  expect(() => parseRule(text)).toThrow(/Cannot read the rule/);
});

test("lists split outside parentheses only", () => {
  expect(splitRules("Read,Grep  Bash(git log, x:*),\nBash (ls)")).toEqual([
    "Read",
    "Grep",
    "Bash(git log, x:*)",
    "Bash(ls)",
  ]);
  expect(() => splitRules("Read, Bash(rm:*")).toThrow(/never closed/);
  expect(() => splitRules("Read)")).toThrow(/no "\("/);
});

test.each([
  ["ls", "ls"],
  ["ls *", "ls,ls -l"],
  ["ls:*", "ls,ls -l"],
  ["ls*", "ls,ls -l,lsof"],
  ["* -l", "ls -l"],
  ["l*s*s", ""],
])("%s matches %s", (pattern, expected) => {
  expect(["ls", "ls -l", "lsof"].filter(textPattern(pattern).matches).join()).toBe(expected);
});

test("an escaped command survives as a rule, and matches itself alone", () => {
  const text = fc.string({ unit: fc.constantFrom(..."a *:\\(),\n"), minLength: 1 }).map((each) => each.trim());
  const survives = fc.property(text, text, (command, other) => {
    fc.pre(command !== "");
    const [rule = "", ...more] = splitRules(`Bash(${escapeText(command)})`);
    const { matches } = textPattern(parseRule(rule).specifier ?? "*");
    expect([more, matches(command), matches(other)]).toEqual([[], true, other === command]);
  });
  fc.assert(survives, { seed: 4, numRuns: 1000 });
});
