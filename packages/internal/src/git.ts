// How Covey runs git for its own purposes: worktrees, remote children and plugin installs.
import { spawn } from "node:child_process";
import { pipeline, Readable } from "node:stream";
import { CoveyError, codeOf, type Shell, type ShellCommand } from "@covey/contracts";
import { WORKTREE_COMMANDS } from "./worktree-spec.js";

type Env = Readonly<Record<string, string | undefined>>;
type Input = string | AsyncIterable<Uint8Array>;

/** Git sets these for its hooks and aliases. If Covey runs in one, they would aim every command at the user's repository. */
export const LOCATION_VARIABLES = [
  "GIT_DIR",
  "GIT_WORK_TREE",
  "GIT_INDEX_FILE",
  "GIT_COMMON_DIR",
  "GIT_OBJECT_DIRECTORY",
  "GIT_ALTERNATE_OBJECT_DIRECTORIES",
  "GIT_NAMESPACE",
  "GIT_PREFIX",
  "GIT_LITERAL_PATHSPECS",
];

export const PACKED_REFS_WAIT_MS = 10_000;

/** No hook, file watcher or garbage collection runs, and no cache can hide a changed file. */
const SETTINGS = [
  "core.hooksPath=/dev/null",
  "core.fsmonitor=false",
  "core.splitIndex=false",
  "core.untrackedCache=false",
  "core.ignoreStat=false",
  "core.safecrlf=false",
  `core.packedRefsTimeout=${PACKED_REFS_WAIT_MS}`,
  "gc.auto=0",
  "submodule.recurse=false",
].flatMap((setting) => ["-c", setting]);

export const IDENTITY = { name: "Covey", email: "covey@localhost" };
/** Git then prints every name in plain ASCII, though it need not even be UTF-8. */
export const QUOTED = ["-c", "core.quotePath=true"];

export const CHECK_FILTERS = [...QUOTED, "check-attr", "--stdin", "filter"];

const VARIABLES = {
  LC_ALL: "C",
  GIT_TERMINAL_PROMPT: "0",
  GIT_AUTHOR_NAME: IDENTITY.name,
  GIT_AUTHOR_EMAIL: IDENTITY.email,
  GIT_COMMITTER_NAME: IDENTITY.name,
  GIT_COMMITTER_EMAIL: IDENTITY.email,
};

const MAX_OUTPUT_BYTES = 256 * 1024 * 1024;
const NOT_FOUND = 127;

export interface GitOptions {
  cwd: string;
  /** Options that go before the command's name. */
  options?: readonly string[];
  /** Added to the environment, such as `GIT_INDEX_FILE`. */
  variables?: Readonly<Record<string, string>>;
  /** Its standard input. */
  input?: string;
  /** Ends a `ShellGit`'s command. */
  signal?: AbortSignal;
}

export interface RefChange {
  /** For its log. */
  message?: string;
  /** It fails if the ref is there already. */
  isNew?: boolean;
}

export interface GitResult {
  /** Null if a signal ended it. */
  exitCode: number | null;
  stdout: string;
  stderr: string;
}

/** Runs git in one folder. No shell reads the arguments. The two subclasses differ only in how they start the process. */
export abstract class Git {
  protected readonly where: GitOptions;

  constructor(where: GitOptions) {
    this.where = where;
  }

  abstract with(changes: Partial<GitOptions>): Git;

  /** Resolves whatever the exit code is. Rejects if git cannot start, or its output is too long to hold. */
  abstract attempt(...args: string[]): Promise<GitResult>;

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

  /** The NUL-separated output of a command given `-z`. */
  async fields(...args: string[]): Promise<string[]> {
    return (await this.run(...args)).split("\0").filter(Boolean);
  }

  /** The id of the object that a name stands for, if there is one. */
  resolve(name: string): Promise<string | undefined> {
    return this.ask("rev-parse", "--quiet", "--verify", name);
  }

  commit(tree: string, parent: string | undefined, message: string): Promise<string> {
    return this.run("commit-tree", "--no-gpg-sign", ...(parent ? ["-p", parent] : []), "-m", message, tree);
  }

  /** What `diff-tree` prints for two trees or commits. */
  diff(options: readonly string[], from: string, to: string): Promise<string> {
    return this.run(...QUOTED, "diff-tree", ...options, from, to, "--");
  }

  async setRef(ref: string, id: string, { message, isNew }: RefChange = {}): Promise<void> {
    await this.run("update-ref", ...(message ? ["-m", message] : []), ref, id, ...(isNew ? [""] : []));
  }

  /** What `check-attr` prints about each file's filter. */
  filtersOf(names: readonly string[]): Promise<string> {
    return this.with({ input: names.map(quote).join("\n") }).run(...CHECK_FILTERS);
  }

  failure(args: readonly string[], { stderr, exitCode }: Omit<GitResult, "stdout">): CoveyError {
    const cause = stderr.trim().slice(-2000) || (exitCode === null ? "it was killed" : `exit code ${exitCode}`);
    return new CoveyError(`git ${args[0]} failed in ${this.where.cwd}: ${cause}`, { code: "git" });
  }

  protected allArguments(args: readonly string[]): string[] {
    return [...SETTINGS, ...(this.where.options ?? []), ...args];
  }
}

/** Runs git through the shell port, so that it ends when Covey does. */
export class ShellGit extends Git {
  readonly shell: Shell;

  constructor(shell: Shell, where: GitOptions) {
    super(where);
    this.shell = shell;
  }

  with(changes: Partial<GitOptions>): ShellGit {
    return new ShellGit(this.shell, { ...this.where, ...changes });
  }

  attempt(...args: string[]): Promise<GitResult> {
    return this.#start([], args);
  }

  /** Gives the command a file as its input, since the port's own input is text. */
  async feedFile(args: readonly string[], path: string): Promise<void> {
    const result = await this.#start(["/bin/sh", "-c", 'exec "$@" < "$0"', path], args);
    if (result.exitCode !== 0) throw this.failure(args, result);
  }

  protected commandFor(args: readonly string[], prefix: readonly string[] = []): ShellCommand {
    // The port can add variables but not remove them, so `env` does that.
    const unset = LOCATION_VARIABLES.flatMap((name) => ["-u", name]);
    const set = Object.entries(this.where.variables ?? {}).map(([name, value]) => `${name}=${value}`);
    return {
      command: [...prefix, "env", ...unset, ...set, "git", ...this.allArguments(args)],
      cwd: this.where.cwd,
      owner: WORKTREE_COMMANDS,
      env: VARIABLES,
      stdin: this.where.input,
      signal: this.where.signal,
      maxOutputBytes: MAX_OUTPUT_BYTES,
    };
  }

  async #start(prefix: readonly string[], args: readonly string[]): Promise<GitResult> {
    const result = await this.shell.run(this.commandFor(args, prefix));
    this.where.signal?.throwIfAborted();
    if (result.exitCode === NOT_FOUND) throw new CoveyError("Worktrees need git, which is not on PATH. Install it.");
    if (result.truncated) throw tooMuchOutput(args);
    return result;
  }
}

export interface ProcessGitOptions extends GitOptions {
  /** Keeps the terminal, so that ssh can ask for a passphrase and Ctrl-C ends git. Otherwise git is detached. */
  foreground?: boolean;
  timeoutMs?: number;
}

/** Runs git as a child process, with streams in and out, since a pack may not fit in memory. */
export class ProcessGit extends Git {
  readonly #env: Env;
  readonly #options: ProcessGitOptions;

  constructor(env: Env, options: ProcessGitOptions) {
    super(options);
    const inherited = Object.entries(env).filter(([name]) => !LOCATION_VARIABLES.includes(name));
    this.#env = { ...Object.fromEntries(inherited), ...VARIABLES };
    this.#options = options;
  }

  with(changes: Partial<GitOptions>): ProcessGit {
    return new ProcessGit(this.#env, { ...this.#options, ...changes });
  }

  async attempt(...args: string[]): Promise<GitResult> {
    const { stdout, ended, stop } = this.#start(args, this.where.input ?? "");
    try {
      const [output, end] = await Promise.all([textOf(stdout, args), ended]);
      return { ...end, stdout: output };
    } finally {
      stop();
    }
  }

  /** Gives the command its input, and drops its output. */
  async feed(args: readonly string[], input: Input): Promise<void> {
    for await (const _ of this.stream(args, input));
  }

  /** The output as it comes. Any failure is thrown at its end, and git is ended if the reader stops early. */
  async *stream(args: readonly string[], input: Input): AsyncGenerator<Buffer> {
    const { stdout, ended, stop } = this.#start(args, input);
    try {
      yield* stdout;
      const end = await ended;
      if (end.exitCode !== 0) throw this.failure(args, end);
    } finally {
      stop();
    }
  }

  #start(args: readonly string[], input: Input) {
    const { cwd, foreground, timeoutMs, variables } = this.#options;
    const env = { ...this.#env, ...variables };
    const child = spawn("git", this.allArguments(args), { cwd, env, detached: !foreground });
    const exited = new Promise<number | null>((resolve, reject) => {
      child.on("close", resolve).on("error", (cause) => reject(this.#cannotStart(args, cause)));
    });
    const fed = new Promise((done) => pipeline(Readable.from(input), child.stdin, done));
    const ended = Promise.all([exited, textOf(child.stderr, args), fed]).then(([exitCode, stderr, inputFault]) => {
      // If the input broke off, that says more than git's complaint about a short pack.
      if (exitCode !== 0 && inputFault instanceof CoveyError) throw inputFault;
      return { exitCode, stderr };
    });
    ended.catch(() => {});
    const expire = (): void => {
      child.stdout.destroy(new CoveyError(`git ${args[0]} did not finish in ${Number(timeoutMs) / 1000} seconds.`));
    };
    const timer = timeoutMs === undefined ? undefined : setTimeout(expire, timeoutMs);
    const stop = (): void => {
      clearTimeout(timer);
      child.kill();
      // A helper of git's, such as ssh, may outlive it and hold the pipe open.
      child.stderr.destroy();
    };
    return { stdout: child.stdout, ended, stop };
  }

  #cannotStart(args: readonly string[], cause: Error): CoveyError {
    const missing = "git is not on the PATH, or the folder is gone. Install git, then try again.";
    return this.failure(args, { exitCode: null, stderr: codeOf(cause) === "ENOENT" ? missing : cause.message });
  }
}

/** As git reads a name on a line, or a value in its settings. */
export function quote(text: string): string {
  return `"${text.replace(/["\\]/g, "\\$&").replaceAll("\n", "\\n")}"`;
}

async function textOf(stream: Readable, args: readonly string[]): Promise<string> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of stream) {
    chunks.push(chunk);
    size += chunk.length;
    if (size > MAX_OUTPUT_BYTES) throw tooMuchOutput(args);
  }
  return Buffer.concat(chunks).toString();
}

function tooMuchOutput(args: readonly string[]): CoveyError {
  return new CoveyError(`git ${args[0]} printed more than Covey can read.`, { code: "git" });
}
