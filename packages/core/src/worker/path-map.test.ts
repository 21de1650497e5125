import { expect, test } from "vitest";
import { isInMemory } from "../plugins/remote/paths.js";
import type { RunManifest } from "../plugins/remote/protocol.js";
import { PathMap } from "./path-map.js";

const manifest = {
  origin: "/app",
  worktree: { path: "/app/.home/a1" },
  spec: { cwd: "/app/.home/a1/lib" },
} as RunManifest;
const pathMap = new PathMap(manifest, "/w/new/files", ["/w/old/files"]);

test.each([
  ["/app/a.ts", "/w/new/files/a.ts"],
  ["/app/.home/a1/a.ts", "/w/new/files/a.ts"],
  ["/w/old/files/a.ts", "/w/new/files/a.ts"],
  ["/application/a.ts", "/application/a.ts"],
  ["a.ts", "a.ts"],
])("a file tool's %s means %s, and its content stays as written", (given, meant) => {
  expect(pathMap.inputHere({ file_path: given, content: given })).toEqual({ file_path: meant, content: given });
});

test("a command follows the child from an earlier copy, but the parent's path in it is only text", () => {
  expect(pathMap.inputHere({ command: "echo 'cd /app' > /w/old/files/run" })).toEqual({
    command: "echo 'cd /app' > /w/new/files/run",
  });
});

test("the parent's hooks see the parent's paths", () => {
  expect(pathMap.inputAtParent({ file_path: "../a.ts" })).toEqual({ file_path: "/app/a.ts" });
});

test("only a path that stays inside the memory folder is sent to the parent", () => {
  const paths = ["/m/a/x.md", "/m/a/../b/x.md", "/m/ab", "x.md"];
  expect(paths.map((file_path) => isInMemory({ file_path }, { memoryFolder: "/m/a" }))).toEqual([
    true,
    false,
    false,
    false,
  ]);
  expect(isInMemory({ file_path: "/etc/x", path: "/m/a/x" }, { memoryFolder: "/m/a" })).toBe(false);
});
