import { mkdirSync } from "node:fs";
import { join, relative } from "node:path";
import { expect, test } from "vitest";
import { scratchFolder, stdio } from "../../test/session.js";
import { ownFolders } from "./roots.js";

test.each([
  ["npx -y files ~/a b", ["a", "b"]],
  ["files a ./unplugged b --read-only", ["a", "b"]],
  ["git-server --repository a", ["a"]],
  ["uv --directory a run server", undefined],
  ["node a", undefined],
  ["server", undefined],
])("the folders of %j", (line, expected) => {
  const cwd = scratchFolder();
  for (const name of ["a", "b"]) mkdirSync(join(cwd, name));
  const folders = ownFolders(stdio(...line.split(" ")), { cwd, env: { HOME: cwd } });
  expect(folders?.map((path) => relative(cwd, path))).toEqual(expected);
});
