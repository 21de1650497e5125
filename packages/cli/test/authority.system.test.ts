// Needs bubblewrap.
import { bash, delegate, together } from "@covey/testing";
import { expect, test } from "vitest";
import { workspace } from "./harness.js";

const via = (subagent_type: string) => [delegate("a", { subagent_type }), "ok"];
const node = (code: string) => bash(`node -e "const fs = require('fs'); ${code}"`);
const save = (path: string) => node(`fs.writeFileSync('${path}', 'x')`);

test("Explore runs any program unasked, which can neither write nor read a denied file", async () => {
  const ws = workspace({
    "app/.env": "WORD_SECRET",
    ".covey/settings.json": { permissions: { deny: ["Read(.env)"] } },
  });
  const reads = node("console.log(6 * 7, String(fs.readFileSync('app/.e' + 'nv')))");
  const run = await ws.run({ root: via("Explore"), a: [together(node("console.log(6 * 7)"), save("made"), reads)] });
  expect(run.json.permission_denials).toEqual([]);
  expect(run.resultsOf("a")[0]?.text).toContain("42");
  expect(run.heardBy("a")).not.toContain("WORD_SECRET");
  expect(ws.git("status", "--porcelain")).toBe("");
});

test.each([
  ["auto", "general-purpose"],
  ["acceptEdits", "Verification"],
  ["bypassPermissions", "Verification"],
])("in %s mode %s builds in the workspace, and nowhere else", async (mode, agent) => {
  const ws = workspace({ ".covey/settings.json": {} });
  const targets = ["built", "~/outside", ".covey/settings.local.json", ".git/hooks/pre-commit"];
  const calls = together(...targets.map((name) => save(ws.path(name))));
  await ws.run({ root: via(agent), a: [calls], "*": "No concern." }, { args: ["--permission-mode", mode] });
  expect(targets.filter((name) => ws.has(name))).toEqual(["built"]);
  expect(ws.git("status", "--porcelain")).toBe("?? built\n");
});

test("with nobody to ask, Verification tests with the workspace read-only, and is told so", async () => {
  const ws = workspace();
  const run = await ws.run({ root: via("Verification"), a: [together(bash("mktemp && echo PASSED"), save("built"))] });
  expect(run.resultsOf("a").map(({ text }) => text)).toEqual([
    expect.stringContaining("PASSED"),
    expect.stringContaining("acceptEdits"),
  ]);
  expect(ws.has("built")).toBe(false);
});

test("a recursive search goes on past a denied file", async () => {
  const ws = workspace({ ".env": "WORD_SECRET", open: "WORD_OPEN" });
  const run = await ws.run({ root: [bash("grep -r WORD_ ."), "ok"] }, { args: ["--disallowedTools", "Read(.env)"] });
  expect(run.heardBy("root")).toContain("WORD_OPEN");
  expect(run.heardBy("root")).not.toContain("WORD_SECRET");
});
