import { type Configuration, CoveyError, type Plugin, type ReloadOptions } from "@covey/contracts";
import { createProviders } from "@covey/models";
import { blankPlugins } from "./blank.js";
import { builtInPlugins, withProviders } from "./built-ins.js";
import { loadConfiguration, type Shared } from "./configuration/index.js";
import type { Sources } from "./configuration/load.js";
import type { FolderOptions } from "./configuration/options.js";
import { BUDGET, cannotKeepBudget } from "./no-budget.js";
import { type Kept, withEntries } from "./resume/kept.js";

/** The configuration and plugins of one working folder, which all its open sessions share. */
export class Folder {
  configuration!: Configuration;
  plugins!: readonly Plugin[];
  sources!: Sources;
  /** It keeps a trust that has lapsed, for the sessions that are open. A new session may not use it. */
  isOutdated = false;
  readonly #options: FolderOptions;
  readonly #shared: Shared;
  readonly #builtIns: readonly Plugin[];
  #loading: Promise<unknown> = Promise.resolve();

  private constructor(options: FolderOptions, shared: Shared) {
    const isBlank = options.preset === "blank";
    const builtIns = builtInPlugins(shared.secrets, options.without);
    this.#options = { ...options, discover: options.discover ?? !isBlank };
    this.#shared = shared;
    this.#builtIns = isBlank ? blankPlugins(builtIns) : builtIns;
  }

  static async open(options: FolderOptions, shared: Shared): Promise<Folder> {
    const folder = new Folder(options, shared);
    await folder.load();
    return folder;
  }

  /** One at a time, so that an older reading never replaces a newer. One that fails changes nothing. */
  load(options?: ReloadOptions): Promise<void> {
    const loaded = this.#loading.then(() => this.#read(options));
    this.#loading = loaded.catch(() => {});
    return loaded;
  }

  async #read({ keepTrusted }: ReloadOptions = {}): Promise<void> {
    const { env, without } = this.#options;
    const options = { ...this.#options, builtIns: this.#builtIns };
    const { configuration, plugins, keySources, sources } = await loadConfiguration(options, this.#shared);
    if (keepTrusted && this.configuration.trusted && !configuration.trusted) {
      this.isOutdated = true;
      const message = "This project's settings have changed, and wait for `covey trust`:";
      throw new CoveyError([message, ...configuration.awaitingTrust].join("\n  "), { code: "untrusted" });
    }
    const { settings } = configuration;
    if (without.includes(BUDGET) && settings.maxBudgetUsd !== undefined) throw cannotKeepBudget("the settings");
    const providers = createProviders({ settings, env, ...keySources, keys: this.#shared.secrets.keys });
    this.configuration = configuration;
    this.sources = sources;
    this.isOutdated = false;
    this.plugins = [...plugins, ...withProviders(this.#builtIns, providers)];
  }
}

export interface FolderUse {
  folder: Folder;
  /** May be called more than once. */
  release(): void;
}

/** A Covey's own folder, and the others for as long as a session is open in them. */
export class Folders {
  readonly own: Folder;
  readonly options: FolderOptions;
  readonly #shared: Shared;
  readonly #others = new Set<{ key: string; opened: Promise<Folder>; folder?: Folder; users: Set<object> }>();

  constructor(own: Folder, options: FolderOptions, shared: Shared) {
    this.own = own;
    this.options = options;
    this.#shared = shared;
  }

  /**
   * `trust` is for this use alone. The Covey's own `trust` was a word on its project, and reaches no other.
   * `kept` is what a stored session brings, in place of the Covey's options.
   */
  async use(
    { cwd, projectRoot }: { cwd: string; projectRoot: string },
    asked: boolean | undefined,
    kept: Kept,
  ): Promise<FolderUse> {
    const { origin } = this.#shared;
    const { trust: ownTrust = false } = this.options;
    const trust = asked ?? (ownTrust && projectRoot === origin.projectRoot);
    const isPlain = Object.keys(kept).length === 0;
    if (cwd === origin.cwd && trust === ownTrust && isPlain && !this.own.isOutdated)
      return { folder: this.own, release() {} };

    const key = JSON.stringify([trust, cwd, kept]);
    const entry = [...this.#others].find((each) => each.key === key && !each.folder?.isOutdated) ?? {
      key,
      opened: Folder.open({ ...withEntries(this.options, kept), cwd, trust }, this.#shared),
      users: new Set(),
    };
    const user = {};
    this.#others.add(entry);
    entry.users.add(user);
    const release = (): void => {
      if (entry.users.delete(user) && entry.users.size === 0) this.#others.delete(entry);
    };
    try {
      entry.folder = await entry.opened;
      return { folder: entry.folder, release };
    } catch (error) {
      release();
      throw error;
    }
  }

  /** A folder whose files cannot be read keeps what it had. The others are read before its fault is thrown. */
  async reload(options?: ReloadOptions): Promise<void> {
    const others = [...this.#others].map(({ opened }) =>
      opened.then(
        (folder) => folder.load(options),
        () => {},
      ),
    );
    await settleAll([this.own.load(options), ...others]);
  }
}

/** Waits for all, and then throws the first failure. */
export async function settleAll(work: readonly Promise<unknown>[]): Promise<void> {
  await Promise.allSettled(work);
  await Promise.all(work);
}
