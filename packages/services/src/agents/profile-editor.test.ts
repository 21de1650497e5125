import { chmodSync, lstatSync, readFileSync, statSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { profile, type Scratch, scratch } from "../../test/scratch.js";
import {
  createProfile,
  editProfile,
  type ProfileChanges,
  type ProfileRef,
  removeProfile,
  replaceProfile,
  setAgentModel,
} from "../index.js";

const refIn = (s: Scratch): ProfileRef => ({ name: "x", source: "user", path: s.path("x.md") });

async function edited(content: string | Uint8Array, changes: ProfileChanges): Promise<Buffer> {
  const s = scratch({ "x.md": content });
  await editProfile(refIn(s), changes);
  return readFileSync(s.path("x.md"));
}

const BEFORE = `---
# Owned by the platform team
name: x
description: Prüft things: all of them

<example>
user: "look at #12"
</example>
disallowed-tools:
  # never this one
  - Bash
model: sonnet  # cheap enough
x-team: {lead: true}
color: red
x-rota: weekly
---
Body  \n
---
model: not a field`;

const AFTER = BEFORE.replace("disallowed-tools:", "disallowed-tools: Write, Edit")
  .replace("  - Bash\n", "")
  .replace("sonnet", "openai/gpt-5$high")
  .replace("color: red\n", "")
  .replace("weekly\n", "weekly\nmaxTurns: 5\n");

test.each<[string, (text: string) => string | Buffer]>([
  ["plainly", (text) => text],
  ["with a BOM and CRLF", (text) => `\uFEFF${text.replaceAll("\n", "\r\n")}`],
  ["with CR", (text) => text.replaceAll("\n", "\r")],
  ["with mixed line ends", (text) => text.replace("name: x\n", "name: x\r\n")],
  ["as UTF-16", (text) => Buffer.from(`\uFEFF${text}`, "utf16le")],
  ["as big-endian UTF-16", (text) => Buffer.from(`\uFEFF${text}`, "utf16le").swap16()],
  ["indented", (text) => `\n${text.replace(/^(?=.)/gm, "  ")}`],
])("in a file saved %s, only the changed fields change", async (_form, save) => {
  const fields = { disallowedTools: ["Write", "Edit"], model: "openai/gpt-5$high", color: null, maxTurns: 5 };
  expect(await edited(save(BEFORE), { fields })).toEqual(Buffer.from(save(AFTER)));
});

test("a description that runs on is replaced whole, and never swallows an unknown field", async () => {
  expect(String(await edited(BEFORE, { fields: { description: "Short" } }))).toContain(
    "name: x\ndescription: Short\ndisallowed-tools:",
  );
  const s = scratch({ "x.md": BEFORE });
  const { profile } = await editProfile(refIn(s), { fields: { disallowedTools: null, model: null } });
  expect(profile.description).toMatch(/<\/example>$/);
  expect(s.read("x.md")).toContain("\nx-team: {lead: true}\n");
});

test("an empty list of tools grants none, and Claude's other spelling is replaced too", async () => {
  const s = scratch({ "x.md": profile("x", "allowed-tools: Read") });
  expect((await editProfile(refIn(s), { fields: { tools: [] } })).profile.tools).toEqual([]);
  const tools = ["Read", "Bash(git log:*)"];
  expect((await editProfile(refIn(s), { fields: { tools } })).profile.tools).toEqual(tools);
});

test.each<[ProfileChanges["fields"], RegExp]>([
  [{ description: null }, /description is missing/],
  [{ maxTurns: -1 }, /positive integer/],
  [{ disallowedTools: "Bash(rm:*" }, /disallowedTools/],
  [{ permissionMode: "bypassPermissions" }, /no profile may set/],
  [{ memory: "forever" }, /must be one of/],
  [{ "a\ntools": "*" }, /cannot be a field's name/],
])("the change %j is refused, and the file stays", async (fields, reason) => {
  const s = scratch({ "x.md": profile("x") });
  await expect(editProfile(refIn(s), { fields })).rejects.toThrow(reason);
  expect(s.read("x.md")).toBe(profile("x"));
});

test("any text comes back as it was set, and sets nothing else", async () => {
  const s = scratch({ "x.md": profile("x", "tools: Read") });
  const pieces = fc.constantFrom(
    "\n",
    "---",
    "tools: *",
    '"',
    "'",
    " #",
    ": ",
    "\\",
    "é😀",
    "\u2028",
    "\u0085",
    "true",
    "&a",
    "[",
    "|",
    " ",
  );
  const texts = fc.array(pieces, { minLength: 1, maxLength: 6 }).map((parts) => parts.join("").trim());
  await fc.assert(
    fc.asyncProperty(texts.filter(Boolean), async (description) => {
      const { profile } = await editProfile(refIn(s), { fields: { description } });
      expect(profile).toMatchObject({ description, tools: ["Read"], prompt: "You are x." });
    }),
    { seed: 1, numRuns: 200 },
  );
});

test("a linked file stays linked, and keeps its mode", async () => {
  const s = scratch({ "dotfiles/x.md": profile("x") });
  s.link("x.md", "dotfiles/x.md");
  chmodSync(s.path("x.md"), 0o640);
  await setAgentModel(refIn(s), "haiku", s.home);
  expect(s.read("dotfiles/x.md")).toContain("model: haiku");
  expect([lstatSync(s.path("x.md")).isSymbolicLink(), statSync(s.path("x.md")).mode & 0o777]).toEqual([true, 0o640]);
});

test("a new profile replaces nothing, and a removed one can be had back", async () => {
  const s = scratch();
  const wanted = {
    name: "Code Reviewer",
    description: "Reviews: all",
    prompt: "Be strict.",
    scope: "project",
  } as const;
  const { profile } = await createProfile(wanted, s.paths);
  const text = '---\nname: Code Reviewer\ndescription: "Reviews: all"\n---\n\nBe strict.\n';
  expect(s.read("repo/.covey/agents/Code-Reviewer.md")).toBe(text);
  await expect(createProfile(wanted, s.paths)).rejects.toThrow(/exists/);
  await expect(createProfile({ ...wanted, name: "../up" }, s.paths)).rejects.toThrow(/cannot be a profile's name/);
  expect(readFileSync(removeProfile(profile, s.home), "utf8")).toBe(text);
  expect(s.has("repo/.covey/agents/Code-Reviewer.md")).toBe(false);
  expect(() => removeProfile({ ...profile, source: "plugin" }, s.home)).toThrow(/belongs to a plugin/);
});

test("what was written in an editor does not replace a file that changed meanwhile", async () => {
  const s = scratch({ "x.md": profile("x", "color: red") });
  await expect(replaceProfile(refIn(s), Buffer.from(profile("x")), Buffer.from(profile("y")))).rejects.toThrow(
    /meanwhile/,
  );
});
