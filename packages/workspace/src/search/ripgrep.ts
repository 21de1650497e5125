import { CoveyError, type Shell, type ToolContext } from "@covey/contracts";

/** Not the agent: a search leaves no process behind, so its agent has nothing to release. */
const OWNER = "ripgrep";
const TIMEOUT_MS = 120_000;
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

export type RipgrepStatus = { ok: true; path: string; version: string } | { ok: false; reason: string };

/** Finds a ripgrep that really runs: the packaged one, else one on PATH. */
export async function ripgrepStatus(shell: Shell): Promise<RipgrepStatus> {
  const packaged = await import("@vscode/ripgrep").then(
    ({ rgPath }) => [rgPath],
    () => [],
  );
  for (const path of [...packaged, "rg"]) {
    const result = await shell.run({ command: [path, "--version"], cwd: "/", owner: OWNER }).catch(() => undefined);
    const version = result?.exitCode === 0 && /^ripgrep (\S+)/.exec(result.stdout)?.[1];
    if (version) return { ok: true, path, version };
  }
  return { ok: false, reason: MISSING };
}

export interface Search {
  flags: readonly string[];
  folder: string;
  /** A file in `folder`; all of it if absent. */
  file?: string;
  /** Takes each line of output, and says whether more are wanted. */
  onLine(line: string): boolean;
}

/** Runs searches, finding the program once for all agents. */
export class Ripgrep {
  #status: Promise<RipgrepStatus> | undefined;

  /** Resolves with a caveat for the model, if the search was not complete. */
  async search(search: Search, { host, signal }: ToolContext): Promise<string | undefined> {
    const program = await this.#program(host.ports.shell);
    const enough = new AbortController();
    const decoder = new TextDecoder();
    let unfinished = "";
    const take = (text: string): void => {
      const lines = (unfinished + text).split("\n");
      unfinished = lines.pop() ?? "";
      if (!enough.signal.aborted && !lines.every(search.onLine)) enough.abort();
    };
    const result = await host.ports.shell.run({
      command: [program, ...search.flags, ...COMMON_FLAGS, "--", `./${search.file ?? ""}`],
      cwd: search.folder,
      owner: OWNER,
      timeoutMs: TIMEOUT_MS,
      signal: AbortSignal.any([signal, enough.signal]),
      onStdout: (chunk) => take(decoder.decode(chunk, { stream: true })),
    });
    signal.throwIfAborted();
    if (enough.signal.aborted || result.exitCode === 0 || result.exitCode === 1) return undefined;
    if (result.timedOut) return `[The search was stopped after ${TIMEOUT_MS / 1000} seconds. Search a smaller folder.]`;
    if (result.stderr.trim()) throw new CoveyError(`The search failed: ${result.stderr.replace(/^rg: /, "").trim()}`);
    return result.exitCode === null ? "[The search was killed before it ended.]" : "[Some files could not be read.]";
  }

  async #program(shell: Shell): Promise<string> {
    this.#status ??= ripgrepStatus(shell);
    const status = await this.#status;
    if (status.ok) return status.path;
    this.#status = undefined;
    throw new CoveyError(status.reason);
  }
}
