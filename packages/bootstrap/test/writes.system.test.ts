import { symlinkSync } from "node:fs";
import { bash, delegate, together } from "@covey/testing";
import { expect, test } from "vitest";
import { BYPASS, project } from "./app.js";

/** Tries each path in a way that the gate cannot see, and prints those that it wrote. */
const tryWriting = (...paths: string[]) =>
  bash(
    `node -e 'for (const path of ${JSON.stringify(paths)}) try { fs.appendFileSync(path, "x"); console.log(path) } catch {}'`,
  );

test("in place, commands write only to the whole folders and files among writes", async () => {
  const app = project({
    "src/a.ts": "",
    "src/locked/a": "",
    "lib/a.ts": "",
    "docs/a.md": "",
    "NOTES.md": "",
    "app/[id]/page": "",
  });
  app.write("~/.covey/settings.json", { permissions: { deny: ["Edit(./src/locked/**)"] } });
  symlinkSync("../docs", app.path("src/out"));
  symlinkSync("docs", app.path("linked"));
  const writes = [
    "src/**",
    "src/locked/a",
    "lib/*.ts",
    "NOTES.md",
    "new/deep/",
    "app/[id]/**",
    "linked/**",
    ".git/**",
    "../home/**",
  ];
  const allowed = ["src/a.ts", "src/new.ts", "NOTES.md", "new/deep/a", "app/[id]/page"];
  const others = [
    "src/locked/a",
    "src/out/a.md",
    "lib/a.ts",
    "docs/a.md",
    "linked/a.md",
    "README.md",
    "new/b",
    ".git/config",
  ];
  const steps = [
    tryWriting(...allowed, ...others, app.path("~/file")),
    bash("ln docs/a.md src/hard; mv src/a.ts moved.ts"),
  ];
  const model = await app.run({ root: [delegate("a", { writes }), "ok"], a: steps }, BYPASS);
  expect(
    model
      .of("a")[1]
      .latest.split("\n")
      .filter((path) => !path.startsWith("/")),
  ).toEqual(allowed);
  expect(["~/file", "src/hard", "moved.ts"].filter((path) => app.has(path))).toEqual([]);
  expect(model.children[0].receipt?.files.map(({ path }) => path)).toEqual(allowed.toSorted());
});

test("siblings with their own folders get exact receipts, though their commands run at once", async () => {
  const app = project({ "a/.keep": "", "b/.keep": "" });
  const meeting = (own: string, other: string) =>
    bash(`node -e 'fs.writeFileSync("${own}/made", "x")'; until [ -e ${other}/made ]; do sleep 0.02; done`);
  const calls = together(delegate("a", { writes: ["a/**"] }), delegate("b", { writes: ["b/**"] }));
  const { children } = await app.run({ root: [calls, "ok"], a: [meeting("a", "b")], b: [meeting("b", "a")] }, BYPASS);
  const listed = children.map(({ receipt }) => [receipt?.files.map(({ path }) => path), receipt?.unattributed]);
  expect(listed.sort()).toEqual([
    [["a/made"], undefined],
    [["b/made"], undefined],
  ]);
});

test("a child that shares its parent's worktree is held by its own writes there", async () => {
  const app = project({ "src/a": "", "docs/a": "" });
  app.write("~/.covey/settings.json", { subagents: { maxDepth: 2 } });
  const script = {
    root: [delegate("lead", { isolation: "worktree" }), "ok"],
    lead: [delegate("a", { writes: [app.path("src/**")] })],
    a: [tryWriting("src/a", "docs/a")],
  };
  const { children } = await app.run(script, BYPASS);
  expect(children.map(({ receipt }) => receipt?.files.map(({ path }) => path))).toEqual([["src/a"], ["src/a"]]);
});

test("setting writes approves no command that would otherwise need approval", async () => {
  const app = project({ "src/a": "" });
  const script = {
    root: [delegate("a", { writes: ["**"] }), "ok"],
    a: [tryWriting("src/program"), bash("echo x > src/plain")],
  };
  await app.run(script, { session: { permissionMode: "acceptEdits" } });
  expect([app.has("src/program"), app.has("src/plain")]).toEqual([false, true]);
});
