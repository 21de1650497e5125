// Stages a child's work from what it has touched, so that git need not go over any other file.
import { lstatSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Git } from "@covey/internal/git";
import { type Place, withFiles } from "@covey/internal/git-files";
import { isDraft } from "@covey/internal/temporary";
import { orNothing } from "../files/real-path.js";
import { AbridgedIndex } from "./abridged-index.js";
import type { Checkout } from "./checkout.js";
import type { Look } from "./fill.js";
import { updateIndex } from "./status.js";
import { isRealFolder } from "./submodules.js";
import { BAD_BYTES } from "./touched.js";
import { trustTimes } from "./write-files.js";

/** Git matches every name that it meets against each of them. */
const MAX_PATHSPECS = 100;
export const OUTERMOST_OTHERS = ["ls-files", "-z", "--others", "--directory", "--no-empty-directory"];

interface Terms {
  /** The commit that the child has checked out. */
  head: string;
  /** The folders of installed packages that it was given. */
  dependencies: readonly string[];
  isSpecial(name: string): boolean;
}

/**
 * Writes the index of `place`, and gives the tree, the files that were looked at, and the outermost paths that it lacks.
 * Undefined if there is anything else to think about, such as a nested repository or a new file that `isSpecial`. It does not look into submodules.
 */
export async function stageTouched(
  checkout: Checkout,
  place: Place,
  look: Look,
  { head, dependencies, isSpecial }: Terms,
): Promise<{ tree: string; staged: string[]; others: string[] } | undefined> {
  const committed = head === look.commit ? [] : await committedSince(checkout, place, look.commit, head);
  const { submodules } = look.index;
  if (!committed || !submodules.every((name) => isRealFolder(join(place.root, name)))) return undefined;
  const [changed = [], others = []] = [look.changed, look.others].map((all) =>
    all.filter((name) => !submodules.includes(name)),
  );
  const inFiles = <T>(only: readonly string[], use: (git: Git) => Promise<T>): Promise<T> =>
    withFiles(checkout, place, head, use, { only });
  const given = others.filter((name) => dependencies.includes(name));
  const unknown = others.filter((name) => !given.includes(name));
  const paths = unknown.length > MAX_PATHSPECS ? [] : unknown.map((name) => `:(literal)${name}`);
  const isAllNamed = head === look.commit && paths.length === unknown.length;
  const abridged = isAllNamed ? new AbridgedIndex(look.index, [...changed, ...unknown]) : undefined;
  writeFileSync(place.index, (abridged ?? look).index.withUnknown(changed));
  trustTimes(place.index);

  const added = await (unknown.length === 0 && head === look.commit
    ? []
    : inFiles([], async (git) => {
        if (head !== look.commit) await git.run("read-tree", "--reset", head);
        trustTimes(place.index);
        return unknown.length === 0 ? [] : newFiles(git, paths);
      }));
  if (!added || added.some((name) => name.endsWith("/") || isDraft(name) || isSpecial(name))) return undefined;

  const names = [...new Set([...changed, ...committed, ...added])];
  return inFiles(names, async (git) => {
    if (!(await updateIndex(git, names))) return undefined;
    trustTimes(place.index);
    const tree = await git.run("write-tree");
    const rest = unknown.length === 0 ? [] : await git.fields(...OUTERMOST_OTHERS, "--", ...paths);
    if (abridged && !abridged.complete(place.index)) return undefined;
    // A later look goes by git's rules, and must doubt each file that this one could have doubted.
    const { mtime } = statSync(look.firstIndex);
    utimesSync(place.index, mtime, mtime);
    return { tree, staged: names, others: [...rest, ...given] };
  });
}

/** The files that the child's commits changed. Undefined if they change a submodule, or drop a file that is still there. */
async function committedSince({ git }: Checkout, { root }: Place, from: string, to: string) {
  const fields = await git.fields("diff-tree", "-r", "-z", "--no-renames", "--ignore-submodules=none", from, to);
  const names: string[] = [];
  for (let at = 0; at < fields.length; at += 2) {
    const [[oldMode, mode], name = ""] = [fields[at]?.split(" ") ?? [], fields[at + 1]];
    const isLeft = mode === "000000" && orNothing(() => lstatSync(join(root, name)))?.isDirectory() === false;
    if (oldMode === ":160000" || mode === "160000" || isLeft || name.includes(BAD_BYTES)) return undefined;
    if (mode !== "000000") names.push(name);
  }
  return names;
}

async function newFiles(git: Git, paths: readonly string[]): Promise<string[] | undefined> {
  const { exitCode, stdout, stderr } = await git.attempt("ls-files", "-zo", "--exclude-standard", "--", ...paths);
  return exitCode === 0 && stderr === "" && !stdout.includes(BAD_BYTES)
    ? stdout.split("\0").filter(Boolean)
    : undefined;
}
