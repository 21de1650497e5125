// Finds the person's checkout that a folder or a worktree belongs to. Those who ask together share one look.
import { existsSync } from "node:fs";
import { basename, dirname } from "node:path";
import type { Shell, WorktreeOptions } from "@covey/contracts";
import { readSettings } from "@covey/internal/git-files";
import { realPath } from "../files/real-path.js";
import { type Checkout, findCheckout } from "./checkout.js";
import { sharedWork } from "./concurrency.js";
import type { Folders } from "./folders.js";
import { isReleased, type Records, type WorktreeRecord } from "./records.js";
import { maxAgeOf, type Origin } from "./snapshots.js";

export class Origins {
  readonly #shell: Shell;
  readonly #records: Records;
  readonly #folders: Folders;
  readonly #checkouts = sharedWork<Checkout>();
  readonly #origins = sharedWork<Origin>();

  constructor(shell: Shell, records: Records, folders: Folders) {
    this.#shell = shell;
    this.#records = records;
    this.#folders = folders;
  }

  /** In a child's worktree the records say what `cwd` belongs to, since the child could mislead git. */
  of(cwd: string, options?: WorktreeOptions): Promise<Origin> {
    return this.#origins(
      cwd,
      async () => {
        const record = await this.#records.around(realPath(cwd));
        return { checkout: await (record ? this.checkoutOf(record) : findCheckout(this.#shell, cwd)), record };
      },
      maxAgeOf(options),
    );
  }

  /** The person's checkout that it came from. If that is gone, the repository's main one or else its `.git` folder. */
  checkoutOf(record: WorktreeRecord, options?: WorktreeOptions): Promise<Checkout> {
    const { repository } = record;
    const checkout = record.worktree.checkout ?? record.worktree.origin;
    return this.#checkouts(
      JSON.stringify([repository, checkout]),
      async () => {
        const roots = [checkout, ...(basename(repository) === ".git" ? [dirname(repository)] : [])];
        for (const root of roots.filter(
          (each) => dirname(each) !== dirname(record.worktree.path) && existsSync(each),
        )) {
          const found = await findCheckout(this.#shell, root).catch(() => undefined);
          if (found?.repository === repository) return found;
        }
        const git = this.#folders.gitOf(record);
        return { root: repository, repository, gitFolder: repository, settings: await readSettings(git), git };
      },
      maxAgeOf({ recycles: options?.recycles || isReleased(record) }),
    );
  }
}
