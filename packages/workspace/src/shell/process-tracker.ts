import { type ChildProcess, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { Socket } from "node:net";
import type { Environment } from "../environment.js";
import { KILL_SCRIPT, WATCHDOG_SCRIPT } from "./kill-scripts.js";
import { helperPath, quoted } from "./programs.js";

const GROUP_CHECK_MS = 1000;

/**
 * Finds and ends the processes of commands. Each command leads a process group, and has a tag in its environment, which
 * also marks what leaves the group. A watchdog process ends them all if Covey dies.
 */
export class ProcessTracker {
  /**
   * The variable that holds the tag. Its name is unique, so a Covey started by another Covey does not overwrite the
   * outer tag.
   */
  readonly variable = `COVEY_PROCESS_${randomUUID().replaceAll("-", "").slice(0, 16)}`;
  readonly #env: Environment;
  readonly #groups = new Map<number, { tag: string; forget(): void }>();
  /** The lines sent to the watchdog that still apply, by slot. A replacement watchdog is sent them again. */
  readonly #registered = new Map<number, string>();
  readonly #tagsToKill: string[] = [];
  #sweeps = Promise.resolve();
  #slots = 0;
  #watchdog: ChildProcess | undefined;
  #groupCheck: NodeJS.Timeout | undefined;

  constructor(env: Environment) {
    this.#env = { PATH: helperPath(env), LC_ALL: "C" };
  }

  /** Call before starting a process. It also replaces a watchdog that was killed. */
  ensureWatchdog(): void {
    if (this.#watchdog) return;
    const watchdog = this.#runScript(WATCHDOG_SCRIPT, [], "pipe");
    const lost = (): void => {
      if (this.#watchdog === watchdog) this.#watchdog = undefined;
    };
    watchdog.on("error", lost).on("exit", lost).unref();
    watchdog.stdin?.on("error", lost);
    if (watchdog.stdin instanceof Socket) watchdog.stdin.unref();
    this.#watchdog = watchdog;
    for (const line of this.#registered.values()) this.#send(line);
  }

  watchGroup(group: number, tag: string): void {
    this.#groups.get(group)?.forget();
    this.#groups.set(group, { tag, forget: this.#register("group", String(group)) });
    this.#groupCheck ??= setInterval(() => this.#forgetEmptyGroups(), GROUP_CHECK_MS).unref();
  }

  /**
   * Registers a clean-up command that the watchdog runs on `close`, or if Covey dies. The returned function cancels it.
   */
  cleanUpOnExit(command: string): () => void {
    this.ensureWatchdog();
    return this.#register("cleanup", command);
  }

  /**
   * Ends every process whose tag starts with `tag`, and resolves when they are gone. A sweep reads the whole process
   * table, so all who ask while one is under way share the next.
   */
  kill(tag: string): Promise<void> {
    if (this.#tagsToKill.push(tag) === 1)
      this.#sweeps = this.#sweeps.then(() => this.#sweep(this.#tagsToKill.splice(0)));
    return this.#sweeps;
  }

  /** Whether the process group of a command whose tag starts with `tag` still has a member. */
  hasGroup(tag: string): boolean {
    return [...this.#groups].some(([id, group]) => group.tag.startsWith(tag) && signalGroup(id, 0));
  }

  /** Ends all that is left, through the watchdog. */
  async close(): Promise<void> {
    clearInterval(this.#groupCheck);
    const watchdog = this.#watchdog;
    if (!watchdog) return;
    watchdog.ref();
    await new Promise((done) => watchdog.on("exit", done).on("error", done).stdin?.end());
  }

  async #sweep(tags: readonly string[]): Promise<void> {
    this.#forgetEmptyGroups();
    const groups = [...this.#groups]
      .filter(([, { tag }]) => tags.some((start) => tag.startsWith(start)))
      .map(([id]) => id);
    const pattern = tags.includes("") ? "" : `(${tags.join("|")})`;
    await new Promise((done) => {
      this.#runScript(KILL_SCRIPT, [pattern, groups.join(" ")], "ignore")
        .on("error", done)
        .on("exit", done);
    }).catch(() => {});
    // A fallback, since the script cannot start when the machine has run out of processes.
    for (const group of groups) signalGroup(group, "SIGKILL");
  }

  /** The id of an empty process group can be reused by an unrelated process, which must not be killed. */
  #forgetEmptyGroups(): void {
    for (const [id, group] of this.#groups) {
      if (signalGroup(id, 0)) continue;
      group.forget();
      this.#groups.delete(id);
    }
    if (this.#groups.size > 0) return;
    clearInterval(this.#groupCheck);
    this.#groupCheck = undefined;
  }

  #register(kind: "group" | "cleanup", value: string): () => void {
    let slot = 0;
    while (this.#registered.has(slot)) slot += 1;
    this.#slots = Math.max(this.#slots, slot);
    const line = `${kind}_${slot}=${quoted(value).replaceAll("\n", `'"$newline"'`)} last=${this.#slots}`;
    this.#registered.set(slot, line);
    this.#send(line);
    return () => {
      this.#registered.delete(slot);
      this.#send(`unset ${kind}_${slot}`);
    };
  }

  #send(line: string): void {
    this.#watchdog?.stdin?.write(`${line}\n`);
  }

  #runScript(script: string, args: readonly string[], stdin: "pipe" | "ignore"): ChildProcess {
    // The script travels in the environment, to keep process listings short.
    return spawn("/bin/sh", ["-c", 'eval "$SCRIPT"', "covey-watchdog", this.variable, ...args], {
      cwd: "/",
      env: { ...this.#env, SCRIPT: script },
      detached: true,
      stdio: [stdin, "ignore", "ignore"],
    });
  }
}

function signalGroup(group: number, signal: "SIGKILL" | 0): boolean {
  try {
    return process.kill(-group, signal);
  } catch {
    return false;
  }
}
