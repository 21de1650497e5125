import { join } from "node:path";
import type { Agent, Host } from "@covey/contracts";
import { worktreeOf, worktreeOptions } from "@covey/internal";

const MAX_LINES = 30;
const TIMEOUT_MS = 5000;
/** Children that code starts follow no reply, and may come hours apart. */
const FRESH_MS = 60_000;
/** No lock is taken, and no program named in the repository's own configuration is run to watch files. */
const GIT = ["git", "--no-optional-locks", "-c", "core.fsmonitor=false", "-c", "color.ui=false"];
/** Looking into a submodule would obey that repository's settings. */
const STATUS = ["status", "--short", "--branch", "--ignore-submodules=dirty"];
const LETTERS = { added: "A", modified: "M", deleted: "D" };

/** A short git status, taken once for all the children of one reply, so that their prompts are the same. */
export class GitStatuses {
  readonly #host: Host;
  readonly #latest = new WeakMap<Agent, { replySeq: number | undefined; at: number; status: Promise<string> }>();

  constructor(host: Host) {
    this.#host = host;
  }

  of(cwd: string, parent: Agent | undefined): Promise<string> {
    if (!parent) return this.#read(cwd);
    const replySeq = parent.state.lastReply?.seq;
    const known = this.#latest.get(parent);
    const at = this.#host.ports.clock.now();
    const isFresh = known && known.replySeq === replySeq && at - known.at < FRESH_MS;
    const latest = isFresh ? known : { replySeq, at, status: this.#read(cwd, parent) };
    this.#latest.set(parent, latest);
    return latest.status;
  }

  async #read(cwd: string, parent?: Agent): Promise<string> {
    const { ports, configuration } = this.#host;
    if (!(await ports.files.stat(join(configuration.paths.projectRoot, ".git"))))
      return "This is not a git repository.";
    const reading = parent?.state.spec.ceiling.confinedTo ? this.#ofWorktree(parent) : this.#ofCheckout(cwd);
    const lines = await reading.catch(() => undefined);
    // A status that fails does not mean a clean tree.
    if (!lines) return "Git status: could not be read.";
    const end = lines.length === 1 ? ["(no changes)"] : lines.length > MAX_LINES ? ["(and more)"] : [];
    return ["Git status when you started (it is not updated):", ...lines.slice(0, MAX_LINES), ...end].join("\n");
  }

  async #ofCheckout(cwd: string): Promise<string[] | undefined> {
    const git = (...args: string[]) =>
      this.#host.ports.shell.run({
        command: [...GIT, ...args],
        cwd,
        owner: "git status",
        timeoutMs: TIMEOUT_MS,
        maxOutputBytes: 64_000,
      });
    // An agent can write the attributes that choose a filter, and perhaps the filter's script.
    const filters = await git(
      "config",
      "-z",
      "--name-only",
      "--get-regexp",
      "^filter\\..*\\.(clean|process|required)$",
    );
    const off = filters.stdout.split("\0").flatMap((key) => (key ? ["-c", `${key}=`] : []));
    const result = await git(...off, ...STATUS);
    return result.exitCode === 0 ? result.stdout.trimEnd().split("\n") : undefined;
  }

  /** Git is not run in a child's worktree, where the child decides what it obeys. */
  async #ofWorktree(agent: Agent | undefined): Promise<string[] | undefined> {
    if (!agent) return undefined;
    const { spec } = agent.state;
    if (!spec.extras.worktree) return this.#ofWorktree(agent.parent);
    const worktree = worktreeOf(agent);
    const changes = await this.#host.ports.worktrees.kept?.changes(worktree, await worktreeOptions(spec, this.#host));
    const lines = changes?.files.map(({ change, path }) => `${LETTERS[change]} ${path}`);
    return lines && [`## ${worktree.branch}, since it was made`, ...lines];
  }
}
