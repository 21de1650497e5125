import { execFile } from "node:child_process";
import { mkdtempSync, realpathSync } from "node:fs";
import { rm } from "node:fs/promises";
import { join, resolve } from "node:path";
import { CoveyError, messageOf, type Sandbox, type SandboxStatus, type ShellCommand } from "@covey/contracts";
import type { Environment } from "../environment.js";
import type { ProcessTracker } from "../shell/process-tracker.js";
import { findProgram, foldersOf, quoted, systemFirstPath } from "../shell/programs.js";
import { ISOLATION_FLAGS, prepareBubblewrap } from "./bubblewrap.js";
import { layOut } from "./layout.js";
import { seatbeltArguments } from "./seatbelt.js";

const PROBE_TIMEOUT_MS = 30_000;

type Backend = { kind: "bubblewrap" | "seatbelt"; program: string } | { kind: "none"; reason: string };

/** A sandbox made ready for one command. */
export interface PreparedSandbox {
  /** Goes before the command's own program. */
  prefix: string[];
  env: Environment;
  /** Call once the command has ended. */
  cleanUp(): void;
}

/** The OS sandbox, and each owner's private temp folder. */
export class Sandboxes {
  readonly #env: Environment;
  readonly #processes: ProcessTracker;
  readonly #tempFolders = new Map<string, { path: string; forget(): void }>();
  #backend: Promise<Backend> | undefined;

  constructor(env: Environment, processes: ProcessTracker) {
    this.#env = env;
    this.#processes = processes;
  }

  async status(): Promise<SandboxStatus> {
    const backend = await this.#probed();
    return backend.kind === "none" ? backend : { kind: backend.kind };
  }

  /** Rejects if there is no sandbox: a command that was given one never runs without. */
  async prepare(sandbox: Sandbox, { cwd, keepVisible = [] }: ShellCommand, owner: string): Promise<PreparedSandbox> {
    const backend = await this.#probed();
    if (backend.kind === "none") {
      throw new CoveyError(`The command was not run, since it needs a sandbox. ${backend.reason}`, {
        code: "no_sandbox",
      });
    }
    try {
      const layout = layOut({ ...sandbox, protected: [...sandbox.protected, ...this.#programFolders(sandbox)] });
      const tempFolder = this.#tempFolder(owner);
      // Build tools fail when their caches, in the home folder, are read-only.
      const env = {
        TMPDIR: tempFolder,
        XDG_CACHE_HOME: join(tempFolder, "cache"),
        npm_config_cache: join(tempFolder, "npm"),
      };
      if (backend.kind === "seatbelt") {
        return { prefix: [backend.program, ...seatbeltArguments(layout, tempFolder)], env, cleanUp() {} };
      }
      const visible = [...keepVisible, ...foldersOf(this.#env.HOME), ...foldersOf(this.#env.PATH)];
      const { args, cleanUp } = prepareBubblewrap(layout, { cwd, tempFolder, visible }, this.#processes);
      return { prefix: [backend.program, ...args], env, cleanUp };
    } catch (error) {
      throw new CoveyError(`The command was not run, since its sandbox could not be made: ${messageOf(error)}`, {
        cause: error,
      });
    }
  }

  async release(owner: string): Promise<void> {
    const folder = this.#tempFolders.get(owner);
    if (!folder) return;
    this.#tempFolders.delete(owner);
    // If this fails, as on a read-only subfolder, the watchdog removes it when Covey exits.
    await rm(folder.path, { recursive: true, force: true }).then(folder.forget, () => {});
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
    const forget = this.#processes.cleanUpOnExit(`chmod -R u+rwx ${quoted(path)}; rm -rf ${quoted(path)}`);
    this.#tempFolders.set(owner, { path, forget });
    return path;
  }

  #probed(): Promise<Backend> {
    this.#backend ??= probe(this.#env);
    return this.#backend;
  }
}

/** Really runs the sandbox, since containers and hardened kernels often have the program but forbid what it does. */
async function probe(env: Environment): Promise<Backend> {
  if (process.platform === "darwin") {
    const args = seatbeltArguments({ zones: [], pinned: [], links: [], network: true }, "/private/var/empty");
    return tryBackend("seatbelt", "/usr/bin/sandbox-exec", args, "Run Covey outside any other sandbox.");
  }
  if (process.platform !== "linux") return { kind: "none", reason: "Covey has a sandbox on Linux and macOS only." };
  const program = findProgram("bwrap", systemFirstPath(env));
  if (!program)
    return {
      kind: "none",
      reason: "bubblewrap is not installed. Install it, for example with: apt install bubblewrap",
    };
  const advice = "Allow unprivileged user namespaces, in the kernel's, AppArmor's or the container's settings.";
  return tryBackend("bubblewrap", program, [...ISOLATION_FLAGS, "--unshare-net", "--"], advice);
}

function tryBackend(
  kind: "bubblewrap" | "seatbelt",
  program: string,
  args: string[],
  advice: string,
): Promise<Backend> {
  return new Promise((settle) => {
    const options = { cwd: "/", env: {}, timeout: PROBE_TIMEOUT_MS };
    execFile(program, [...args, "/bin/sh", "-c", ":"], options, (error, _stdout, stderr) => {
      const cause = stderr.trim() || `it ended with ${error?.code ?? error?.signal}`;
      settle(
        error ? { kind: "none", reason: `${program} does not work here (${cause}). ${advice}` } : { kind, program },
      );
    });
  });
}
