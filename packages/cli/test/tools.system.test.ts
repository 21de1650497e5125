import { readdirSync } from "node:fs";
import { bash, delegate, together } from "@covey/testing";
import { expect, test } from "vitest";
import { BYPASS, workspace } from "./harness.js";

test("Verification builds and tests in its sandbox, and leaves nothing behind", async () => {
  const ws = workspace({
    "package.json": { scripts: { test: "echo built > out.txt && node --test" } },
    "a.test.js": 'require("node:test")("works", () => {});',
  });
  const commands = together(
    bash("npm test"),
    bash("git status --short"),
    bash(`node -e 'fs.mkdirSync(".claude/agents", { recursive: true })'`),
  );
  const run = await ws.run(
    { root: [delegate("a", { subagent_type: "Verification" }), "done"], a: [commands, "PASS"] },
    BYPASS,
  );
  expect(run.resultsOf("a")).toMatchObject([
    { isError: false, text: expect.stringContaining("pass 1") },
    { text: "?? out.txt" },
    { isError: false },
  ]);
  expect(readdirSync(ws.cwd)).toEqual([".git", "README.md", "a.test.js", "package.json"]);
});

test("Explore can run anything, but change nothing", async () => {
  const ws = workspace();
  const commands = together(
    bash(`node -e 'fs.unlinkSync("README.md")'`),
    bash("node -p 6*7"),
    bash("git log --format=%s"),
  );
  const run = await ws.run(
    { root: [delegate("a", { subagent_type: "Explore" }), "done"], a: [commands, "seen"] },
    BYPASS,
  );
  expect(run.resultsOf("a")).toMatchObject([
    { text: expect.stringContaining("EROFS") },
    { text: "42" },
    { text: "start" },
  ]);
  expect(ws.has("README.md")).toBe(true);
});
