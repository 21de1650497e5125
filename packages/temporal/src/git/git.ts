import { spawn } from "node:child_process";
import { Readable } from "node:stream";
import { text } from "node:stream/consumers";
import { pipeline } from "node:stream/promises";
import { CoveyError, codeOf } from "@covey/contracts";
import type { PoolOptions } from "@covey/core";

/** Nothing of the repository's is run, and no shortcut may hide a change. */
const SETTINGS = ["core.hooksPath=/dev/null", "core.fsmonitor=false", "core.safecrlf=false", "gc.auto=0"];
/** Set when Covey runs from a git hook. They would point every command at the user's own index. */
const INHERITED = /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|PREFIX|LITERAL_PATHSPECS)$/;
const IDENTITY = {
  GIT_AUTHOR_NAME: "Covey",
  GIT_AUTHOR_EMAIL: "covey@localhost",
  GIT_COMMITTER_NAME: "Covey",
  GIT_COMMITTER_EMAIL: "covey@localhost",
};

type Env = PoolOptions["env"];
type Input = string | AsyncIterable<Uint8Array>;

/** Runs git in one place, with streams in and out, since a pack may not fit in memory. */
export class Git {
  readonly #cwd: string;
  readonly #env: Env;

  constructor(cwd: string, env: Env, variables: Env = {}) {
    const inherited = Object.entries(env).filter(([name]) => !INHERITED.test(name));
    this.#cwd = cwd;
    this.#env = { ...Object.fromEntries(inherited), ...IDENTITY, LC_ALL: "C", ...variables };
  }

  /** The output, without its last newline. */
  async run(args: readonly string[], input?: Input, allowedExit = 0): Promise<string> {
    return (await text(this.stream(args, input, allowedExit))).replace(/\n$/, "");
  }

  commit(tree: string, parent: string, message: string): Promise<string> {
    return this.run(["commit-tree", "--no-gpg-sign", "-p", parent, "-m", message, tree]);
  }

  async *stream(args: readonly string[], input: Input = "", allowedExit = 0): AsyncGenerator<Buffer> {
    const settings = SETTINGS.flatMap((setting) => ["-c", setting]);
    const child = spawn("git", [...settings, ...args], { cwd: this.#cwd, env: this.#env, detached: true });
    const ended = new Promise<number | Error | null>((resolve) => child.on("error", resolve).on("close", resolve));
    const said = text(child.stderr).catch(() => "");
    const fed = pipeline(Readable.from(input), child.stdin).catch((error: unknown) => error);
    try {
      yield* child.stdout;
      const [end, inputFault] = await Promise.all([ended, fed]);
      if (end === 0 || end === allowedExit) return;
      if (inputFault instanceof CoveyError) throw inputFault;
      const cause = end instanceof Error ? startFault(end) : (await said).trim().slice(-2000) || `exit code ${end}`;
      throw new CoveyError(`git ${args[0]} failed in ${this.#cwd}: ${cause}`, { code: "git" });
    } finally {
      child.kill();
    }
  }
}

function startFault(error: Error): string {
  return codeOf(error) === "ENOENT" ? "git is not on PATH, or the folder is gone" : error.message;
}
