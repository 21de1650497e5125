// The usual child has only added, changed and deleted plain files, which one pass over its folder can find.
import { existsSync, readFileSync } from "node:fs";
import type { Git } from "@covey/internal/git";
import { isDraft } from "@covey/internal/temporary";
import { BAD_BYTES } from "./touched.js";

const STATUS = ["status", "--porcelain=v1", "-z", "--untracked-files=all", "--ignored=matching", "--no-renames"];
/** The mode of a submodule's entry in an index. Other bytes may look the same, which only costs time. */
const SUBMODULE = Buffer.from([0, 0, 0xe0, 0]);

/**
 * Stages the changes since the commit that `git` has as its `HEAD`, and gives the tree and the ignored paths. Undefined
 * if there is anything else to think about, such as a nested repository or a new file that `isSpecial`.
 */
export async function stagePlain(
  git: Git,
  index: string,
  isSpecial: (name: string) => boolean,
): Promise<{ tree: string; ignored: string[] } | undefined> {
  if (!existsSync(index) || readFileSync(index).includes(SUBMODULE)) return undefined;
  const { exitCode, stdout, stderr } = await git.attempt(...STATUS, "--ignore-submodules=all");
  if (exitCode !== 0 || stderr !== "" || stdout.includes(BAD_BYTES)) return undefined;
  const [changed, ignored]: [string[], string[]] = [[], []];
  for (const line of stdout.split("\0").filter(Boolean)) {
    const [status, name] = [line.slice(0, 2), line.slice(3)];
    const isNewFile = status === "??" && !name.endsWith("/") && !isDraft(name) && !isSpecial(name);
    if (status === "!!") ignored.push(name);
    else if (isNewFile || /^ [MDT]$/.test(status)) changed.push(name);
    else return undefined;
  }
  return (await updateIndex(git, changed)) ? { tree: await git.run("write-tree"), ignored } : undefined;
}

/** Adds, changes or removes each file's entry. False if git has anything to say about one. */
export async function updateIndex(git: Git, names: readonly string[]): Promise<boolean> {
  if (names.length === 0) return true;
  const update = ["update-index", "--add", "--remove", "--replace", "-z", "--stdin"];
  const { exitCode, stderr } = await git.with({ input: `${names.join("\0")}\0` }).attempt(...update);
  return exitCode === 0 && stderr === "";
}
