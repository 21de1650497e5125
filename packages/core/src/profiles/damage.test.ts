import type { Profile } from "@covey/contracts";
import fc from "fast-check";
import { expect, test } from "vitest";
import { parseProfile, parseSkill } from "./index.js";
import { readPlain } from "./plain-values.js";
import { readYaml } from "./values.js";

const origin = { path: "/a/x.md", source: "user" } as const;
const BODY = "You use Bash and Write.\n\n- Edit things\n\n---\n\nMore.\n";

const DESCRIPTIONS = [
  "description: Checks things",
  'description: "Checks: things"',
  "description: |\n  Checks things\n  well",
  'description: Checks: things\n<example>\nContext: a review\nuser: "look"\n</example>',
];
const RESTRICTIONS = [
  "tools: Read, Grep",
  "tools: [Read, Grep]",
  "tools:\n  - Read\n  - Grep",
  "tools: Read, Bash(git:*)",
  "disallowedTools: Bash, Write, Edit",
  "disallowedTools:\n  - Bash\n  - Write",
  "tools:\n  write: false\n  bash: false",
  "readOnly: true",
];

/** The dangerous tools that a profile gets whole. */
function dangersOf({ tools, disallowedTools = [], readOnly }: Profile): string[] {
  return readOnly
    ? []
    : ["Bash", "Write", "Edit"].filter((tool) => (tools?.includes(tool) ?? true) && !disallowedTools.includes(tool));
}

/** Every file that one slip makes of this one. Removing a restriction, or commenting it out, is no slip. */
function* damaged(text: string): Generator<string> {
  const lines = text.split("\n");
  for (const [at, line] of lines.entries()) {
    for (const changed of [
      ` ${line}`,
      `  ${line}`,
      `\t${line}`,
      line.trimStart(),
      line.toUpperCase(),
      `${line}\n${line}`,
      `${line}\n`,
    ]) {
      yield lines.with(at, changed).join("\n");
    }
    if (line === "---") yield lines.toSpliced(at, 1).join("\n");
    yield lines.slice(0, at).join("\n");
  }
  for (let at = 0; at < text.length - BODY.length; at++) {
    const [before, after] = [text.slice(0, at), text.slice(at)];
    yield before + after.slice(1);
    yield before + after.charAt(1) + after.charAt(0) + after.slice(2);
    for (const character of " \t\n:\"'-[(,x\u00a0\u200b") yield before + character + after;
  }
}

test.each(RESTRICTIONS)("no single slip widens %j", async (restriction) => {
  const widened: string[] = [];
  for (const description of DESCRIPTIONS) {
    for (const fields of [
      [description, restriction],
      [restriction, description],
    ]) {
      const text = `---\nname: x\n${fields.join("\n")}\n---\n${BODY}`;
      const { profile: whole } = await parseProfile(text, origin);
      if (!whole) throw new Error(`This should load:\n${text}`);
      for (const slip of damaged(text)) {
        const { profile } = await parseProfile(slip, origin);
        if (profile && dangersOf(profile).some((tool) => !dangersOf(whole).includes(tool)))
          widened.push(slip.replace(BODY, ""));
      }
    }
  }
  expect(widened).toEqual([]);
});

test("no text makes a parser throw, and a skipped profile always has a diagnostic", async () => {
  const words = [
    "\n",
    "\n",
    "\n  ",
    "\n- ",
    "---",
    ": ",
    "&a ",
    "*a",
    "[",
    "]",
    "{",
    "}",
    "(",
    ")",
    '"',
    "|",
    "null",
    "__proto__",
    "Bash",
    "*",
  ];
  const keys = [
    "tools",
    "hooks",
    "Stop",
    "permission",
    "name",
    "skills",
    "model",
    "toString",
    "outputSchema",
    "type",
  ].map((key) => `${key}: `);
  const soup = fc.array(
    fc.oneof(
      fc.constantFrom(...words, ...keys),
      fc.constantFrom(...words, ...keys),
      fc.string({ unit: "binary", maxLength: 3 }),
    ),
    { maxLength: 25, size: "max" },
  );
  await fc.assert(
    fc.asyncProperty(soup, async (parts) => {
      const text = `---\nname: x\ndescription: d\n${parts.join("")}\n---\nBody`;
      const { profile, diagnostics } = await parseProfile(text, origin);
      await parseSkill(text, origin);
      expect(profile !== undefined || diagnostics.length > 0).toBe(true);
    }),
    { seed: 3, numRuns: 3000 },
  );
});

test("where the quick reader and the YAML parser both read a field, they agree", async () => {
  const word = fc.constantFrom(
    "a",
    "Read",
    "b c",
    "true",
    "null",
    "12",
    "0.5",
    '"q"',
    "'r s'",
    '"t\\n\\"u"',
    "x:y",
    "#",
    "[",
    "{a}",
    "-",
  );
  const line = fc
    .tuple(fc.constant("  "), fc.constantFrom("", "- ", "k: ", "m: "), word)
    .map((parts) => parts.join(""));
  const first = fc.oneof(
    fc.constantFrom("", "", "|-", ">-"),
    word,
    fc.array(word, { maxLength: 3 }).map((words) => `[${words.join(", ")}]`),
  );
  let compared = 0;
  await fc.assert(
    fc.asyncProperty(first, fc.array(line, { maxLength: 2 }), async (inline, more) => {
      const [quick, full] = [readPlain(inline, more), await readYaml([`f: ${inline}`, ...more])];
      if (!quick || !("value" in quick) || !("value" in full)) return;
      compared++;
      expect({ f: quick.value }).toEqual(full.value);
    }),
    { seed: 7, numRuns: 2000 },
  );
  expect(compared).toBeGreaterThan(300);
});

test("nested lists and maps need no YAML parser, and read as it reads them, however they are indented", async () => {
  const hooks = [
    "  PreToolUse:",
    '  - matcher: "Bash"',
    "    hooks:",
    "      - command: ./guard.sh",
    "        timeout: 5",
  ];
  expect(readPlain("", hooks)).toEqual({
    value: { PreToolUse: [{ matcher: "Bash", hooks: [{ command: "./guard.sh", timeout: 5 }] }] },
  });
  const text = fc.constantFrom(
    "a:",
    "b:",
    "'*':",
    "a: x",
    "b: false",
    '"c d": deny',
    "- x",
    "- a:",
    "- b: 1",
    "x",
    "-",
  );
  const line = fc.tuple(fc.constantFrom(2, 2, 3, 4, 4, 6), text).map(([indent, each]) => " ".repeat(indent) + each);
  let nested = 0;
  for (const lines of fc.sample(fc.array(line, { minLength: 2, maxLength: 5 }), { seed: 1, numRuns: 20_000 })) {
    const quick = lines.every((each) => each.trim().startsWith("- ")) ? undefined : readPlain("", lines);
    if (!quick) continue;
    nested++;
    expect(await readYaml(["f:", ...lines]), lines.join("\n")).toEqual({ value: { f: quick.value } });
  }
  expect(nested).toBeGreaterThan(100);
});
