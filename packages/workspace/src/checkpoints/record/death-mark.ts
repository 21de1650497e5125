// Notes the moment at which this process is killed. After a kill, what changed before then is its commands' work, and
// what changed later may be the person's.
import { type ChildProcess, spawn } from "node:child_process";
import type { Socket } from "node:net";

/** The watcher stays this long after the last command, so that a run of commands starts only one. */
const LINGER_MS = 10_000;

export class DeathMark {
  readonly #path: string;
  #watcher: ChildProcess | undefined;
  #timer: NodeJS.Timeout | undefined;

  constructor(path: string) {
    this.#path = path;
  }

  arm(): void {
    clearTimeout(this.#timer);
    if (this.#watcher) return;
    // Its input ends when this process does.
    const script = ["-c", 'read -r _; : > "$0"', this.#path];
    this.#watcher = spawn("/bin/sh", script, {
      stdio: ["pipe", "ignore", "ignore"],
      detached: true,
      cwd: "/",
      env: {},
    });
    // With no mark, the changes are named and left.
    this.#watcher.on("error", () => {}).unref();
    (this.#watcher.stdin as Socket | null)?.unref();
  }

  disarmSoon(): void {
    clearTimeout(this.#timer);
    if (this.#watcher) this.#timer = setTimeout(() => this.disarm(), LINGER_MS).unref();
  }

  disarm(): void {
    clearTimeout(this.#timer);
    this.#watcher?.kill("SIGKILL");
    this.#watcher = undefined;
  }
}
