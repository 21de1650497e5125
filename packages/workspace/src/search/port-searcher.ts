// Searches a files port that an app has replaced. The files are found and read through the port. ripgrep still does the
// matching, on temporary copies, so patterns, types, encodings and binary files behave as they do on disk.
import { mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, relative } from "node:path";
import type { ToolContext } from "@covey/contracts";
import type { Environment } from "../environment.js";
import { execute } from "../shell/execution.js";
import { ProcessTracker } from "../shell/process-tracker.js";
import { quoted } from "../shell/programs.js";
import { Batch } from "./batch.js";
import { ignoreFilesAbove } from "./ignore-files.js";
import { parseGlobs } from "./ignore-patterns.js";
import type { Ripgrep, Runner } from "./ripgrep.js";
import { CAVEATS, type Listing, SEARCH_TIMEOUT_MS, type Search, type Searcher } from "./searcher.js";
import { type Entry, type Walk, walkFiles } from "./walk.js";

export class PortSearcher implements Searcher {
  readonly #ripgrep: Ripgrep;
  readonly #env: Environment;
  readonly #context: ToolContext;
  readonly #signal: AbortSignal;
  #caveat: string | undefined;

  constructor(ripgrep: Ripgrep, env: Environment, context: ToolContext) {
    this.#ripgrep = ripgrep;
    this.#env = env;
    this.#context = context;
    this.#signal = AbortSignal.any([context.signal, AbortSignal.timeout(SEARCH_TIMEOUT_MS)]);
  }

  async list({ folder, maxDepth, includeIgnored, onFile }: Listing): Promise<string | undefined> {
    const entries: Entry[] = [];
    await this.#untilTimeout(async () => {
      for await (const entry of await this.#walk({ folder, maxDepth, globs: [] }, includeIgnored)) entries.push(entry);
    });
    entries.sort((a, b) => b.modifiedAt - a.modifiedAt).every(({ path }) => onFile(relative(folder, path)));
    return this.#caveat;
  }

  async search(search: Search): Promise<string | undefined> {
    // The copies are on this machine, so ripgrep runs here, even if the shell port leads elsewhere or is scripted.
    const processes = new ProcessTracker(this.#env);
    const runner: Runner = {
      run: (command) =>
        execute(
          command,
          { argv: [command.command].flat(), env: { PATH: this.#env.PATH }, tag: "0_", secrets: [] },
          processes,
        ),
    };
    const scratch = mkdtempSync(join(tmpdir(), "covey-search-"));
    processes.cleanUpOnExit(`rm -rf ${quoted(scratch)}`);
    try {
      await this.#untilTimeout(() => this.#searchIn(scratch, search, runner));
    } finally {
      await processes.close();
    }
    return this.#caveat;
  }

  async #searchIn(scratch: string, search: Search, runner: Runner): Promise<void> {
    const { host } = this.#context;
    const { folder, file } = search;
    const globs = parseGlobs(search.globs);
    // The walk has applied the globs. In ripgrep a file that a glob picks is searched whatever its type; `*` keeps that.
    const forBatches = { ...search, globs: globs.some(({ negated }) => !negated) ? ["*"] : [] };
    const found = file ? [{ path: join(folder, file) }] : await this.#walk({ folder, globs }, false);
    let batch = new Batch(scratch);
    for await (const { path } of found) {
      if (search.mayRead?.(path) === false) continue;
      if (!(await batch.add(host.ports.files, path, this.#signal))) this.#caveat = CAVEATS.unreadable;
      if (file && this.#caveat) return;
      if (!batch.isFull || file) continue;
      if (!(await this.#match(batch, forBatches, runner))) return;
      batch.remove();
      batch = new Batch(scratch);
    }
    // Even an empty batch is searched, so that a bad pattern is reported.
    await this.#match(batch, forBatches, runner);
  }

  /** Says whether more lines are wanted. */
  async #match(batch: Batch, search: Search, runner: Runner): Promise<boolean> {
    let wantsMore = true;
    const onLine = (line: string): boolean => {
      const [name = "", ...rest] = line.split("\0");
      const source = batch.sources.get(name);
      wantsMore = search.onLine(source ? [relative(search.folder, source), ...rest].join("\0") : line);
      return wantsMore;
    };
    // ripgrep filters a file that it is given by name less than one that it finds.
    const file = search.file && [...batch.sources.keys()][0]?.slice("./".length);
    const copies = { ...search, folder: batch.folder, file, flags: [...search.flags, "--no-ignore"], onLine };
    this.#caveat = (await this.#ripgrep.searcher(runner, this.#signal).search(copies)) ?? this.#caveat;
    return wantsMore;
  }

  async #walk(
    walk: Pick<Walk, "folder" | "maxDepth" | "globs">,
    includeIgnored: boolean,
  ): Promise<AsyncIterable<Entry>> {
    const { ports, configuration } = this.#context.host;
    const home = configuration.paths.userHome;
    const user = { home, config: this.#env.XDG_CONFIG_HOME || join(home, ".config") };
    return walkFiles({
      ...walk,
      files: ports.files,
      ignoreFiles: includeIgnored ? undefined : await ignoreFilesAbove(ports.files, walk.folder, user),
      signal: this.#signal,
      onUnreadable: () => {
        this.#caveat = CAVEATS.unreadable;
      },
    });
  }

  /** At the time limit, what was found so far is kept. */
  async #untilTimeout(work: () => Promise<void>): Promise<void> {
    try {
      await work();
    } catch (error) {
      if (this.#context.signal.aborted || !this.#signal.aborted) throw error;
      this.#caveat = CAVEATS.timedOut;
    }
  }
}
