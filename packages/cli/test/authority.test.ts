import { bash, call, delegate, together } from "@covey/testing";
import { describe, expect, test } from "vitest";
import { profile, workspace } from "./harness.js";

test("with nobody to ask, a child does what rules allow, and each denial is listed with a remedy", async () => {
  const ws = workspace();
  const calls = together(
    call("Write", { file_path: "a.txt", content: "x" }),
    bash("touch b && git tag v0"),
    bash("git tag v1 && git log"),
  );
  const run = await ws.run(
    { root: [delegate("a"), "ok"], a: [calls] },
    { args: ["--allowedTools", "Bash(git tag:*)"] },
  );
  expect([ws.git("status", "--porcelain"), ws.git("tag")]).toEqual(["", "v1\n"]);
  expect(run.json.permission_denials.map(({ tool_name }) => tool_name)).toEqual(["Write", "Bash"]);
  expect(run.resultsOf("a")[0]?.text).toContain(`Edit(/${ws.path("a.txt")})`);
});

test("--add-dir widens what acceptEdits covers", async () => {
  const ws = workspace({ "~/added/keep": "" });
  const targets = ["~/added/ok.txt", "~/outside.txt"];
  const root = [together(...targets.map((name) => call("Write", { file_path: ws.path(name), content: "x" })))];
  await ws.run({ root }, { args: ["--permission-mode", "acceptEdits", "--add-dir", ws.path("~/added")] });
  expect(targets.filter((name) => ws.has(name))).toEqual(["~/added/ok.txt"]);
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
