import { CoveyError, codeOf, type Shell } from "@covey/contracts";
import { CAVEATS, SEARCH_TIMEOUT_MS, type Search, type Searcher } from "./searcher.js";

/** Searches have an owner of their own: they leave no process behind, so an agent that only searches has nothing to release. */
const OWNER = "ripgrep";
const MISSING =
  "ripgrep does not run here. Install it so that `rg` is on PATH, or reinstall Covey with its optional packages.";

/** They come last, so that no glob of the model's overrides them. Output is read by line, so no name may hold a newline. */
const COMMON_FLAGS = [
  "--no-config",
  "--no-messages",
  "--no-ignore-messages",
  "--hidden",
  "--glob=!.git",
  "--glob=!*\n*",
];

export type Runner = Pick<Shell, "run">;

export type RipgrepStatus = { ok: true; path: string; version: string } | { ok: false; reason: string };

/** Finds a ripgrep that really runs: the packaged one, else one on PATH. */
export async function ripgrepStatus(shell: Pick<Shell, "run">): Promise<RipgrepStatus> {
  const packaged = await import("@vscode/ripgrep").then(
    ({ rgPath }) => [rgPath],
    () => [],
  );
  for (const path of [...packaged, "rg"]) {
    const result = await shell.run({ command: [path, "--version"], cwd: "/", owner: OWNER }).catch((error) => {
      if (codeOf(error) === "no_descriptors") throw error;
    });
    const version = result?.exitCode === 0 && /^ripgrep (\S+)/.exec(result.stdout)?.[1];
    if (version) return { ok: true, path, version };
  }
  return { ok: false, reason: MISSING };
}

/** Runs ripgrep on the disk, finding the program once for all agents. */
export class Ripgrep {
  #path: string | undefined;
  /** A probe dies with the session whose shell runs it, so only its success is shared with other sessions. */
  readonly #probes = new WeakMap<Runner, Promise<RipgrepStatus>>();

  searcher(runner: Runner, signal: AbortSignal): Searcher {
    const search = (request: Search): Promise<string | undefined> => this.#run(request, runner, signal);
    return {
      search,
      list({ folder, maxDepth, includeIgnored, onFile }) {
        const flags = ["--files", "--sortr=modified"];
        if (maxDepth !== undefined) flags.push(`--max-depth=${maxDepth}`);
        if (includeIgnored) flags.push("--no-ignore");
        return search({ folder, globs: [], flags, onLine: (line) => onFile(line.slice("./".length)) });
      },
    };
  }

  async #run(search: Search, runner: Runner, signal: AbortSignal): Promise<string | undefined> {
    const program = await this.#program(runner);
    const globs = search.globs.map((glob) => `--glob=${glob}`);
    const enough = new AbortController();
    const decoder = new TextDecoder();
    let unfinished = "";
    const take = (text: string): void => {
      const lines = (unfinished + text).split("\n");
      unfinished = lines.pop() ?? "";
      if (!enough.signal.aborted && !lines.every(search.onLine)) enough.abort();
    };
    const result = await runner.run({
      command: [program, ...search.flags, ...globs, ...COMMON_FLAGS, "--", `./${search.file ?? ""}`],
      cwd: search.folder,
      owner: OWNER,
      timeoutMs: SEARCH_TIMEOUT_MS,
      signal: AbortSignal.any([signal, enough.signal]),
      onStdout: (chunk) => take(decoder.decode(chunk, { stream: true })),
    });
    signal.throwIfAborted();
    if (enough.signal.aborted || result.exitCode === 0 || result.exitCode === 1) return undefined;
    if (result.timedOut) return CAVEATS.timedOut;
    const fault = result.stderr.replace(/^rg: /, "").trim();
    if (fault) throw new CoveyError(`The search failed: ${fault}`, { code: "search_failed" });
    return result.exitCode === null ? CAVEATS.killed : CAVEATS.unreadable;
  }

  async #program(runner: Runner): Promise<string> {
    if (this.#path) return this.#path;
    const probe = this.#probes.get(runner) ?? ripgrepStatus(runner).finally(() => this.#probes.delete(runner));
    this.#probes.set(runner, probe);
    const status = await probe;
    if (!status.ok) throw new CoveyError(status.reason);
    this.#path = status.path;
    return status.path;
  }
}
