import fc from "fast-check";
import { expect, test } from "vitest";
import { spliceKeepingEnds } from "./line-ends.js";
import { planReplacement } from "./replace.js";

function edit(text: string, before: string, after: string, shown = "a.py", all = false) {
  const { replacements, report } = planReplacement({ text }, { before, after, all, shown });
  return { text: spliceKeepingEnds(text, replacements), report };
}

test.each<[string, string, string, string, string, string?]>([
  [
    "curly quotes",
    "It’s the “best” loaf.\n",
    `It's the "best" loaf.`,
    `It's our "worst" bun, isn't it?`,
    "It’s our “worst” bun, isn’t it?\n",
  ],
  ["straight quotes", `say "hi"\n`, "say “hi”", "say “bye”", `say "bye"\n`],
  [
    "dashes",
    "pages 1–3 — see a well-known…\n",
    "pages 1-3 - see a well-known...",
    "pages 2-4 - a well-known one",
    "pages 2–4 — a well-known one\n",
  ],
  ["two hyphens for a dash", "wait—no\n", "wait--no", "wait--yes", "wait—yes\n"],
  ["a space that does not break", "a\u00a0b = 1\n", "a b = 1", "a b = 2", "a\u00a0b = 2\n"],
  [
    "both kinds in a line of code",
    `say("the “best” loaf")\n`,
    `say("the "best" loaf")`,
    `say("a "good" bun")`,
    `say("a “good” bun")\n`,
  ],
  [
    "code added below a curly comment",
    "# the “best”\n",
    `# the "best"`,
    `# the "best"\nx = "a"`,
    `# the “best”\nx = "a"\n`,
  ],
  [
    "code added beside an apostrophe",
    "f(a)  # bakers’ it’s\n",
    "f(a)  # bakers' it's",
    "f(a, 'b')  # it's",
    "f(a, 'b')  # it’s\n",
  ],
  [
    "a line added to prose",
    "The “best”.\n",
    `The "best".`,
    `The "best".\nA "good" one.\n\`"x"\``,
    'The “best”.\nA “good” one.\n`"x"`\n',
    "a.md",
  ],
  [
    "tabs",
    "f {\n\tif x {\n\t\ty\n\t}\n}\n",
    "    if x {\n        y\n    }",
    "    if x {\n        if z {\n            y\n        }\n    }",
    "f {\n\tif x {\n\t\tif z {\n\t\t\ty\n\t\t}\n\t}\n}\n",
  ],
  ["spaces for tabs", "def f():\n    a\n", "\ta\n", "\tif b:\n\t\ta\n", "def f():\n    if b:\n        a\n"],
  ["two spaces for four", "f:\n  a\n  b\n", "    a\n    b", "    if c:\n        a\n    b", "f:\n  if c:\n    a\n  b\n"],
  [
    "a block moved left",
    "f:\n    if x:\n        y\n",
    "if x:\n    y",
    "if x:\n    y\nz",
    "f:\n    if x:\n        y\n    z\n",
  ],
  ["a start in mid-line", "f:\n\tif x:\n\t\ty\n", "x:\n        y", "w:\n        y\n    z", "f:\n\tif w:\n\t\ty\n\tz\n"],
  ["a flattened block", "  if x:\n    y = 1\n  z\n", "if x:\ny = 1\nz", "if x:\ny = 2\nz", "  if x:\n    y = 2\n  z\n"],
  ["spaces at the ends of lines", "a  \n \nb\n", "a\n\nb", "a\n\nc", "a  \n \nc\n"],
  ["a deleted line", "\ta\n\tb\n\tc\n", "    b\n", "", "\ta\n\tc\n"],
  ["a deleted first line", "\ta\n\tb\n\tc\n", "a\n    b", "b", "\tb\n\tc\n"],
])("finds text that differs in %s, and keeps the file's style", (_, text, before, after, expected, shown) => {
  const result = edit(text, before, after, shown);
  expect(result.text).toBe(expected);
  expect(result.report).toMatch(/differed from the file in .*style was kept/);
});

test("an exact match wins, and is written as given", () => {
  expect(edit(`“a” "a"`, `"a"`, `"b"`)).toEqual({
    text: `“a” "b"`,
    report: "Edited a.py: replaced 1 occurrence (line 1).",
  });
});

test("replace_all gives each match its own indentation", () => {
  expect(edit("\ta\n\t\ta\n", "  a", "  b", "a.py", true).text).toBe("\tb\n\t\tb\n");
});

test.each([
  ["it’s\nit‘s\n", "it's", "x", "occurs 2 times in a.py (lines 1, 2)"],
  ["\ta\n\t\ta\n", "  a", "  b", "occurs 2 times"],
  ["x = a\n", "  a", "  b", "not found"],
  ["wait…\n", "wait..", "go", "not found"],
  [`f("a")\n`, "f('a')", "f('b')", "kind of quotes"],
  ["“a”\n", `"a"`, "“a”", "would then change nothing"],
  [`say("the “best”")\n`, `say("the "best"")`, `say("the "best"", "x")`, "not clear"],
  ["if x:\n    y\nz\n", "if x:\n  y\n  z", "if x:\n  y\n  z\n  w", "not clear"],
])("refuses to guess (%#)", (text, before, after, message) => {
  expect(() => edit(text, before, after)).toThrow(message);
});

test("whatever its indentation and typography, a file changes only in the word that was changed", () => {
  const line = fc.record({ depth: fc.nat(3), mark: fc.constantFrom("", " “q”", " it’s", ` "s"`, " – ", "…") });
  const step = fc.constantFrom("\t", "  ", "    ");
  fc.assert(
    fc.property(fc.array(line, { minLength: 1, maxLength: 6 }), step, step, fc.nat(), (lines, own, models, pick) => {
      const written = (unit: string) =>
        lines.map(({ depth, mark }, at) => `${unit.repeat(depth)}w${at}${mark};`).join("\n");
      const typed = written(models)
        .replace(/[“”]/g, '"')
        .replaceAll("’", "'")
        .replaceAll("–", "-")
        .replaceAll("…", "...");
      const changed = (text: string) => text.replace(`w${pick % lines.length}`, "changed");
      const file = `top\n${written(own)}\nend\n`;
      expect(edit(file, typed, changed(typed)).text).toBe(changed(file));
    }),
    { seed: 1, numRuns: 1000 },
  );
});

test("a changed line of Markdown keeps the spaces that break it", () => {
  const { text } = edit("1 Quay Road  \nHull  \nEngland\n", "1 Quay Road\nHull", "2 Quay Road\nLeeds", "a.md");
  expect(text).toBe("2 Quay Road  \nLeeds  \nEngland\n");
});
