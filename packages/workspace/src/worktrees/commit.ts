// Puts all of a child's work in the person's repository, on its own branch. It is safe to repeat after a crash.
import { existsSync } from "node:fs";
import { rm } from "node:fs/promises";
import { join } from "node:path";
import type { CommitOptions } from "@covey/contracts";
import { someOf } from "@covey/internal";
import { commitsIn, textOf } from "@covey/internal/git-refs";
import { bringOver, objectFilesIn } from "./bring-over.js";
import { commitOf, replaceIndex } from "./checkout.js";
import { childGitOf, closeChildGit, hasChildGit, type OwnRefs, readChildGit } from "./child-git.js";
import { historyOf, isSplit, keepCommit, startOf } from "./history.js";
import { leftOutOf, placeOf, type Subject, type Work, workIn } from "./inspect.js";
import { gitFolderOf, idOf, type Records, stateFolderOf } from "./records.js";

/** `seen` is what was found a moment ago, with its history untouched. Gives `work` if the branch now has every change. */
export async function commitWork(
  subject: Subject,
  records: Records,
  { message, unfinished }: CommitOptions,
  seen?: Work,
): Promise<{ warnings: string[]; work?: Work }> {
  const { checkout, record, isDenied } = subject;
  const { git } = checkout;
  const { worktree } = record;
  const history = await historyOf(checkout, record, isDenied);
  const work = seen && history.head === worktree.base ? seen : await workIn(subject, history.head, true);
  const final = await commitOf(git, work.tree, history.head, message);
  const warnings = await warningsAbout(subject, work);
  if (history.refusal)
    warnings.push(`Its own commits are not on its branch, since ${history.refusal}. Its files are, as one commit.`);

  const ref = `refs/heads/${worktree.branch}`;
  const split = await isSplit(git, worktree.base, history);
  await git.setRef(ref, split ? history.tip : final, { message: "Covey: the child's work" });
  if (existsSync(gitFolderOf(record))) {
    const head = `worktrees/${idOf(worktree)}/HEAD`;
    if (split) await git.run("update-ref", "--no-deref", head, final);
    else if (textOf(join(gitFolderOf(record), "HEAD")) !== `ref: ${ref}\n`) await git.run("symbolic-ref", head, ref);
    await replaceIndex(placeOf(record).index, join(gitFolderOf(record), "index"));
  }
  if (unfinished) return { warnings };

  const apart = split && (await keepCommit(git, worktree.branch, final));
  if (apart)
    warnings.push(`It left commits behind on ${worktree.branch}. Its later work is on ${apart}: merge the two.`);
  const ownRefs = hasChildGit(record) ? await keepOwnRefs(subject, warnings) : record.ownRefs;
  const base = await startOf(git, worktree.base, history);
  const ended = split ? undefined : { base, head: final, tree: work.tree, leftOut: leftOutOf(work) };
  await records.save({ ...record, ended, withheld: work.withheld, ownRefs, sparse: placeOf(record).sparse });
  await Promise.all(work.drafts.map((name) => rm(join(worktree.path, name), { force: true })));
  // Its reflog and index may hold what no branch does.
  closeChildGit(record, objectFilesIn(childGitOf(worktree)).length > 0);
  return { warnings, work: warnings.length === 0 && ended ? work : undefined };
}

/** Gives the child's stash and other branches a branch each, if they hold anything new. */
async function keepOwnRefs({ checkout, record, isDenied }: Subject, warnings: string[]): Promise<OwnRefs | undefined> {
  const { worktree } = record;
  const { own } = readChildGit(record);
  const named = new Map(Object.entries(own.refs).map(([name, id]) => [id, name.replace(/^refs\/(heads\/)?/, "")]));
  for (const id of commitsIn(own.stashLog)) named.set(id, "stash");
  if (named.size === 0) return undefined;
  const refusal = await bringOver(checkout, childGitOf(worktree), [...named.keys()], isDenied);
  if (refusal) {
    warnings.push(`Its stash and other branches stay in ${stateFolderOf(worktree)}, since ${refusal}.`);
    return undefined;
  }
  for (const [id, name] of named) {
    const branch = await keepCommit(checkout.git, worktree.branch, id);
    if (branch) warnings.push(`What it left in "${name}" is not on its branch, but on ${branch}.`);
  }
  return own;
}

async function warningsAbout(
  { checkout, record }: Subject,
  { withheld, repositories, tree, fault, staged }: Work,
): Promise<string[]> {
  const warnings: string[] = [];
  const stay = (names: readonly string[], why: string): void => {
    if (names.length > 0) warnings.push(`Only its worktree has its changes to ${someOf(names)}, since ${why}.`);
  };
  if (fault) warnings.push(`Some of its files are only in its worktree: ${fault}`);
  stay(withheld, "a rule denies reading there");
  stay(repositories, "a branch cannot hold the files of a submodule or another repository");
  const mayHaveAttributes = staged?.some((name) => name.endsWith(".gitattributes")) ?? true;
  if (mayHaveAttributes && Object.keys(checkout.settings).some((key) => key.startsWith("filter."))) {
    const range = [record.worktree.base, tree, "--", "*.gitattributes"];
    if (await checkout.git.run("diff-tree", "-r", "--name-only", "-Gfilter", ...range))
      warnings.push(
        "It changed which files get a git filter. Its files were committed with your checkout's filters all the same.",
      );
  }
  return warnings;
}
