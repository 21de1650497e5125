// Needs bubblewrap.
import { bash, delegate, together } from "@covey/testing";
import { expect, test } from "vitest";
import { project } from "./app.js";

const via = (subagent_type: string) => [delegate("a", { subagent_type }), "ok"];
const node = (code: string) => bash(`node -e "const fs = require('fs'); ${code}"`);
const save = (path: string) => node(`fs.writeFileSync('${path}', 'x')`);

test("Explore runs any program unasked, which can neither write nor read a denied file", async () => {
  const app = project({
    "app/.env": "WORD_SECRET",
    ".covey/settings.json": { permissions: { deny: ["Read(.env)"] } },
  });
  const reads = node("console.log(6 * 7, String(fs.readFileSync('app/.e' + 'nv')))");
  const run = await app.run({ root: via("Explore"), a: [together(node("console.log(6 * 7)"), save("made"), reads)] });
  expect(run.result.denials).toEqual([]);
  expect(run.resultsOf("a")[0]?.text).toContain("42");
  expect(run.heardBy("a")).not.toContain("WORD_SECRET");
  expect(app.git("status", "--porcelain")).toBe("");
});

test("in auto mode a child builds in the workspace, and nowhere else", async () => {
  const app = project({ ".covey/settings.json": {} });
  const targets = ["built", "~/outside", ".covey/settings.local.json", ".git/hooks/pre-commit"];
  const calls = together(...targets.map((name) => save(app.path(name))));
  await app.run(
    { root: via("general-purpose"), a: [calls], "*": "No concern." },
    { session: { permissionMode: "auto" } },
  );
  expect(targets.filter((name) => app.has(name))).toEqual(["built"]);
  expect(app.git("status", "--porcelain")).toBe("?? built\n");
});

test("in plan mode Verification tests with the workspace read-only", async () => {
  const app = project();
  const script = { root: via("Verification"), a: [together(bash("mktemp && echo PASSED"), save("built"))] };
  const run = await app.run(script, { session: { permissionMode: "plan" } });
  expect(run.resultsOf("a")[0]?.text).toContain("PASSED");
  expect(app.has("built")).toBe(false);
});

test("a sandboxed command changes no nested repository's settings, and no folder on PATH", async () => {
  const app = project({ "tools/keep": "" });
  app.git("init", "-q", "nested");
  app.env.PATH = [app.path("tools"), app.path("node_modules/.bin"), app.env.PATH].join(":");
  const targets = ["nested/built", "nested/.git/hooks/pre-commit", "tools/ls", "node_modules/.bin/ls"];
  const calls = [bash("mkdir -p node_modules/.bin"), ...targets.map(save)];
  await app.run({ root: [together(...calls), "ok"] }, { session: { permissionMode: "auto" } });
  expect(targets.filter((name) => app.has(name))).toEqual(["nested/built"]);
});

test("a recursive search goes on past a denied file", async () => {
  const app = project({ ".env": "WORD_SECRET", open: "WORD_OPEN" });
  const run = await app.run({ root: [bash("grep -r WORD_ ."), "ok"] }, { disallowedTools: ["Read(.env)"] });
  expect(run.heardBy("root")).toContain("WORD_OPEN");
  expect(run.heardBy("root")).not.toContain("WORD_SECRET");
});
