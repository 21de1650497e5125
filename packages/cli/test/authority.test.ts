import { symlinkSync } from "node:fs";
import { bash, call, delegate, together } from "@covey/testing";
import { describe, expect, test } from "vitest";
import { BYPASS, profile, workspace } from "./harness.js";

const write = (file_path: string) => call("Write", { file_path, content: "x" });
const via = (subagent_type: string) => [delegate("a", { subagent_type }), "ok"];
const mode = (name: string, ...more: string[]) => ({ args: ["--permission-mode", name, ...more] });

test("with nobody to ask, a child does what rules allow, and each denial is listed with a remedy", async () => {
  const ws = workspace();
  const calls = together(write("a.txt"), bash("touch b && git tag v0"), bash("git tag v1 && git log"));
  const run = await ws.run(
    { root: via("general-purpose"), a: [calls] },
    { args: ["--allowedTools", "Bash(git tag:*)"] },
  );
  expect([ws.git("status", "--porcelain"), ws.git("tag")]).toEqual(["", "v1\n"]);
  expect(run.json.permission_denials.map(({ tool_name }) => tool_name)).toEqual(["Write", "Bash"]);
  expect(run.resultsOf("a")[0]?.text).toContain(`Edit(/${ws.path("a.txt")})`);
});

test("a profile's limits bind a grandchild, even one with a standing approval", async () => {
  const ws = workspace({
    "~/.covey/settings.json": { subagents: { maxDepth: 2 } },
    "~/.covey/agents/eager.md": profile("eager", "permissionMode: acceptEdits"),
    ".covey/agents/gitter.md": profile("gitter", "tools: Agent, Bash(git:*)"),
  });
  const attempts = ["touch a", "git log > b", "git -c alias.x='!touch c' x", "git log --output=d", "git tag v1"];
  const b = [together(write("e"), ...attempts.map(bash))];
  await ws.run({ root: via("gitter"), a: [delegate("b", { subagent_type: "eager" })], b }, BYPASS);
  expect([ws.git("status", "--porcelain"), ws.git("tag")]).toEqual(["", "v1\n"]);
});

test("a Read deny keeps a file from every reading tool, and from no other file", async () => {
  const ws = workspace({
    "private/key.txt": "WORD_SECRET\n",
    "open.txt": "WORD_OPEN\n",
    ".claude/settings.json": { permissions: { deny: ["Read(./private/**)"] } },
  });
  symlinkSync("private/key.txt", ws.path("link.txt"));
  const lines = ["cat *.txt", "cd private; cat key.txt", "grep -R WORD_ .", "git grep WORD_", "cat $(ls -d p*)/*"];
  const searches = [call("Grep", { pattern: "WORD_", output_mode: "content" }), call("Glob", { pattern: "**/*.txt" })];
  const calls = together(...searches, call("Read", { file_path: "link.txt" }), ...lines.map(bash));
  const run = await ws.run({ root: via("general-purpose"), a: [calls] }, BYPASS);
  expect(run.heardBy("a")).not.toContain("WORD_SECRET");
  expect(run.resultsOf("a")[0]?.text).toContain("WORD_OPEN");
  expect(run.resultsOf("a")[1]?.text).not.toContain("key.txt");
});

test("acceptEdits covers the workspace and added folders, but no client's settings", async () => {
  const ws = workspace({ "~/added/keep": "" });
  const targets = ["ok.txt", "~/added/ok.txt", "~/outside.txt", ".claude/settings.json", ".mcp.json", ".git/hooks/x"];
  const root = [together(...targets.map((name) => write(ws.path(name)))), "ok"];
  await ws.run({ root }, mode("acceptEdits", "--add-dir", ws.path("~/added")));
  expect(targets.filter((name) => ws.has(name))).toEqual(["ok.txt", "~/added/ok.txt"]);
});

test("the keys of providers that Covey has no preset for reach no command either", async () => {
  const env = { MISTRAL_API_KEY: "mistral-secret", ANTHROPIC_AUTH_TOKEN: "bearer-secret", MAPS_API_KEY: "maps-value" };
  const ws = workspace({ "notes.txt": env.MISTRAL_API_KEY });
  const run = await ws.run({ root: [bash("env; cat notes.txt"), "ok"] }, { ...BYPASS, env });
  expect(run.heardBy("root")).not.toMatch(/-secret|MISTRAL_API_KEY/);
  expect(run.heardBy("root")).toContain("MAPS_API_KEY=maps-value");
});

test("file tools do not open the session store", async () => {
  const ws = workspace({ "~/.covey/storefront.txt": "WORD_OPEN" });
  symlinkSync(ws.path("~/.covey/store"), ws.path("link"));
  const reads = ["~/.covey/store/sessions.db", "link/sessions.db-shm", "~/.covey/storefront.txt"];
  const calls = together(write("link/sessions.db"), ...reads.map((file_path) => call("Read", { file_path })));
  const run = await ws.run({ root: [calls, "ok"] }, BYPASS);
  expect(run.resultsOf("root").map(({ text }) => text.includes("session store"))).toEqual([true, true, true, false]);
});

test("a rule that cannot be read stops the run", async () => {
  const ws = workspace({ ".covey/settings.json": { permissions: { deny: ["Bash(rm:*"] } } });
  const model = await ws.model({ root: ["ok"] });
  const { code, stderr } = await ws.covey(...ws.headless());
  expect([code, model.requests.length]).toEqual([1, 0]);
  expect(stderr).toMatch(/settings\.json.*Bash\(rm:\*/s);
});

describe("covey permissions explain", () => {
  const files = {
    ".covey/settings.json": { permissions: { deny: ["Bash(git push:*)"] } },
    ".covey/agents/reader.md": profile("reader", "tools: Read, Bash(git log:*)"),
  };

  test("names the decision, the rule and its file", async () => {
    const ws = workspace(files);
    const { code, stdout } = await ws.covey("permissions", "explain", "Bash(ls && env git push)");
    expect(code).toBe(0);
    expect(stdout).toMatch(/^deny/);
    expect(stdout).toContain("Bash(git push:*)");
    expect(stdout).toContain(ws.path(".covey/settings.json"));
  });

  test("judges as a profile, under the flags of a run", async () => {
    const ws = workspace(files);
    const explain = async (...args: string[]) =>
      JSON.parse((await ws.covey("permissions", "explain", "--json", ...args)).stdout);
    expect(await explain("--agent", "Reader", "Bash(ls)")).toMatchObject({
      decision: "deny",
      source: ws.path(".covey/agents/reader.md"),
    });
    expect(await explain("Edit(a.txt)")).toMatchObject({ decision: "ask", rule: null, mode: "default" });
    expect(await explain("--permission-mode", "acceptEdits", "Edit(a.txt)")).toMatchObject({ decision: "allow" });
    expect(await explain("--allowedTools", "WebFetch(domain:a.invalid)", "WebFetch(a.invalid)")).toMatchObject({
      decision: "allow",
    });
  });

  test.each([[["Bash(ls"]], [["Bash"]], [["Shell(ls)"]], [["--agent", "nobody", "Read(a)"]]])(
    "refuses %j",
    async (args) => {
      const { code, stdout, stderr } = await workspace(files).covey("permissions", "explain", ...args);
      expect([code, stdout]).toEqual([args.includes("nobody") ? 1 : 2, ""]);
      expect(stderr).toMatch(/Write a call like|reader/);
    },
  );
});
