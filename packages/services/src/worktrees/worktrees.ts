// What a person can do with the worktrees that isolated children have left.
import { dirname, resolve } from "node:path";
import {
  type Covey,
  CoveyError,
  type KeptWorktree,
  type KeptWorktrees,
  LANDING,
  type LandingReport,
  type LandingRequest,
  type LandingStatus,
  messageOf,
  type Session,
  type WorktreeChanges,
} from "@covey/contracts";
import { readChild } from "@covey/internal";

export interface WorktreeReport extends Partial<WorktreeChanges>, LandingStatus {
  worktree: KeptWorktree;
  /** A process holds its session, so its child may still be at work. */
  inUse: boolean;
  /** Its child's task. */
  description?: string;
  /** Why its changes cannot be read. */
  error?: string;
}

export type PrunedWorktree = { worktree: KeptWorktree } & (
  | { status: "removed" | "in_use" | "changed" }
  | { status: "failed"; error: string }
);

export type LandOptions = Pick<LandingRequest, "check" | "into" | "subjects" | "sendBack" | "signal" | "onProgress">;

/** A worktree is named by its agent's id or the start of that, by its branch, or by its path. */
export class WorktreeActions {
  readonly #ports: Covey["ports"];
  readonly #kept: KeptWorktrees;
  readonly #configuration: Covey["configuration"];
  readonly #cwd: string;
  readonly #command: string;

  /** `command` is the command's name, for advice in errors. */
  constructor({ ports, configuration }: Pick<Covey, "ports" | "configuration">, command = "covey") {
    if (!ports.worktrees.kept) throw new CoveyError(`The worktrees of ${command} cannot be managed from here.`);
    this.#ports = ports;
    this.#kept = ports.worktrees.kept;
    this.#configuration = configuration;
    this.#cwd = configuration.paths.cwd;
    this.#command = command;
  }

  /** This repository's, or with `all` every repository's. */
  async list({ all = false } = {}): Promise<WorktreeReport[]> {
    return Promise.all((await this.#kept.list(all ? undefined : this.#cwd)).map((each) => this.#report(each)));
  }

  async diff(name: string): Promise<{ worktree: KeptWorktree; patch: Uint8Array; leftOut: string[] }> {
    const worktree = await this.#find(name);
    const [patch, { leftOut }] = await Promise.all([this.#kept.diff(worktree), this.#kept.changes(worktree)]);
    return { worktree, patch, leftOut };
  }

  /** Merges its changes into the person's files. On a conflict it changes none, and rejects with code `conflict`. */
  async apply(name: string): Promise<WorktreeChanges & { worktree: KeptWorktree; inUse: boolean }> {
    const worktree = await this.#find(name);
    const checkpoints = { configuration: this.#configuration, at: this.#ports.clock.now() };
    const { files, conflicts, leftOut } = await this.#kept.apply(worktree, this.#cwd, { checkpoints });
    if (conflicts.length === 0) return { worktree, files, leftOut, inUse: await this.#isInUse(worktree) };
    const lines = [
      "Nothing was changed, since your files and the child's conflict in:",
      ...conflicts.map((path) => `  ${path}`),
      `See the child's side with \`${this.#command} worktrees diff ${worktree.id}\`. Make the files agree, here or in ${worktree.path}, and apply again.`,
    ];
    throw new CoveyError(lines.join("\n"), { code: "conflict" });
  }

  /**
   * Lands the named ones, in that order, as the root of `session`, whose rules and hooks judge them. What conflicts or
   * fails goes back to its child if that is the root's own. `"all"` is this repository's finished work, oldest first.
   */
  async land(session: Session, names: readonly string[] | "all", options: LandOptions = {}): Promise<LandingReport> {
    const landing = session.use(LANDING);
    if (!landing) throw new CoveyError(`This ${this.#command} cannot land changes.`);
    const { children, unfinished } =
      names === "all" ? await this.#unlanded() : { children: await this.#idsOf(names, session), unfinished: [] };
    const report = await landing.land({ ...options, children, approved: true });
    return { ...report, left: [...report.left, ...unfinished] };
  }

  /** Throws, saying why, if nothing could land there. */
  async assertDestination(into?: string): Promise<void> {
    await this.#ports.worktrees.landings?.open({ cwd: this.#cwd, branch: into, worktrees: [] }, async () => {});
  }

  /** Removes one with all that it holds. Refuses while its child is at work. */
  async discard(name: string): Promise<KeptWorktree> {
    const worktree = await this.#find(name);
    if ((await this.#isInUse(worktree)) && (await readChild(this.#ports.store, worktree))?.status === "running")
      throw new CoveyError(`The child of ${worktree.id} is still at work. Stop it first.`, { code: "in_use" });
    await this.#remove(worktree, true);
    return worktree;
  }

  /**
   * Removes those that are not in use and are unchanged or have landed, or with `force` the named ones whatever they hold.
   * Every name is checked first, so that one mistake removes nothing.
   */
  async *prune(names: readonly string[], { force = false, all = false } = {}): AsyncGenerator<PrunedWorktree> {
    if (force && names.length === 0)
      throw new CoveyError("--force deletes work, so name each worktree to remove.", { code: "usage" });
    const found = await (names.length > 0
      ? Promise.all(names.map((name) => this.#find(name)))
      : this.#kept.list(all ? undefined : this.#cwd));
    for (const worktree of new Map(found.map((each) => [each.id, each])).values()) {
      yield await this.#remove(worktree, force).then(
        (status): PrunedWorktree => ({ worktree, status }),
        (error): PrunedWorktree => ({ worktree, status: "failed", error: messageOf(error) }),
      );
    }
    // No session has this pool, so only what killed processes left is deleted.
    await this.#ports.worktrees.closePool?.("");
  }

  async #remove(worktree: KeptWorktree, force: boolean): Promise<"removed" | "in_use" | "changed"> {
    const { worktrees } = this.#ports;
    if (!force && (await this.#isInUse(worktree))) return "in_use";
    if (force || (await this.#hasLandedWhole(worktree))) await this.#kept.remove(worktree);
    else if (!(await worktrees.removeIfUnchanged(worktree))) return "changed";
    await worktrees.landings?.forget(worktree);
    return "removed";
  }

  async #hasLandedWhole(worktree: KeptWorktree): Promise<boolean> {
    const status = await this.#ports.worktrees.landings?.status(worktree).catch(() => undefined);
    return status?.removable === true && (await readChild(this.#ports.store, worktree))?.status !== "running";
  }

  /** What a child's own children did is that child's to land. Work that was broken off lands only by name. */
  async #unlanded(): Promise<{ children: string[]; unfinished: LandingReport["left"] }> {
    const children: string[] = [];
    const unfinished: LandingReport["left"] = [];
    for (const { worktree, state, description, files } of await this.list()) {
      const { id, origin, path } = worktree;
      if (state === "landed" || dirname(origin) === dirname(path) || (files?.length === 0 && state !== "working"))
        continue;
      const { status = "completed" } = (state === "ready" && (await readChild(this.#ports.store, worktree))) || {};
      const reason = `Its child did not complete its task (${status}). To land it as it is, name it.`;
      if (status === "completed") children.push(id);
      else unfinished.push({ id, description, state, reason, files: files ?? [] });
    }
    return { children, unfinished };
  }

  /** A child of the session needs no worktree: it may have changed nothing. */
  async #idsOf(names: readonly string[], session: Session): Promise<string[]> {
    const own = new Set(session.agents().flatMap(({ id, parentId }) => (parentId ? id : [])));
    return Promise.all(names.map(async (name) => (own.has(name) ? name : (await this.#find(name)).id)));
  }

  async #find(given: string): Promise<KeptWorktree> {
    const all = await this.#kept.list();
    const name = given.trim();
    const exact = all.find(
      ({ id, branch, path }) => id === name || branch === name || path === resolve(this.#cwd, name),
    );
    const matches = exact ? [exact] : all.filter(({ id }) => name !== "" && id.startsWith(name));
    const [first] = matches;
    if (!first) throw new CoveyError(`There is no worktree "${given}". See \`${this.#command} worktrees list\`.`);
    if (matches.length === 1) return first;
    throw new CoveyError(`"${name}" could mean ${matches.map(({ id }) => id).join(", ")}. Give more of the id.`);
  }

  async #report(worktree: KeptWorktree): Promise<WorktreeReport> {
    const changes = await this.#kept.changes(worktree).catch((error) => ({ error: messageOf(error) }));
    const child = await readChild(this.#ports.store, worktree);
    const landing = await this.#ports.worktrees.landings?.status(worktree).catch(() => undefined);
    const status: LandingStatus =
      child?.status === "running"
        ? { state: "working" }
        : { state: landing?.state ?? "ready", reason: landing?.reason };
    return { worktree, inUse: await this.#isInUse(worktree), description: child?.description, ...status, ...changes };
  }

  async #isInUse({ sessionId }: KeptWorktree): Promise<boolean> {
    return sessionId !== undefined && (await this.#ports.store.find(sessionId))?.live === true;
  }
}
