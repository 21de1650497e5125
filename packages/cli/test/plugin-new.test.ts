import { execFileSync } from "node:child_process";
import { mkdirSync, symlinkSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { call, delegate } from "@covey/testing";
import { expect, test } from "vitest";
import { workspace } from "./harness.js";

test("two new plugins install as they are, and their agents and tools work side by side", async () => {
  const project = workspace();
  for (const name of ["kits/word-kit", "other"]) {
    expect(await project.covey("plugin", "new", name)).toMatchObject({ code: 0, stderr: "" });
    expect(await project.covey("plugin", "install", `./${name}`)).toMatchObject({ code: 0, stderr: "" });
  }
  const model = await project.run({
    root: [delegate("editor", { subagent_type: "word-kit:editor" })],
    editor: [call("word_kit_count_words", { text: "one two  three" })],
  });
  expect(model.stderr).not.toMatch(/warning|error/);
  expect(model.of("root")[0]?.toolNames).toContain("other_count_words");
  expect(model.resultsOf("editor")).toMatchObject([{ text: "3", isError: false }]);
});

test("a new plugin's test passes, and fails when its tool is broken", async () => {
  const project = workspace();
  await project.covey("plugin", "new", "kit");
  // scripts/check-packages.mjs does this with `npm install`, which needs the network.
  mkdirSync(project.path("kit/node_modules/@covey"), { recursive: true });
  for (const name of ["contracts", "testing"]) {
    symlinkSync(
      fileURLToPath(new URL(`../../${name}`, import.meta.url)),
      project.path(`kit/node_modules/@covey/${name}`),
    );
  }
  const runTests = () =>
    execFileSync(process.execPath, ["--test"], { cwd: project.path("kit"), env: project.env, encoding: "utf8" });
  expect(runTests()).toMatch(/pass 1\b/);
  project.write("kit/index.js", project.read("kit/index.js").replace("\\S+", "\\S"));
  expect(runTests).toThrow();
});

test("a new plugin takes each Covey package from a tarball that it holds", async () => {
  const project = workspace();
  const { files } = JSON.parse((await project.covey("plugin", "new", "kit", "--json")).stdout);
  const { dependencies, devDependencies } = JSON.parse(project.read("kit/package.json"));
  expect(dependencies).toBeUndefined();
  expect(Object.keys(devDependencies)).toEqual(["@covey/contracts", "@covey/core", "@covey/testing"]);
  for (const spec of Object.values<string>(devDependencies))
    expect(project.has(spec.replace("file:", "kit/"))).toBe(true);
  expect(files).toContain(".gitignore");
});

test("`npm pack` ships the parts that an author adds, and no tests, tarballs or secrets", async () => {
  const project = workspace();
  await project.covey("plugin", "new", "kit");
  const parts = [
    "agents/a.md",
    "commands/git/c.md",
    "skills/s/SKILL.md",
    "skills/s/run.py",
    "hooks/hooks.json",
    ".mcp.json",
  ];
  for (const path of [...parts, ".env"]) project.write(`kit/${path}`, "");
  const options = { cwd: project.path("kit"), env: { ...project.env, PATH: process.env.PATH }, encoding: "utf8" };
  const [{ files }] = JSON.parse(execFileSync("npm", ["pack", "--dry-run", "--json", "--offline"], options));
  const own = [".covey-plugin/plugin.json", "README.md", "index.js", "markdown/editor.md", "package.json"];
  expect(files.map(({ path }) => path).sort()).toEqual([...parts, ...own].sort());
});

test.each(["My Kit", "a--b", "9lives", "x".repeat(41), "$&"])("the name %j is refused", async (name) => {
  const project = workspace();
  expect(await project.covey("plugin", "new", name)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("lower-case"),
  });
  expect(project.has(name)).toBe(false);
});

test("what is already there is left alone", async () => {
  const project = workspace({ "kit/index.js": "mine", notes: "mine" });
  for (const name of ["kit", "notes"]) {
    expect(await project.covey("plugin", "new", name)).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("Choose another name"),
    });
  }
  expect(project.git("status", "--porcelain")).toBe("");
});
