// Starting git costs many times as much as a small question does. So a command that can read one question after another
// is kept running for a moment, once they come in a row.
import { PassThrough } from "node:stream";
import type { Shell, ShellCommand } from "@covey/contracts";
import { ShellGit } from "@covey/internal/git";

/** Git reads its settings once, so it must not stay for long. */
const LIFE_MS = 5000;
/** While it runs, the process cannot end. */
const IDLE_MS = 1000;
/** One that stays is started by Node itself, which costs about as much as this many that do not. */
const QUESTIONS_TO_START = 5;
const MAX_ANSWER_BYTES = 16 * 1024 * 1024;

const byShell = new WeakMap<Shell, Residents>();

export function residentsOf(shell: Shell): Residents {
  const residents = byShell.get(shell) ?? new Residents(shell);
  byShell.set(shell, residents);
  return residents;
}

class Residents {
  readonly #shell: Shell;
  readonly #known = new Map<string, { questions: number; resident?: Resident; timer: NodeJS.Timeout }>();
  #isPossible: Promise<boolean> | undefined;

  constructor(shell: Shell) {
    this.#shell = shell;
  }

  /**
   * Gives the output up to the first `end`. Undefined if the caller must run git itself, which then says what is wrong,
   * if anything is. Only questions with the same `key` go to one process.
   */
  async ask(key: string, command: () => ShellCommand, question: string, end: string): Promise<string | undefined> {
    const known = this.#known.get(key) ?? { questions: 0, timer: setTimeout(() => this.#expire(key), LIFE_MS).unref() };
    this.#known.set(key, known);
    // One that has ended by itself must be earned anew.
    if (known.resident?.isOpen === false) Object.assign(known, { resident: undefined, questions: 0 });
    if (++known.questions < QUESTIONS_TO_START) return undefined;
    this.#isPossible ??= canKeepGit(this.#shell).catch(() => false);
    if (!(await this.#isPossible) || this.#known.get(key) !== known) return undefined;
    if (!known.resident?.isOpen) {
      known.resident = new Resident(this.#shell, command());
      known.timer.refresh();
    }
    return known.resident.ask(question, end);
  }

  async close(): Promise<void> {
    const all = [...this.#known.values()];
    this.#known.clear();
    for (const { timer } of all) clearTimeout(timer);
    await Promise.all(all.map(({ resident }) => resident?.close()));
  }

  #expire(key: string): void {
    const known = this.#known.get(key);
    if (!known) return;
    const { resident, questions } = known;
    const wasBusy = resident?.isOpen && questions >= 2 * QUESTIONS_TO_START;
    resident?.close();
    if (!wasBusy) return void this.#known.delete(key);
    // It has been worth its while, so the next question starts another.
    Object.assign(known, { resident: undefined, questions: QUESTIONS_TO_START });
    known.timer.refresh();
  }
}

/** Before git 2.34, some commands held their answers back until they ended. */
async function canKeepGit(shell: Shell): Promise<boolean> {
  if (!(await shell.sandboxStatus()).supports?.includes("input")) return false;
  const version = await new ShellGit(shell, { cwd: "/" }).run("version");
  const [major = 0, minor = 0] = version.match(/\d+/g)?.map(Number) ?? [];
  return major > 2 || minor >= 34;
}

class Resident {
  isOpen = true;
  readonly #input = new PassThrough({ encoding: "utf8" });
  readonly #waiting: { end: string; answer(text?: string): void }[] = [];
  readonly #ended: Promise<void>;
  readonly #idleTimer = setTimeout(() => this.close(), IDLE_MS).unref();
  #heard = Buffer.alloc(0);

  constructor(shell: Shell, command: ShellCommand) {
    const onStdout = (chunk: Uint8Array): void => this.#hear(chunk);
    const giveUp = (): void => this.#giveUp();
    this.#ended = shell.run({ ...command, input: this.#input, onStdout }).then(giveUp, giveUp);
  }

  ask(question: string, end: string): Promise<string | undefined> {
    this.#idleTimer.refresh();
    this.#input.write(question);
    return new Promise((answer) => this.#waiting.push({ end, answer }));
  }

  /** It still answers what it has been asked. */
  close(): Promise<void> {
    this.isOpen = false;
    clearTimeout(this.#idleTimer);
    this.#input.end();
    return this.#ended;
  }

  #hear(chunk: Uint8Array): void {
    let from = this.#heard.length;
    this.#heard = Buffer.concat([this.#heard, chunk]);
    for (let [next] = this.#waiting; next; [next] = this.#waiting) {
      const at = this.#heard.indexOf(next.end, Math.max(0, from - next.end.length));
      if (at < 0) break;
      this.#waiting.shift()?.answer(this.#heard.toString("utf8", 0, at));
      [this.#heard, from] = [this.#heard.subarray(at + next.end.length), 0];
    }
    if (this.#heard.length > MAX_ANSWER_BYTES) this.#giveUp();
  }

  #giveUp(): void {
    this.close();
    this.#heard = Buffer.alloc(0);
    for (const { answer } of this.#waiting.splice(0)) answer();
  }
}
