import { join } from "node:path";
import type { Agent, Host } from "@covey/contracts";

const MAX_LINES = 30;
const TIMEOUT_MS = 5000;
/** No lock is taken, and no program named in the repository's own configuration is run to watch files. */
const STATUS = [
  "git",
  "--no-optional-locks",
  "-c",
  "core.fsmonitor=false",
  "-c",
  "color.ui=false",
  "status",
  "--short",
  "--branch",
];

/** A short git status, taken once for all the children of one reply, so that their prompts are the same. */
export class GitStatuses {
  readonly #host: Host;
  readonly #latest = new WeakMap<Agent, { replySeq: number | undefined; status: Promise<string> }>();

  constructor(host: Host) {
    this.#host = host;
  }

  of(cwd: string, parent: Agent | undefined): Promise<string> {
    if (!parent) return this.#read(cwd);
    const replySeq = parent.state.lastReply?.seq;
    const known = this.#latest.get(parent);
    const latest = known && known.replySeq === replySeq ? known : { replySeq, status: this.#read(cwd) };
    this.#latest.set(parent, latest);
    return latest.status;
  }

  async #read(cwd: string): Promise<string> {
    const { ports, configuration } = this.#host;
    if (!(await ports.files.stat(join(configuration.paths.projectRoot, ".git"))))
      return "This is not a git repository.";
    const command = { command: STATUS, cwd, owner: "git status", timeoutMs: TIMEOUT_MS, maxOutputBytes: 64_000 };
    const result = await ports.shell.run(command).catch(() => undefined);
    // A status that fails does not mean a clean tree.
    if (result?.exitCode !== 0) return "Git status: could not be read.";
    const lines = result.stdout.trimEnd().split("\n");
    const end = lines.length === 1 ? ["(no changes)"] : lines.length > MAX_LINES ? ["(and more)"] : [];
    return ["Git status when you started (it is not updated):", ...lines.slice(0, MAX_LINES), ...end].join("\n");
  }
}
