import { symlinkSync } from "node:fs";
import { bash, call, delegate, together } from "@covey/testing";
import { expect, test } from "vitest";
import { BYPASS, profile, project } from "./app.js";

const write = (file_path: string) => call("Write", { file_path, content: "x" });
const via = (subagent_type: string) => [delegate("a", { subagent_type }), "ok"];

test("a profile's limits bind a grandchild, even one with a standing approval", async () => {
  const app = project({
    "~/.covey/settings.json": { subagents: { maxDepth: 2 } },
    "~/.covey/agents/eager.md": profile("eager", "permissionMode: acceptEdits"),
    ".covey/agents/gitter.md": profile("gitter", "tools: Agent, Bash(git:*)"),
  });
  const attempts = ["touch a", "git log > b", "git -c alias.x='!touch c' x", "git log --output=d", "git tag v1"];
  const b = [together(write("e"), ...attempts.map(bash))];
  await app.run({ root: via("gitter"), a: [delegate("b", { subagent_type: "eager" })], b }, BYPASS);
  expect([app.git("status", "--porcelain"), app.git("tag")]).toEqual(["", "v1\n"]);
});

test("a Read deny keeps a file from every reading tool, and from no other file", async () => {
  const app = project({
    "private/key.txt": "WORD_SECRET\n",
    "open.txt": "WORD_OPEN\n",
    ".claude/settings.json": { permissions: { deny: ["Read(./private/**)"] } },
  });
  symlinkSync("private/key.txt", app.path("link.txt"));
  const lines = ["cat *.txt", "cd private; cat key.txt", "grep -R WORD_ .", "git grep WORD_", "cat $(ls -d p*)/*"];
  const searches = [call("Grep", { pattern: "WORD_", output_mode: "content" }), call("Glob", { pattern: "**/*.txt" })];
  const calls = together(...searches, call("Read", { file_path: "link.txt" }), ...lines.map(bash));
  const run = await app.run({ root: via("general-purpose"), a: [calls] }, BYPASS);
  expect(run.heardBy("a")).not.toContain("WORD_SECRET");
  expect(run.resultsOf("a")[0]?.text).toContain("WORD_OPEN");
  expect(run.resultsOf("a")[1]?.text).not.toContain("key.txt");
});

test("acceptEdits covers the workspace and added folders, but no client's settings", async () => {
  const app = project({ "~/added/keep": "" });
  const targets = ["ok.txt", "~/added/ok.txt", "~/outside.txt", ".claude/settings.json", ".mcp.json", ".git/hooks/x"];
  const root = [together(...targets.map((name) => write(app.path(name)))), "ok"];
  await app.run({ root }, { session: { permissionMode: "acceptEdits" }, addDirs: [app.path("~/added")] });
  expect(targets.filter((name) => app.has(name))).toEqual(["ok.txt", "~/added/ok.txt"]);
});

test("the keys of providers that Covey has no preset for reach no command either", async () => {
  const env = { MISTRAL_API_KEY: "mistral-secret", ANTHROPIC_AUTH_TOKEN: "bearer-secret", MAPS_API_KEY: "maps-value" };
  const app = project({ "notes.txt": env.MISTRAL_API_KEY });
  const run = await app.run({ root: [bash("env; cat notes.txt"), "ok"] }, { ...BYPASS, env });
  expect(run.heardBy("root")).not.toMatch(/-secret|MISTRAL_API_KEY/);
  expect(run.heardBy("root")).toContain("MAPS_API_KEY=maps-value");
});

test("file tools do not open the session store", async () => {
  const app = project({ "~/.covey/storefront.txt": "WORD_OPEN" });
  symlinkSync(app.path("~/.covey/store"), app.path("link"));
  const reads = ["~/.covey/store/sessions.db", "link/sessions.db-shm", "~/.covey/storefront.txt"];
  const calls = together(write("link/sessions.db"), ...reads.map((file_path) => call("Read", { file_path })));
  const run = await app.run({ root: [calls, "ok"] }, BYPASS);
  expect(run.resultsOf("root").map(({ text }) => text.includes("session store"))).toEqual([true, true, true, false]);
});
