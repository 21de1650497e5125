import { symlinkSync } from "node:fs";
import { bash, call, delegate, together } from "@covey/testing";
import { describe, expect, test } from "vitest";
import { covers } from "../src/configuration/instructions/rule-file.js";
import { BYPASS, count, project, read, wordy } from "./app.js";
import { Site } from "./site.js";

const rule = (paths: string, text = "RULE") => `---\n${paths}\n---\n${text}\n`;
const WEB = {
  "AGENTS.md": "TOP",
  "web/AGENTS.md": "IN_WEB",
  "web/CLAUDE.md": "@AGENTS.md and @../docs/style.md",
  "docs/style.md": "STYLE",
  "web/src/a.js": "1\n",
  "web/b.js": "2\n",
  "api/AGENTS.md": "IN_API",
  ".claude/rules/js.md": rule("paths: web/src/*.js", "FOR_JS"),
};

describe("at the start", () => {
  test("the user's rules, the folders above and the project's rules apply, the nearest last", async () => {
    const site = new Site({
      "~/.claude/rules/a/b.md": "1",
      "../CLAUDE.md": "2",
      "AGENTS.md": "3",
      ".covey/rules/c.md": rule("description: x", "4"),
      ".claude/rules/d.txt": "5",
    });
    expect((await site.load()).instructions.map(({ text }) => text)).toEqual(["1", "2", "3", "4"]);
  });

  test("a rule or a file above that names a private file waits for trust", async () => {
    const site = new Site({ "~/key.md": "SECRET", "../AGENTS.md": "@.env", "../.env": "SECRET=1" });
    site.link(".claude/rules/a.md", "~/key.md");
    const untrusted = await site.load();
    expect([JSON.stringify(untrusted).includes("SECRET"), untrusted.awaitingTrust.length]).toEqual([false, 2]);
    expect((await site.load({ trust: true })).instructions).toHaveLength(3);
  });

  test.each([
    ['paths:\n  - "src/**/*.{ts,tsx}"\n  - lib/*.js # old', ["src/a.ts", "src/x/a.tsx", "lib/a.js"]],
    ["paths:\n- **/*.ts\n- {lib,none}/*.js\ndescription: x", ["src/a.ts", "lib/a.js", "a.ts"]],
    ["paths: **/*.{ts,tsx}, lib/", ["src/a.ts", "src/x/a.tsx", "lib/a.js", "a.ts"]],
    ['paths: "*.tsx, /a.ts"', ["src/x/a.tsx", "a.ts"]],
    ["Paths: ['./src', '!**/x/**']", ["src/a.ts"]],
    ["paths: [\n  “src/*”,\n]", ["src/a.ts"]],
    ["globs: src/**.tsx", ["src/x/a.tsx"]],
  ])("%j covers %j", async (paths, expected) => {
    const site = new Site({ ".claude/rules/a.md": `\uFEFF${rule(paths).replaceAll("\n", "\r\n")}` });
    const [{ text, scope }] = (await site.load()).pathInstructions;
    const files = ["src/a.ts", "src/x/a.tsx", "lib/a.js", "a.ts"].filter((name) => covers(scope, site.path(name)));
    expect([text, files]).toEqual(["RULE", expected]);
  });

  test.each([
    [rule("paths:"), 0],
    [rule('paths: "**"'), 0],
    ["---\npaths: a\nRULE", 1],
    [rule("paths: ~/a"), 1],
  ])("%j applies everywhere", async (text, warnings) => {
    const { instructions, diagnostics } = await new Site({ ".claude/rules/a.md": text }).load();
    expect([instructions[0]?.text.endsWith("RULE"), diagnostics.length]).toEqual([true, warnings]);
  });
});

describe("later", () => {
  test("each comes once, when the agent first works there, and leaves what was sent as it was", async () => {
    const app = project(WEB);
    const model = await app.run({
      root: [read(), together(read("web/b.js"), read("web/b.js")), read("web/src/a.js"), "ok"],
    });
    const seen = model
      .of("root")
      .map(({ heard }) => ["IN_WEB", "STYLE", "FOR_JS", "IN_API"].map((word) => count(heard, word)).join(""));
    expect(seen).toEqual(["0000", "0000", "1100", "1110"]);
    expect(new Set(model.of("root").map(({ system }) => system)).size).toBe(1);
    const steps = [read("web/src/a.js"), "ok"];
    const again = await app.run({ root: () => steps.shift() }, { resume: true });
    expect(count(again.heardBy("root"), "IN_WEB")).toBe(1);
  });

  test.each([
    ["a new file", call("Write", { file_path: "web/src/new/c.js", content: "" })],
    ["a search", call("Grep", { pattern: "1", path: "web" })],
    ["a command", bash("cd web && ls")],
    ["a command that fails", bash("node web/b.js && false")],
    ["a command's file", bash("cat 'web/b.js'")],
  ])("%s counts as work there", async (_, reply) => {
    expect((await project(WEB).run({ root: [reply, "ok"] }, BYPASS)).heardBy("root")).toContain("IN_WEB");
  });

  test("a new file is written only once its model has seen them", async () => {
    const write = (file_path: string, content: string) => call("Write", { file_path, content });
    const blind = together(write("web/c.js", "blind"), write("web/d.js", "blind"), write("top.js", "top"));
    const app = project(WEB);
    const model = await app.run({ root: [blind, write("web/c.js", "informed"), "ok"] }, BYPASS);
    expect([app.read("web/c.js"), app.has("web/d.js"), app.has("top.js")]).toEqual(["informed", false, true]);
    expect(count(model.of("root")[1]?.heard ?? "", "IN_WEB")).toBe(1);
  });

  test("a write that no model made is not held back for them", async () => {
    const app = project(WEB);
    await app.model({});
    await (await app.open(BYPASS)).session.callTool("Write", { file_path: "web/c.js", content: "" });
    expect(app.has("web/c.js")).toBe(true);
  });

  test("they are still there after compaction", async () => {
    const settings = { providers: { anthropic: { contextWindow: 32_000 } } };
    const work = wordy(8, 6000);
    let steps = 0;
    const root = () => (steps++ === 0 ? read("web/b.js") : work());
    const model = await project(WEB).run({ "*": ({ tools }) => (tools.length > 0 ? root() : "Notes.") }, { settings });
    const last = model.requests.at(-1)?.heard ?? "";
    expect([last.includes("Notes."), last.includes("IN_WEB")]).toEqual([true, true]);
  });

  test("an isolated child gets them, a fork has its parent's, and Explore gets none", async () => {
    const children = together(
      delegate("a", { isolation: "worktree" }),
      delegate("f", { subagent_type: "fork" }),
      delegate("e", { subagent_type: "Explore" }),
    );
    const work = [read("web/src/a.js"), "done"];
    const model = await project(WEB).run({ root: [read("web/b.js"), children, "ok"], a: work, f: work, e: work });
    const got = (agent: string) => ["IN_WEB", "FOR_JS"].map((word) => count(model.heardBy(agent), word));
    expect(["a", "f", "e"].map(got)).toEqual([
      [1, 1],
      [1, 1],
      [0, 0],
    ]);
  });

  test("none brings in a denied, hidden or outside file, nor a package's own", async () => {
    const app = project({
      "a/AGENTS.md": "@../.env @~/key.md @no.md",
      "a/no.md": "SECRET",
      ".env": "SECRET",
      "~/key.md": "SECRET",
      "a/x": "",
      "node_modules/m/AGENTS.md": "SECRET",
      "node_modules/m/x": "",
    });
    symlinkSync(app.path("~/key.md"), app.path("a/CLAUDE.md"));
    const model = await app.run(
      { root: [read("a/x"), read("node_modules/m/x"), "ok"] },
      { disallowedTools: ["Read(no.md)"], trust: true },
    );
    expect(model.heardBy("root")).toContain("Instructions from a/AGENTS.md");
    expect(model.heardBy("root")).not.toContain("SECRET");
    expect(model.warnings).toContain(".env is not read");
  });
});
