// Makes a freshly checked-out worktree ready for work.
import { join } from "node:path";
import { messageOf, type WorktreeOptions } from "@covey/contracts";
import { someOf } from "@covey/internal";
import { carryOut, type Plan } from "./dependencies.js";
import type { Filler } from "./fill.js";
import { stateFolderOf, type WorktreeRecord } from "./records.js";
import type { Snapshot } from "./snapshots.js";
import { fillSubmodules } from "./submodules.js";
import { nextTick } from "./touched.js";

/** Adds submodules, dependencies and included files. What it cannot add is a shortfall, and the child still runs. */
export async function provide(
  record: WorktreeRecord,
  snapshot: Snapshot,
  options: WorktreeOptions,
  filler?: Pick<Filler, "copies" | "links">,
): Promise<WorktreeRecord> {
  const { isDenied, filesOnly, hasSetup, recycles, pool, signal } = options;
  const { path } = record.worktree;
  const shortfalls: string[] = [];
  const tell = (names: readonly string[], sentence: (list: string) => string): void => {
    if (names.length > 0) shortfalls.push(sentence(someOf(names)));
  };
  const attempt = <T>(what: string, work: Promise<T[]>): Promise<T[]> =>
    work.catch((error) => {
      signal?.throwIfAborted();
      shortfalls.push(`The worktree lacks some of ${what}: ${messageOf(error)}`);
      return [];
    });
  const give = async (what: string, plan: Plan): Promise<string[]> => {
    if (filesOnly || plan.roots.length === 0) return [];
    const copy = hasSetup || (await snapshot.checkout.git.shell.sandboxStatus()).kind === "none";
    // Only the items of one batch are sure to be denied the same files.
    const isShared = recycles && pool !== undefined && plan === snapshot.dependencies;
    const handover = isShared ? await filler?.[copy ? "copies" : "links"].begin(plan, path, pool) : undefined;
    const made = await attempt(what, carryOut(plan, path, { isDenied, copy, handover, signal }));
    // After a failure a copy may be half made.
    handover?.finish(made.length > 0 ? await nextTick(stateFolderOf(record.worktree)) : 0);
    return made;
  };

  const submodules = await attempt("the submodules", fillSubmodules(record, snapshot.submodules));
  const dependencies = await give("the installed packages", snapshot.dependencies);
  const included = await give("the files in .worktreeinclude", snapshot.included);
  const denied = snapshot.included.roots.filter((name) => isDenied?.(join(snapshot.root, name)));
  tell([...snapshot.withheld, ...denied], (list) => `The worktree lacks ${list}, since a rule denies reading there.`);
  tell(
    snapshot.repositories,
    (list) => `The worktree lacks ${list}, since git does not track a repository inside another.`,
  );
  tell(
    submodules.map((each) => each.path),
    (list) =>
      `The worktree has the files of the submodule ${list}, but changes to a submodule cannot be committed or brought back.`,
  );

  const provided = [...dependencies, ...included];
  return {
    ...record,
    worktree: { ...record.worktree, provided, shortfalls },
    dependencies,
    submodules: submodules.map((each) => ({ path: each.path, commit: each.commit })),
    handedOverAt: included.length > 0 ? await nextTick(stateFolderOf(record.worktree)) : undefined,
  };
}
