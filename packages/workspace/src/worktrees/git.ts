import { CoveyError, type Shell, type ShellResult } from "@covey/contracts";

/** Set when Covey runs from a git hook or alias. They would point every command at the user's own index. */
const INHERITED = [
  "GIT_DIR",
  "GIT_WORK_TREE",
  "GIT_INDEX_FILE",
  "GIT_COMMON_DIR",
  "GIT_PREFIX",
  "GIT_LITERAL_PATHSPECS",
];

/** Nothing of the user's is run or rewritten on the side, and no shortcut may hide a change. */
const SETTINGS = [
  "core.hooksPath=/dev/null",
  "core.fsmonitor=false",
  "core.splitIndex=false",
  "core.untrackedCache=false",
  "core.ignoreStat=false",
  "core.safecrlf=false",
  "core.packedRefsTimeout=10000",
  "submodule.recurse=false",
];

const IDENTITY = { NAME: "Covey", EMAIL: "covey@localhost" };
const ENV = Object.fromEntries([
  ["LC_ALL", "C"],
  ...Object.entries(IDENTITY).flatMap(([key, value]) => [
    [`GIT_AUTHOR_${key}`, value],
    [`GIT_COMMITTER_${key}`, value],
  ]),
]);
const MAX_OUTPUT_BYTES = 256 * 1024 * 1024;
const NOT_FOUND = 127;

interface Place {
  cwd: string;
  /** Options that go before the command's name. */
  options?: readonly string[];
  /** An index file in place of the checkout's own. */
  index?: string;
}

/** Runs git in one place. Arguments go as they are: no shell reads them. */
export class Git {
  readonly #shell: Shell;
  readonly #place: Place;

  constructor(shell: Shell, place: Place) {
    this.#shell = shell;
    this.#place = place;
  }

  with(place: Partial<Place>): Git {
    return new Git(this.#shell, { ...this.#place, ...place });
  }

  /** The output without its last newline. Any failure is thrown. */
  async run(...args: string[]): Promise<string> {
    const result = await this.attempt(...args);
    if (result.exitCode !== 0) throw this.failure(args, result);
    return result.stdout.replace(/\n$/, "");
  }

  /** For a command that answers "no" with exit code 1, which gives undefined. */
  async ask(...args: string[]): Promise<string | undefined> {
    const result = await this.attempt(...args);
    if (result.exitCode === 0) return result.stdout.trim();
    if (result.exitCode === 1) return undefined;
    throw this.failure(args, result);
  }

  /** For a command given `-z`. */
  async fields(...args: string[]): Promise<string[]> {
    return (await this.run(...args)).split("\0").filter(Boolean);
  }

  /** The object that a name stands for, if there is one. */
  resolve(name: string): Promise<string | undefined> {
    return this.ask("rev-parse", "--quiet", "--verify", name);
  }

  commit(tree: string, parent: string | undefined, message: string): Promise<string> {
    return this.run("commit-tree", "--no-gpg-sign", ...(parent ? ["-p", parent] : []), "-m", message, tree);
  }

  async attempt(...args: string[]): Promise<ShellResult> {
    const { cwd, options = [], index } = this.#place;
    const command = [
      ...["env", ...INHERITED.flatMap((name) => ["-u", name]), ...(index ? [`GIT_INDEX_FILE=${index}`] : [])],
      ...["git", ...SETTINGS.flatMap((setting) => ["-c", setting]), ...options, ...args],
    ];
    const result = await this.#shell.run({
      command,
      cwd,
      owner: "worktrees",
      env: ENV,
      maxOutputBytes: MAX_OUTPUT_BYTES,
    });
    if (result.exitCode === NOT_FOUND) throw new CoveyError("Worktrees need git, which is not on PATH. Install it.");
    if (result.truncated) throw new CoveyError(`git ${args[0]} printed more than Covey can read.`, { code: "git" });
    return result;
  }

  failure([name]: readonly string[], { stderr, exitCode }: ShellResult): CoveyError {
    const cause = stderr.trim().slice(-2000) || (exitCode === null ? "it was killed" : `exit code ${exitCode}`);
    return new CoveyError(`git ${name} failed in ${this.#place.cwd}: ${cause}`, { code: "git" });
  }
}
