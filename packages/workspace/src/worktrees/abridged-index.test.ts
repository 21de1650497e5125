import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { site } from "../../test/repository.js";
import { IndexLookup } from "../files/git-index.js";
import { AbridgedIndex, writeIndex } from "./abridged-index.js";

const FOLDERS = ["a", "a/x", "a/x/deep", "a.b", "a0", "b", "b/only/inner", "é *"];

function abridging(names: string[], before = "") {
  const { user, repository } = site();
  for (const folder of FOLDERS) for (const name of ["f", "g"]) user.write(`${folder}/${name}`, folder + name);
  user.sh(`git add -A; git commit -qm more; ${before}`);
  const path = join(repository, ".git/short");
  const whole = IndexLookup.of(readFileSync(join(repository, ".git/index")));
  const abridged = new AbridgedIndex(whole as IndexLookup, names);
  writeIndex(path, [abridged.index.bytes]);
  const short = (script: string): string => user.sh(`export GIT_INDEX_FILE=.git/short; ${script}`);
  return { user, short, complete: () => abridged.complete(path) };
}

test.each([
  ["nothing", "", []],
  ["an edit", "echo new > a/x/f; chmod +x 'é */g'", ["a/x/f", "é */g"]],
  ["new folders", "mkdir -p a/new/in c; touch a/new/in/f c/f", ["a/new/in/f", "c/f"]],
  ["a folder left empty", "rm -r b/only", ["b/only/inner/f", "b/only/inner/g"]],
  ["a file for a folder", "rm -r a/x/deep; touch a/x/deep", ["a/x/deep"]],
  ["a folder for a file", "rm a0/f; mkdir a0/f; touch a0/f/in", ["a0/f/in"]],
])("git makes the same tree and index of an abridged one, after %s", (_, script, names) => {
  // Git does not know the trees of the folders above a file that was staged.
  const { user, short, complete } = abridging(names, "echo staged > a.b/f; git add a.b");
  user.sh(script);
  const stage = `git update-index --add --remove --replace -- ${names.map((name) => `'${name}'`).join(" ")}; git write-tree`;
  expect(short("git ls-files").split("\n").length).toBeLessThan(user.git("ls-files").split("\n").length);
  expect(short(stage)).toBe(user.sh(stage));
  expect(complete()).toBe(true);
  // Git goes by each folder's count of entries when it next writes a tree.
  const later = "git fsck --no-dangling; git ls-files --stage; git update-index --add README.md later; git write-tree";
  user.write("later", "");
  expect(short(later)).toBe(user.sh(later));
});

test("it is refused if git has changed a folder that was not whole", () => {
  const { short, complete } = abridging(["a/f"]);
  short("echo new > b/g; git update-index --add b/g; git write-tree");
  expect(complete()).toBe(false);
});
