import { type ChildProcess, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { Socket } from "node:net";
import type { Environment } from "../environment.js";
import { helperPath, quoted } from "./programs.js";
import { REAP_SCRIPT, WATCHDOG_SCRIPT } from "./reaper-scripts.js";

const GROUP_CHECK_MS = 1000;

/**
 * Finds and ends the processes of commands. Each command leads a process group, and has a tag in its environment, which
 * also marks what leaves the group. A watchdog process ends them all if Covey dies.
 */
export class Reaper {
  /** The variable that holds the tag. It is this instance's own, so a Covey that runs inside another keeps both. */
  readonly variable = `COVEY_PROCESS_${randomUUID().replaceAll("-", "").slice(0, 16)}`;
  readonly #env: Environment;
  readonly #groups = new Map<number, { tag: string; forget(): void }>();
  /** What the watchdog has been told and must still know, by slot. */
  readonly #orders = new Map<number, string>();
  readonly #wanted: string[] = [];
  #sweeps = Promise.resolve();
  #slots = 0;
  #watchdog: ChildProcess | undefined;
  #groupCheck: NodeJS.Timeout | undefined;

  constructor(env: Environment) {
    this.#env = { PATH: helperPath(env), LC_ALL: "C" };
  }

  /** Call before starting a process. It also replaces a watchdog that was killed. */
  arm(): void {
    if (this.#watchdog) return;
    const watchdog = this.#runScript(WATCHDOG_SCRIPT, [], "pipe");
    const lost = (): void => {
      if (this.#watchdog === watchdog) this.#watchdog = undefined;
    };
    watchdog.on("error", lost).on("exit", lost).unref();
    watchdog.stdin?.on("error", lost);
    if (watchdog.stdin instanceof Socket) watchdog.stdin.unref();
    this.#watchdog = watchdog;
    for (const order of this.#orders.values()) this.#tell(order);
  }

  watchGroup(group: number, tag: string): void {
    this.#groups.get(group)?.forget();
    this.#groups.set(group, { tag, forget: this.#order("group", String(group)) });
    this.#groupCheck ??= setInterval(() => this.#forgetEmptyGroups(), GROUP_CHECK_MS).unref();
  }

  /** Has the watchdog run a tidying command if Covey dies before the returned function is called. */
  watchLitter(command: string): () => void {
    this.arm();
    return this.#order("litter", command);
  }

  /**
   * Ends every process whose tag starts with `tag`, and resolves when they are gone. A sweep reads the whole process
   * table, so all who ask while one is under way share the next.
   */
  reap(tag: string): Promise<void> {
    if (this.#wanted.push(tag) === 1) this.#sweeps = this.#sweeps.then(() => this.#sweep(this.#wanted.splice(0)));
    return this.#sweeps;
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
      this.#runScript(REAP_SCRIPT, [pattern, groups.join(" ")], "ignore")
        .on("error", done)
        .on("exit", done);
    }).catch(() => {});
    // The script cannot start when the machine has run out of processes.
    for (const group of groups) signalGroup(group, "SIGKILL");
  }

  /** The system may give an empty group's number to a stranger. */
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

  #order(kind: "group" | "litter", value: string): () => void {
    let slot = 0;
    while (this.#orders.has(slot)) slot += 1;
    this.#slots = Math.max(this.#slots, slot);
    const order = `${kind}_${slot}=${quoted(value).replaceAll("\n", `'"$newline"'`)} last=${this.#slots}`;
    this.#orders.set(slot, order);
    this.#tell(order);
    return () => {
      this.#orders.delete(slot);
      this.#tell(`unset ${kind}_${slot}`);
    };
  }

  #tell(line: string): void {
    this.#watchdog?.stdin?.write(`${line}\n`);
  }

  #runScript(script: string, args: readonly string[], stdin: "pipe" | "ignore"): ChildProcess {
    // The script travels in the environment, to keep process listings short.
    return spawn("/bin/sh", ["-c", 'eval "$SCRIPT"', "covey-reaper", this.variable, ...args], {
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
