import { execFile } from "node:child_process";
import { existsSync, mkdtempSync, realpathSync } from "node:fs";
import { join, resolve } from "node:path";
import { CoveyError, codeOf, messageOf, type Sandbox, type SandboxStatus, type ShellCommand } from "@covey/contracts";
import type { Environment } from "../environment.js";
import { realPath } from "../files/real-path.js";
import { whenDescriptorsAllow } from "../shell/descriptors.js";
import type { ProcessTracker } from "../shell/process-tracker.js";
import { foldersOf } from "../shell/programs.js";
import { copyOf } from "../views.js";
import { blanksFor } from "./blanks.js";
import { prepareBubblewrap } from "./bubblewrap.js";
import { layOut } from "./layout.js";
import { type OwnedFolder, ownFolder } from "./owned-folder.js";
import { type Backend, probe } from "./probe.js";
import { listeningPorts, seatbeltArguments } from "./seatbelt.js";
import { Views } from "./views.js";

/** Downloads that tools look for in the cache folder, and could not fetch again in a sandbox. */
const DOWNLOADS = { COREPACK_HOME: "node/corepack", PLAYWRIGHT_BROWSERS_PATH: "ms-playwright" };

/** The owner of the folder for what all sandboxes share. It lasts as long as the shell. */
const SHARED = "shared";

/** A sandbox made ready for one command. */
export interface PreparedSandbox {
  /** Goes before the command's own program. */
  prefix: string[];
  env: Environment;
  /** Where on the disk the command starts. */
  cwd: string;
  /** Whether every process in it has ended once its own program has. */
  endsAll?: boolean;
  /** Call once the command has ended. */
  cleanUp(): void;
}

/** The OS sandbox, and each owner's private temp folder and views. */
export class Sandboxes {
  readonly #env: Environment;
  readonly #processes: ProcessTracker;
  readonly #tempFolders = new Map<string, OwnedFolder>();
  readonly #views: Views;
  #backend: Promise<Backend> | undefined;

  constructor(env: Environment, processes: ProcessTracker) {
    this.#env = env;
    this.#processes = processes;
    this.#views = new Views(processes);
  }

  async status(): Promise<SandboxStatus> {
    const backend = await this.#probed();
    if (backend.kind === "none") return { ...backend, supports: ["input"] };
    return { kind: backend.kind, supports: ["readable", "views", "input"] };
  }

  /** Rejects if there is no sandbox: a command that was given one never runs without. */
  async prepare(
    sandbox: Sandbox,
    { cwd, keepVisible = [], signal }: ShellCommand,
    owner: string,
  ): Promise<PreparedSandbox> {
    const backend = await this.#probed();
    if (backend.kind === "none") {
      throw new CoveyError(`The command was not run, since it needs a sandbox. ${backend.reason}`, {
        code: "no_sandbox",
      });
    }
    try {
      const tempFolder = this.#tempFolder(owner);
      const makeFolder = (): string => this.#tempFolder(SHARED);
      const blanks = sandbox.blanks ? blanksFor(sandbox.hidden, keepVisible, this.#env, makeFolder) : undefined;
      const own = blanks ? [blanks.folder] : [];
      const readable = [...(sandbox.readable ?? []), ...own];
      const guarded = [...sandbox.protected, ...own, ...this.#programFolders(sandbox)];
      const layout = layOut({ ...sandbox, readable, protected: guarded });
      const views = layout.zones.flatMap((zone) =>
        zone.access === "view" ? { folder: zone.path, copy: zone.copy } : [],
      );
      const without = [...sandbox.hidden, tempFolder];
      await this.#views.ensure(owner, views, { without, mountsGit: backend.kind === "bubblewrap", signal });
      const start = copyOf(cwd, views) ?? cwd;
      // Build tools fail when their caches, in the home folder, are read-only.
      const env = {
        ...this.#downloads(),
        ...blanks?.env,
        TMPDIR: tempFolder,
        XDG_CACHE_HOME: join(tempFolder, "cache"),
        npm_config_cache: join(tempFolder, "npm"),
      };
      if (backend.kind === "seatbelt") {
        const visible = [cwd, ...keepVisible].map(realPath);
        const args = seatbeltArguments(layout, { tempFolder, visible, takenPorts: await takenPorts() });
        return { prefix: [backend.program, ...args], env: { ...env, PWD: start }, cwd: start, cleanUp() {} };
      }
      const visible = [...keepVisible, ...readable, ...foldersOf(this.#env.HOME), ...foldersOf(this.#env.PATH)];
      const { args, cleanUp } = prepareBubblewrap(
        layout,
        { cwd, tempFolder, visible, emptyFile: blanks?.emptyFile, ordinaryUser: sandbox.ordinaryUser },
        this.#processes,
      );
      return { prefix: [backend.program, ...args], env, cwd: existsSync(start) ? start : cwd, endsAll: true, cleanUp };
    } catch (error) {
      throw new CoveyError(`The command was not run, since its sandbox could not be made: ${messageOf(error)}`, {
        code: codeOf(error),
        cause: error,
      });
    }
  }

  /** Gives up what is being made ready for the owner. */
  stop(owner: string): void {
    this.#views.stop(owner);
  }

  async release(owner: string): Promise<void> {
    const folder = this.#tempFolders.get(owner);
    this.#tempFolders.delete(owner);
    await Promise.all([folder?.remove(), this.#views.release(owner)]);
  }

  #downloads(): Environment {
    const cache = this.#env.XDG_CACHE_HOME || join(this.#env.HOME ?? "/", ".cache");
    const places = Object.entries(DOWNLOADS).map(([name, folder]) => [name, join(cache, folder)] as const);
    return Object.fromEntries(places.filter(([name, path]) => !this.#env[name] && existsSync(path)));
  }

  /**
   * The folders on PATH, to be made read-only. A program written there would later run unsandboxed, under a harmless
   * name.
   */
  #programFolders({ writable }: Sandbox): string[] {
    return foldersOf(this.#env.PATH).filter((folder) => !writable.includes(resolve(folder)));
  }

  #tempFolder(owner: string): string {
    const known = this.#tempFolders.get(owner);
    if (known) return known.path;
    const path = mkdtempSync(join(realpathSync(this.#env.TMPDIR || "/tmp"), "covey-sandbox-"));
    this.#tempFolders.set(owner, ownFolder(path, this.#processes));
    return path;
  }

  #probed(): Promise<Backend> {
    this.#backend ??= whenDescriptorsAllow(() => probe(this.#env)).catch((error: unknown) => {
      this.#backend = undefined;
      throw error;
    });
    return this.#backend;
  }
}

function takenPorts(): Promise<number[] | undefined> {
  return new Promise((settle) => {
    execFile("/usr/sbin/netstat", ["-an"], { env: {}, maxBuffer: 2 ** 26, timeout: 10_000 }, (error, table) =>
      settle(error ? undefined : listeningPorts(table)),
    );
  });
}
