// Splits a landing in files into each child's part, so that one child's can be undone alone.
import { join } from "node:path";
import type { LandingStep, Worktree } from "@covey/contracts";
import type { Git } from "@covey/internal/git";
import type { LandedPart } from "../checkpoints/record/landing.js";
import { idOf } from "../worktrees/records.js";
import { Folder } from "./folder.js";
import type { Ledger, Receipt } from "./ledger.js";
import { type Difference, differences, NO_FILE } from "./trees.js";

export interface Staging {
  git: Git;
  ledger: Ledger;
  worktrees: readonly Worktree[];
  /** The commit that the landing starts from, the files that it writes in the end, and where they are staged. */
  start: string;
  written: ReadonlySet<string>;
  final: string;
  /** Writes these files of a tree to a folder, as they would be in the checkout. */
  stage(changes: readonly Difference[], tree: string, folder: string): Promise<void>;
}

export async function partsOf(
  { git, ledger, worktrees, start, written, final, stage }: Staging,
  steps: readonly LandingStep[],
  receipts: readonly Receipt[],
): Promise<LandedPart[]> {
  const changes: Difference[][] = [];
  for (const [index, { tree }] of steps.entries()) {
    const all = await differences(git, steps[index - 1]?.tree ?? start, tree);
    changes.push(all.filter(({ quoted }) => written.has(quoted)));
  }
  const lastStep = new Map(changes.flatMap((each, index) => each.map(({ quoted }) => [quoted, index] as const)));
  const parts: LandedPart[] = [];
  for (const [index, { id, tree }] of steps.entries()) {
    const [own = [], after] = [changes[index], receipts[index]];
    const worktree = worktrees.find((each) => idOf(each) === id);
    // A later child changes these again, so they are never in the checkout as this one leaves them.
    const passing = new Set(own.filter(({ quoted }) => lastStep.get(quoted) !== index));
    const folder = join(final, "..", `step-${index}`);
    if (passing.size > 0) await stage([...passing], tree, folder);
    if (!worktree || !after) continue;
    const before = ledger.read(id).landed.find(({ destination }) => destination === after.destination);
    const files = own.map((change) => ({
      name: Folder.nameOf(change.quoted),
      from: change.mode === NO_FILE ? undefined : passing.has(change) ? folder : final,
    }));
    parts.push({ worktree, files, landing: { ledger: ledger.folder, before, after } });
  }
  return parts;
}
