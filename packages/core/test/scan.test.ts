import { execSync } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import { createFiles } from "@covey/workspace";
import { expect, onTestFinished, test, vi } from "vitest";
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
  for (const files of [disk, { ...disk, entries: undefined }])
    expect(await new Scanner(files).scan([pattern], [cwd])).toEqual({ found });
});

test("a folder that was searched under another name is listed again only where it has changed", async () => {
  const cwd = makeProject({
    "one/a/b/.git": "",
    "one/c/deep/file": "",
    "one/d/.git": "",
    "one/e/.git": "-> ../target",
  });
  // The folders then seem to have been there for a while.
  const now = Date.now;
  const later = vi.spyOn(Date, "now").mockImplementation(() => now() + 60_000);
  onTestFinished(() => later.mockRestore());
  const files = createFiles();
  const isGit = (name: string): boolean => name.endsWith(".git");
  const search = (scanner: Scanner, root: string) =>
    scanner.scan([{ text: "", roots: [root], rest: isGit, absolute: true, ignoreCase: false }], [root]);
  const scanner = new Scanner(files, isGit);
  await search(scanner, `${cwd}/one`);
  await sleep(20);
  const script = "mv one two; cd two; touch -r c/deep target; mkdir c/deep/.git; touch -r target c/deep; rm d/.git";
  execSync(script, { cwd });

  const listed = vi.spyOn(files, "entries");
  const { found } = await search(scanner, `${cwd}/two`);
  expect(found).toEqual(["a/b", "c/deep", "e"].map((name) => `${cwd}/two/${name}/.git`));
  if (await files.version?.(cwd))
    expect(listed.mock.calls.flat().sort()).toEqual([".", "c/deep/.", "d/."].map((name) => `${cwd}/two/${name}`));
});

test("the disk's folders do not stand in for those of a port that an app has changed", async () => {
  const cwd = makeProject(FILES);
  const disk = createFiles();
  expect((await disk.entries?.(cwd))?.folders.sort()).toEqual([".git", "a", "c", "d", "e", "private", "src"]);
  expect(await { ...disk, list: async () => ["other"] }.entries?.(cwd)).toBeUndefined();
});
