// A child gets the files of each submodule that the person has checked out, and a read-only git folder for it.
import { existsSync, lstatSync, mkdirSync, realpathSync, rmSync } from "node:fs";
import { join, relative } from "node:path";
import { CoveyError } from "@covey/contracts";
import { digest, isWithin } from "@covey/internal";
import { listFiles, type Place, withFiles, writeFiles, writeGitFolder } from "@covey/internal/git-files";
import { orNothing } from "../files/real-path.js";
import { type Checkout, commitOf, findCheckout, presentTree } from "./checkout.js";
import { stateFolderOf, type WorktreeRecord } from "./records.js";

export interface Submodule {
  /** From the root of the outermost repository. */
  path: string;
  checkout: Checkout;
  head: string;
  /** Its files as they are now. */
  commit: string;
}

/** Those of `names` that are checked out, each before its own submodules. `isDenied` takes an absolute path. */
export async function findSubmodules(
  outer: Checkout,
  names: readonly string[],
  isDenied: (path: string) => boolean,
): Promise<Submodule[]> {
  const found: Submodule[] = [];
  for (const path of names) {
    const checkout = await submoduleAt(outer, path);
    const head = await checkout?.git.resolve("HEAD");
    if (!checkout || !head) continue;
    const listing = await listFiles(checkout.git);
    const withheld = listing.untracked.filter((name) => isDenied(join(checkout.root, name)));
    const commit = await commitOf(
      checkout.git,
      await presentTree(checkout, listing, withheld),
      head,
      "Uncommitted work",
    );
    const inner = await findSubmodules(checkout, listing.submodules, isDenied);
    found.push({ path, checkout, head, commit }, ...inner.map((each) => ({ ...each, path: join(path, each.path) })));
  }
  return found;
}

/** The same submodules at the commits that `commit` names, with no uncommitted work. Those that it lacks are dropped. */
export async function submodulesAt(outer: Checkout, commit: string, found: readonly Submodule[]): Promise<Submodule[]> {
  const pinned: Submodule[] = [];
  for (const { path, checkout } of found) {
    const around = pinned.findLast((each) => isWithin(path, each.path)) ?? { path: "", checkout: outer, commit };
    const list = ["--literal-pathspecs", "ls-tree", around.commit, "--", relative(around.path, path)];
    const [, id] = /^160000 commit (\w+)/.exec(await around.checkout.git.run(...list)) ?? [];
    if (!id) continue;
    if (!(await checkout.git.resolve(`${id}^{commit}`)))
      throw new CoveyError(`The submodule ${path} lacks the commit ${id}. Run \`git fetch\` in ${checkout.root}.`);
    pinned.push({ path, checkout, head: id, commit: id });
  }
  return pinned;
}

/** Gives those that the worktree has a place for. */
export async function fillSubmodules(record: WorktreeRecord, submodules: readonly Submodule[]): Promise<Submodule[]> {
  const filled: Submodule[] = [];
  for (const submodule of submodules) {
    const { path, checkout, head, commit } = submodule;
    const place = placeOfSubmodule(record, path);
    if (!isRealFolder(place.root)) continue;
    const gitFolder = join(place.index, "..");
    rmSync(gitFolder, { recursive: true, force: true });
    mkdirSync(gitFolder, { recursive: true });
    await withFiles(checkout, place, commit, (git) => git.run("read-tree", "--reset", "-u", commit));
    // With the person's `core.worktree` in sight, `git submodule update` would try to change it.
    writeGitFolder(gitFolder, checkout, undefined, { "include.path": "" });
    writeFiles(gitFolder, { HEAD: `${head}\n` });
    rmSync(join(place.root, ".git"), { force: true });
    writeFiles(place.root, { ".git": `gitdir: ${gitFolder}\n` });
    filled.push(submodule);
  }
  return filled;
}

/** One that cannot be compared counts as changed. */
export async function changedSubmodules(outer: Checkout, record: WorktreeRecord): Promise<string[]> {
  const changed: string[] = [];
  for (const { path, commit } of record.submodules ?? []) {
    const place = placeOfSubmodule(record, path);
    const checkout = isRealFolder(place.root) && (await submoduleAt(outer, path));
    const differences = ["ls-files", "--modified", "--others", "--directory", "--no-empty-directory"];
    if (!checkout || (await withFiles(checkout, place, commit, (git) => git.run(...differences)))) changed.push(path);
  }
  return changed;
}

/** False if a symlink lies on the way. A child may have made one, even a loop. */
export function isRealFolder(path: string): boolean {
  return orNothing(() => realpathSync.native(path) === path && lstatSync(path).isDirectory()) === true;
}

/** Only a repository that the person's git set up: an agent may have made one in a submodule's empty folder. */
async function submoduleAt(outer: Checkout, path: string): Promise<Checkout | undefined> {
  const root = join(outer.root, path);
  if (!existsSync(join(root, ".git"))) return undefined;
  const checkout = await findCheckout(outer.git.shell, root).catch(() => undefined);
  const isKnown =
    checkout && (isWithin(checkout.repository, outer.repository) || `submodule.${path}.url` in outer.settings);
  return isKnown && checkout.root === root ? checkout : undefined;
}

function placeOfSubmodule({ worktree }: WorktreeRecord, path: string): Place {
  return { root: join(worktree.path, path), index: join(stateFolderOf(worktree), "modules", digest(path), "index") };
}
