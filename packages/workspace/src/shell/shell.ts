import { randomUUID } from "node:crypto";
import {
  CoveyError,
  type Files,
  type SandboxStatus,
  type Shell,
  type ShellCommand,
  type ShellResult,
  type ShellSetup,
} from "@covey/contracts";
import { WORKTREE_COMMANDS } from "@covey/internal";
import type { Environment } from "../environment.js";
import { Sandboxes } from "../sandbox/sandboxes.js";
import { requireDescriptors, whenDescriptorsAllow } from "./descriptors.js";
import { execute, type Launch } from "./execution.js";
import type { Launchers } from "./launchers.js";
import { ProcessTracker } from "./process-tracker.js";
import { findProgram, helperPath } from "./programs.js";
import { bashArguments, scriptInput, supervised } from "./script.js";
import type { UserSetup } from "./setup/user-setup.js";

export interface ShellOptions {
  /** What commands inherit. It must hold no provider key. */
  env: Environment;
  /** Values that must not reach output files or saved variables. */
  secrets?(): readonly string[];
  /** The port through which long output is saved. By default it goes straight to the disk. */
  files?: Files;
}

/** Runs commands on this machine. Nothing is started before the first one. */
export function createShell(options: ShellOptions): Shell {
  const shell = new LocalShell(options);
  return {
    run: (command) => shell.run(command),
    sandboxStatus: () => shell.sandboxStatus(),
    userSetup: (writable) => shell.userSetup(writable),
    release: (owner) => shell.release(owner),
    close: () => shell.close(),
  };
}

interface Owner {
  /** The start of each of its commands' tags. */
  tag: string;
  released: boolean;
  running: Set<Promise<unknown>>;
  /** How many of its commands are not known to have left no process outside their own groups. */
  unaccounted: number;
  launchers?: Promise<Launchers>;
}

/** A server may open sessions in any number of folders. */
const MAX_SETUPS = 100;
/** A shell gives a higher code for a program that a signal ended. */
const SIGNALLED = 128;

const NOT_RUN: ShellResult = { exitCode: null, stdout: "", stderr: "", timedOut: false, truncated: false };

function isCancelled({ signal }: ShellCommand, owner: Owner): boolean {
  return owner.released || signal?.aborted === true;
}

class LocalShell implements Shell {
  readonly #options: ShellOptions;
  readonly #processes: ProcessTracker;
  readonly #sandboxes: Sandboxes;
  readonly #owners = new Map<string, Owner>();
  #programs: { bash: string; cat: string } | undefined;
  readonly #setups = new Map<string, Promise<ShellSetup | undefined>>();
  #userSetup: Promise<UserSetup> | undefined;
  #serial = 0;
  #closing: Promise<void> | undefined;

  constructor(options: ShellOptions) {
    this.#options = options;
    this.#processes = new ProcessTracker(options.env);
    this.#sandboxes = new Sandboxes(options.env, this.#processes);
  }

  async run(command: ShellCommand): Promise<ShellResult> {
    if (this.#closing) throw new CoveyError("Cannot start the command: Covey is closing.");
    const owner = this.#owners.get(command.owner) ?? {
      tag: `${this.#serial++}_`,
      released: false,
      running: new Set(),
      unaccounted: 0,
    };
    this.#owners.set(command.owner, owner);
    owner.unaccounted++;
    const result = whenDescriptorsAllow(() => this.#run(command, owner)).catch((error: unknown) => {
      if (isCancelled(command, owner)) return { ...NOT_RUN };
      throw error;
    });
    owner.running.add(result);
    return result.finally(() => owner.running.delete(result));
  }

  sandboxStatus(): Promise<SandboxStatus> {
    return this.#sandboxes.status();
  }

  async userSetup(writable: readonly string[]): Promise<ShellSetup | undefined> {
    const { env, secrets = () => [] } = this.#options;
    if (!env.SHELL) return undefined;
    this.#userSetup ??= import("./setup/user-setup.js").then(({ UserSetup }) => new UserSetup(env, secrets, this));
    // A key that has become known since may lie in what was captured.
    const key = [secrets().length, ...writable].join("\0");
    const setup = this.#setups.get(key) ?? this.#userSetup.then((each) => each.for(writable));
    if (this.#setups.size >= MAX_SETUPS) this.#setups.clear();
    this.#setups.set(key, setup);
    return setup;
  }

  async release(name: string): Promise<void> {
    const owner = this.#owners.get(name);
    if (!owner) return;
    this.#owners.delete(name);
    this.#dismiss(owner);
    // A search for its processes starts six more, and reads the whole process table.
    if (owner.unaccounted > 0 || this.#processes.hasGroup(owner.tag)) await this.#processes.kill(owner.tag);
    await Promise.allSettled(owner.running);
    await (await owner.launchers)?.close();
    await this.#sandboxes.release(owner.tag);
  }

  close(): Promise<void> {
    this.#closing ??= this.#close();
    return this.#closing;
  }

  async #close(): Promise<void> {
    const owners = [...this.#owners.values()];
    this.#owners.clear();
    for (const owner of owners) this.#dismiss(owner);
    if (owners.some((owner) => owner.running.size > 0)) await this.#processes.kill("");
    await Promise.allSettled(owners.flatMap((owner) => [...owner.running]));
    for (const { launchers } of owners) await (await launchers)?.close();
    await this.#processes.close();
  }

  #dismiss(owner: Owner): void {
    owner.released = true;
    this.#sandboxes.stop(owner.tag);
  }

  async #run(command: ShellCommand, owner: Owner): Promise<ShellResult> {
    if (isCancelled(command, owner)) return { ...NOT_RUN };
    if (command.owner === WORKTREE_COMMANDS) {
      const { env } = this.#options;
      const tag = `${owner.tag}${this.#serial++}_`;
      owner.launchers ??= import("./launchers.js").then(({ Launchers }) => new Launchers(env, tag, this.#processes));
      const launchers = await owner.launchers;
      const result = isCancelled(command, owner) ? { ...NOT_RUN } : await launchers.run(command);
      if (result) return result;
    }
    requireDescriptors();
    const text = command.command;
    const script = typeof text === "string" ? { input: scriptInput(text, command), endMark: randomUUID() } : undefined;
    const program = typeof text === "string" ? bashArguments(this.#findPrograms().bash) : text;
    const sandbox = command.sandbox && (await this.#sandboxes.prepare(command.sandbox, command, owner.tag));
    try {
      if (isCancelled(command, owner)) return { ...NOT_RUN };
      const confined = [...(sandbox?.prefix ?? []), ...program];
      const launch: Launch = {
        argv: script ? supervised(confined, command, this.#findPrograms().cat, script.endMark) : confined,
        env: { ...this.#options.env, ...command.env, PWD: command.cwd, ...sandbox?.env },
        tag: `${owner.tag}${this.#serial++}_`,
        script,
        secrets: this.#options.secrets?.() ?? [],
        files: this.#options.files,
      };
      const result = await execute({ ...command, cwd: sandbox?.cwd ?? command.cwd }, launch, this.#processes);
      if (sandbox?.endsAll && result.exitCode !== null && result.exitCode < SIGNALLED) owner.unaccounted--;
      return result;
    } finally {
      await sandbox?.cleanUp();
    }
  }

  #findPrograms(): { bash: string; cat: string } {
    if (this.#programs) return this.#programs;
    const { env } = this.#options;
    const bash = findProgram("bash", env.PATH ?? helperPath(env));
    if (!bash) {
      throw new CoveyError(
        "Commands need bash, which is not on PATH; plain sh will not do. Install it (on Alpine: apk add bash).",
        { code: "ENOENT" },
      );
    }
    this.#programs = { bash, cat: findProgram("cat", helperPath(env)) ?? "cat" };
    return this.#programs;
  }
}
