// What a person can do with the worktrees that isolated children have left.
import { resolve } from "node:path";
import {
  type Covey,
  CoveyError,
  type KeptWorktree,
  type KeptWorktrees,
  messageOf,
  type WorktreeChanges,
} from "@covey/contracts";

export interface WorktreeReport extends Partial<WorktreeChanges> {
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

/** A worktree is named by its agent's id or the start of that, by its branch, or by its path. */
export class WorktreeActions {
  readonly #ports: Covey["ports"];
  readonly #kept: KeptWorktrees;
  readonly #cwd: string;
  readonly #command: string;

  /** `command` is the command's name, for advice in errors. */
  constructor({ ports, configuration }: Pick<Covey, "ports" | "configuration">, command = "covey") {
    if (!ports.worktrees.kept) throw new CoveyError(`The worktrees of ${command} cannot be managed from here.`);
    this.#ports = ports;
    this.#kept = ports.worktrees.kept;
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
    const { files, conflicts, leftOut } = await this.#kept.apply(worktree, this.#cwd);
    if (conflicts.length === 0) return { worktree, files, leftOut, inUse: await this.#isInUse(worktree) };
    const lines = [
      "Nothing was changed, since your files and the child's conflict in:",
      ...conflicts.map((path) => `  ${path}`),
      `See the child's side with \`${this.#command} worktrees diff ${worktree.id}\`. Make the files agree, here or in ${worktree.path}, and apply again.`,
    ];
    throw new CoveyError(lines.join("\n"), { code: "conflict" });
  }

  /**
   * Removes those that are unchanged and not in use, or with `force` the named ones whatever they hold.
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
  }

  async #remove(worktree: KeptWorktree, force: boolean): Promise<"removed" | "in_use" | "changed"> {
    if (force) await this.#kept.remove(worktree);
    else if (await this.#isInUse(worktree)) return "in_use";
    else if (!(await this.#ports.worktrees.removeIfUnchanged(worktree))) return "changed";
    return "removed";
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
    const [first] = worktree.sessionId ? await this.#ports.store.read(worktree.sessionId, worktree.id, 1) : [];
    const description = first?.entry.type === "created" ? first.entry.spec.description : undefined;
    return { worktree, inUse: await this.#isInUse(worktree), description, ...changes };
  }

  async #isInUse({ sessionId }: KeptWorktree): Promise<boolean> {
    return sessionId !== undefined && (await this.#ports.store.find(sessionId))?.live === true;
  }
}
