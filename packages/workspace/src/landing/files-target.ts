// Lands in a checkout's files. Its index, branch and stash are only read.
import { chmodSync } from "node:fs";
import { basename, dirname, join, relative } from "node:path";
import { CoveyError, type DestinationOptions, type LandingStep, messageOf } from "@covey/contracts";
import { isWithin } from "@covey/internal";
import { type Git, QUOTED } from "@covey/internal/git";
import { withScratch } from "@covey/internal/temporary";
import { nameOf } from "../checkpoints/names.js";
import { landingRecords } from "../checkpoints/record/landing.js";
import { announce } from "../checkpoints/record/recorder.js";
import { versionOf } from "../files/exact-times.js";
import { realPath } from "../files/real-path.js";
import type { Site } from "./access.js";
import { partsOf } from "./checkpoints.js";
import { Folder } from "./folder.js";
import { Journal } from "./journal.js";
import type { Ledger, Receipt } from "./ledger.js";
import { keepLineEnds } from "./line-ends.js";
import { submoduleObstacle } from "./submodule-moves.js";
import type { Obstacle, Target, Written } from "./target.js";
import { type Difference, differences, NO_FILE, SUBMODULE } from "./trees.js";

const PROGRAM = "100755";

export class FilesTarget implements Target {
  readonly #site: Site;
  readonly #files: Folder;
  readonly #journal: Journal;
  readonly #ledger: Ledger;
  readonly #options: DestinationOptions;
  #touched: readonly Difference[] = [];
  /** Of the touched files, from before they were read. */
  #versions = new Map<string, string | undefined>();
  #start = "";
  /** Files whose changes git does not see: those outside a sparse checkout, or marked as unchanged. */
  #unwatched = new Set<string>();

  constructor(site: Site, options: DestinationOptions, folder: string, ledger: Ledger) {
    this.#ledger = ledger;
    this.#options = options;
    this.#site = site;
    this.#files = new Folder(site.root);
    const inside = Buffer.from(relative(site.root, realPath(options.cwd))).toString("latin1");
    this.#journal = new Journal(join(folder, "journal"), this.#files, inside, ledger);
  }

  recover(): Promise<void> {
    return this.#journal.recover();
  }

  async holds(): Promise<boolean> {
    return true;
  }

  async read(touched: readonly Difference[]): Promise<string> {
    this.#touched = touched.filter(({ oldMode }) => oldMode !== NO_FILE && oldMode !== SUBMODULE);
    this.#versions = new Map(this.#touched.map(({ quoted }) => [quoted, this.#versionOf(quoted)]));
    this.#start = await this.#snapshot();
    return this.#start;
  }

  async obstacle(changes: readonly Difference[], onto: string): Promise<Obstacle | undefined> {
    const submodule = submoduleObstacle(this.#site.root, changes);
    if (submodule) return submodule;
    for (const { path, quoted } of changes) {
      if (this.#unwatched.has(quoted))
        return { path, obstacle: "lies outside the sparse checkout, or git has been told not to look at it" };
    }
    const standing = this.#inTheWay(changes);
    if (standing.length === 0) return undefined;
    // An earlier change of this landing may delete it.
    const going = [...changes, ...(await differences(this.#site.git, this.#start, onto))];
    const [name] = this.#inTheWay(changes, going);
    if (name === undefined) return undefined;
    return { path: Folder.shown(name), obstacle: "is in the way, and git does not track it. Move it away" };
  }

  async write(steps: readonly LandingStep[], receipts: Receipt[]): Promise<Written | undefined> {
    const { git } = this.#site;
    const tree = steps.at(-1)?.tree ?? this.#start;
    const changes = await differences(git, this.#start, tree);
    const names = changes.map(({ quoted }) => Folder.nameOf(quoted));
    const tip = await git.commit(tree, this.#start, "Work that has landed");
    try {
      const before = this.#journal.begin(names);
      if (await this.#hasMoved(changes)) return undefined;
      await this.#stage(changes, tip, before, this.#journal.stage);
      const warnings: string[] = [];
      const checkpoints = await this.#checkpoints(steps, receipts, changes, before).catch((error: unknown) => {
        warnings.push(`This landing has no checkpoint, and cannot be undone: ${messageOf(error)}`);
        return [];
      });
      const done = announce(names.map((name) => `${nameOf(this.#site.root)}/${name}`));
      const isWhole = await this.#site.writing(() => this.#journal.commit(names, receipts, checkpoints)).finally(done);
      return isWhole ? { tip, commits: [], warnings } : undefined;
    } finally {
      this.#journal.discard();
    }
  }

  /** None for a landing in an isolated child's files, which reach the workspace only with its own. */
  async #checkpoints(steps: readonly LandingStep[], receipts: Receipt[], changes: Difference[], before: Folder) {
    const { git, root } = this.#site;
    const { checkpoints: recording, worktrees } = this.#options;
    if (!recording || recording.configuration.settings.checkpoints === false) return [];
    if (isWithin(root, dirname(this.#ledger.folder))) return [];
    const final = this.#journal.stage;
    const stage = async (passing: readonly Difference[], tree: string, folder: string): Promise<void> =>
      this.#stage(passing, await git.commit(tree, this.#start, "Work that is landing"), before, folder);
    const written = new Set(changes.map(({ quoted }) => quoted));
    const staging = { git, ledger: this.#ledger, worktrees, start: this.#start, written, final, stage };
    return landingRecords(recording, root, String(before.path("")), await partsOf(staging, steps, receipts));
  }

  /** Git's snapshot, with the files that it passes over read too if a child has changed them. */
  async #snapshot(): Promise<string> {
    const { git } = this.#site;
    const [{ base: commit }, unwatched] = await Promise.all([this.#site.snapshot(), this.#site.unwatched()]);
    this.#unwatched = new Set(unwatched);
    const onDisk = this.#touched.filter(({ quoted }) => this.#isFile(Folder.nameOf(quoted)));
    if (onDisk.length === 0) return commit;
    const listed = await git.run(...QUOTED, "ls-tree", "-r", "--full-tree", "--name-only", commit);
    const known = new Set(listed.split("\n"));
    const missed = onDisk.flatMap(({ quoted }) => (this.#unwatched.has(quoted) || !known.has(quoted) ? quoted : []));
    if (missed.length === 0) return commit;
    for (const quoted of missed) this.#unwatched.delete(quoted);
    const tree = await this.#withIndex(commit, async (files) => {
      await files.with({ input: `${missed.join("\n")}\n` }).run("update-index", "--add", "--replace", "--stdin");
      return files.run("write-tree");
    });
    return git.commit(tree, commit, "Files that git does not look at");
  }

  async #hasMoved(changes: readonly Difference[]): Promise<boolean> {
    const isAsRead = ({ quoted, oldMode }: Difference): boolean =>
      oldMode === NO_FILE || (this.#versions.get(quoted) ?? "unknown") === this.#versionOf(quoted);
    const now = changes.every(isAsRead) ? this.#start : await this.#snapshot();
    const edited = new Set((await differences(this.#site.git, this.#start, now)).map(({ quoted }) => quoted));
    return changes.some(({ quoted }) => edited.has(quoted)) || this.#inTheWay(changes, changes).length > 0;
  }

  #versionOf(quoted: string): string | undefined {
    const name = Folder.nameOf(quoted);
    return this.#isFile(name) ? versionOf(this.#files.path(name)) : undefined;
  }

  /** Git writes the new files aside, with the line ends and filters that they would get in the checkout. */
  async #stage(changes: readonly Difference[], commit: string, before: Folder, folder: string): Promise<void> {
    const written = changes.filter(({ mode }) => mode !== NO_FILE);
    if (written.length === 0) return;
    const input = written.map(({ quoted }) => `${quoted}\n`).join("");
    await this.#withIndex(commit, (files) =>
      files.with({ input }).run("checkout-index", "--force", `--prefix=${folder}/`, "--stdin"),
    );
    const stage = new Folder(folder);
    const hasNewAttributes = changes.some(({ path }) => basename(path) === ".gitattributes");
    for (const change of written) {
      const { quoted, path, mode, oldMode } = change;
      const name = Folder.nameOf(quoted);
      const [old, staged] = [before.stat(name), stage.stat(name)];
      if (!staged) throw new CoveyError(`Nothing was landed, since git did not write ${path}.`);
      if (!old?.isFile() || !staged.isFile()) continue;
      if (!hasNewAttributes) await keepLineEnds(this.#site.git, change, before, stage);
      // A private file stays private. Git knows only whether a file is a program.
      const bits = old.mode & 0o777;
      const switched = mode === PROGRAM ? bits | ((bits & 0o444) >> 2) : bits & ~0o111;
      chmodSync(stage.path(name), mode === oldMode ? bits : switched);
    }
  }

  /** What is on disk where new files are to go, and is not among those `going` to be replaced or deleted. */
  #inTheWay(changes: readonly Difference[], going: readonly Difference[] = []): string[] {
    const files = this.#files;
    const known = going.filter(({ oldMode }) => oldMode !== NO_FILE).map(({ quoted }) => Folder.nameOf(quoted));
    const byLowerCase = new Map(known.map((name) => [name.toLowerCase(), name]));
    const exact = new Set(known);
    // Where case is ignored, a file that is renamed from `a` to `A` is found under both names.
    const isGoing = (name: string): boolean =>
      exact.has(name) || files.stat(byLowerCase.get(name.toLowerCase()) ?? ".")?.ino === files.stat(name)?.ino;
    return changes
      .filter(({ oldMode }) => oldMode === NO_FILE)
      .map(({ quoted }) => Folder.nameOf(quoted))
      .flatMap((name) => files.blocker(name) ?? files.contents(name))
      .filter((name) => !isGoing(name));
  }

  #isFile(name: string): boolean {
    const stats = this.#files.stat(name);
    return stats !== undefined && (stats.isFile() || stats.isSymbolicLink());
  }

  #withIndex<T>(commit: string, use: (files: Git) => Promise<T>): Promise<T> {
    return withScratch((folder) =>
      this.#site.withFiles(join(folder, "index"), commit, async (files) => {
        await files.run("read-tree", commit);
        return use(files);
      }),
    );
  }
}
