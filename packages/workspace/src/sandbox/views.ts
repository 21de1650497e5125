// Throwaway copies of a workspace. Copies, since older kernels and bubblewraps have no overlays, and macOS no mounts.
import { lstatSync, mkdirSync, readdirSync, readFileSync, renameSync, symlinkSync, writeFileSync } from "node:fs";
import { rm } from "node:fs/promises";
import { hostname } from "node:os";
import { dirname, join } from "node:path";
import { codeOf, type View } from "@covey/contracts";
import type { ProcessTracker } from "../shell/process-tracker.js";
import { copyTree } from "./copy-tree.js";
import { type OwnedFolder, ownFolder } from "./owned-folder.js";

/** Names the process that uses a run's copies. */
const MARKER = "owner";

interface Making {
  /** Real paths that are left out. */
  without: readonly string[];
  /** Whether the sandbox will mount the real `.git` in the copy. Otherwise a link leads to it. */
  mountsGit: boolean;
  signal?: AbortSignal;
}

/** Each owner's copies. They lie side by side in one folder, as `<folder>/<number>/<name>`. */
export class Views {
  readonly #processes: ProcessTracker;
  readonly #made = new Map<string, { folder: OwnedFolder; stop: AbortController; ready: Promise<void> }>();

  constructor(processes: ProcessTracker) {
    this.#processes = processes;
  }

  /** Resolves when the copies are there. */
  async ensure(owner: string, views: readonly View[], making: Making): Promise<void> {
    if (!views[0]) return;
    const path = dirname(dirname(views[0].copy));
    let made = this.#made.get(owner);
    if (made?.folder.path !== path) {
      const earlier = this.release(owner);
      const stop = new AbortController();
      const signal = making.signal ? AbortSignal.any([stop.signal, making.signal]) : stop.signal;
      const ready = earlier.then(() => make(path, views, { ...making, signal }));
      made = { folder: ownFolder(path, this.#processes), stop, ready };
      this.#made.set(owner, made);
    }
    try {
      await made.ready;
    } catch (error) {
      if (this.#made.get(owner) === made) await this.release(owner);
      throw error;
    }
  }

  /** Gives up a copy that is still being made. */
  stop(owner: string): void {
    this.#made.get(owner)?.stop.abort();
  }

  async release(owner: string): Promise<void> {
    const made = this.#made.get(owner);
    if (!made) return;
    this.#made.delete(owner);
    made.stop.abort();
    await made.ready.catch(() => {});
    await made.folder.remove();
  }
}

/** A repository's history is shown as it is, read-only, and not copied. */
export function sharedGitFolder({ folder }: Pick<View, "folder">): string | undefined {
  const path = join(folder, ".git");
  return lstatSync(path, { throwIfNoEntry: false })?.isDirectory() ? path : undefined;
}

async function make(path: string, views: readonly View[], { without, mountsGit, signal }: Making): Promise<void> {
  const all = dirname(path);
  mkdirSync(all, { recursive: true, mode: 0o700 });
  for (const name of readdirSync(all)) {
    const other = join(all, name);
    if (other === path || isAbandoned(other)) await rm(other, { recursive: true, force: true }).catch(() => {});
  }
  mkdirSync(path);
  writeFileSync(join(path, MARKER), `${process.pid} ${hostname()}`);
  for (const view of views) {
    const git = sharedGitFolder(view);
    const skipped = new Set([...without, all, git]);
    // File tools take a copy that exists for a whole one.
    const draft = `${view.copy}.part`;
    await copyTree(view.folder, draft, { skip: (inner) => skipped.has(inner), signal });
    if (git && mountsGit) mkdirSync(join(draft, ".git"));
    else if (git) symlinkSync(git, join(draft, ".git"));
    renameSync(draft, view.copy);
  }
}

/** The watchdog removes the copies of a Covey that is killed, but not those left by a power cut. */
function isAbandoned(folder: string): boolean {
  try {
    const [pid, host] = readFileSync(join(folder, MARKER), "utf8").split(" ");
    if (host === hostname()) process.kill(Number(pid), 0);
    return false;
  } catch (error) {
    return codeOf(error) === "ESRCH";
  }
}
