// What a child has done, read against the record of what has landed and what went back to it.
import { lstatSync } from "node:fs";
import { join } from "node:path";
import type { LandingStatus, Worktree } from "@covey/contracts";
import { unlessMissing } from "../files/real-path.js";
import type { InspectOptions } from "../worktrees/inspect.js";
import { idOf } from "../worktrees/records.js";
import type { Inspection, WorktreeAccess } from "./access.js";
import type { Entry, Ledger, Receipt } from "./ledger.js";
import { filesWithMarkers } from "./markers.js";

export interface Work extends Inspection {
  worktree: Worktree;
  /** Where earlier or present states of it have landed. */
  landed: Receipt[];
  unresolved: string[];
  left?: Required<LandingStatus>;
  held?: Required<LandingStatus>;
}

export class Works {
  readonly #access: WorktreeAccess;
  readonly #ledger: Ledger;

  constructor(access: WorktreeAccess, ledger: Ledger) {
    this.#access = access;
    this.#ledger = ledger;
  }

  async read(worktree: Worktree, options?: InspectOptions): Promise<Work> {
    const entry = this.#ledger.read(idOf(worktree));
    const found = await this.#access.inspect(worktree, options);
    const { git, base, tree } = found;
    const { update } = entry;
    const marked = update && { paths: update.marked, before: update.before };
    const unresolved = [...(await filesWithMarkers(git, base, tree, marked)), ...untouched(worktree, update)];
    // A hold was made with no rules in force, and a rule that hides a file must not lift it.
    const trees = [undefined, tree, entry.held && options?.isDenied && (await this.#access.inspect(worktree)).tree];
    const present = (verdict: Entry["left"]) =>
      verdict && trees.includes(verdict.tree) ? { state: verdict.state, reason: verdict.reason } : undefined;
    const landed = entry.landed.filter((receipt) => receipt.base === base);
    return { ...found, worktree, landed, unresolved, left: present(entry.left), held: present(entry.held) };
  }

  /** Gives the worktree other files. That is recorded first, so that `finishUpdate` can repeat it after a kill. */
  async update(worktree: Worktree, update: NonNullable<Entry["update"]>, left: Entry["left"]): Promise<void> {
    await this.#ledger.change(idOf(worktree), { update, left });
    await this.finishUpdate(worktree);
  }

  async finishUpdate(worktree: Worktree): Promise<void> {
    const { update } = this.#ledger.read(idOf(worktree));
    if (!update || update.writtenAt) return;
    await this.#access.moveTo(worktree, update);
    const writtenAt = update.unmarked.map((path) => changedAt(worktree, path));
    await this.#ledger.change(idOf(worktree), { update: { ...update, writtenAt } });
  }
}

/** Some conflicts can have no markers, such as one in a binary file. One is resolved once its file has been touched. */
function untouched(worktree: Worktree, update: Entry["update"]): string[] {
  const { unmarked = [], writtenAt } = update ?? {};
  const isGone = changedAt(worktree, ".") === null;
  return unmarked.filter((path, index) => {
    const then = writtenAt?.[index];
    return then !== null && (then === undefined || isGone || then === changedAt(worktree, path));
  });
}

function changedAt({ path: root }: Worktree, path: string): number | null {
  return unlessMissing(() => lstatSync(join(root, path)))?.mtimeMs ?? null;
}
