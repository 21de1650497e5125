import { createFiles } from "@covey/workspace";
import { expect, test } from "vitest";
import { Scanner } from "../src/authority/resolution/scan.js";
import { pathPattern } from "../src/authority/rules/path-pattern.js";
import { makeProject } from "./authority-rig.js";

const FILES = {
  "a/b/.env": "",
  "c/.env/inner": "",
  "d/.env": "-> ../README.md",
  "e/.env": "-> nowhere",
  linked: "-> a",
};

test("a search finds the same whether or not the port can list a folder's folders", async () => {
  const cwd = makeProject(FILES);
  const pattern = pathPattern(".env", { cwd, base: cwd, userHome: "/" }, true);
  const disk = createFiles();
  const found = ["a/b/.env", "c/.env", "d/.env"].map((path) => `${cwd}/${path}`);
  for (const files of [disk, { ...disk, folders: undefined }])
    expect(await new Scanner(files).scan([pattern], [cwd])).toEqual({ found });
});

test("the disk's folders do not stand in for those of a port that an app has changed", async () => {
  const cwd = makeProject(FILES);
  const disk = createFiles();
  expect((await disk.entries?.(cwd))?.folders.sort()).toEqual([".git", "a", "c", "d", "e", "private", "src"]);
  expect(await { ...disk, list: async () => ["other"] }.entries?.(cwd)).toBeUndefined();
});
