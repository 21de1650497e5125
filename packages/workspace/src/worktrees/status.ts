// The usual child has only added, changed and deleted plain files, which one pass over its folder can find.
import { existsSync, readFileSync } from "node:fs";
import type { Git } from "@covey/internal/git";
import { isDraft } from "@covey/internal/temporary";
import { BAD_BYTES } from "./scrub.js";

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
  const update = ["update-index", "--add", "--remove", "--replace", "-z", "--stdin"];
  if (changed.length > 0) {
    const updated = await git.with({ input: `${changed.join("\0")}\0` }).attempt(...update);
    if (updated.exitCode !== 0 || updated.stderr !== "") return undefined;
  }
  return { tree: await git.run("write-tree"), ignored };
}
