// Runs the built command in a real pseudo-terminal, and reads its screen through a terminal emulator.
import { spawn } from "@lydell/node-pty";
import xterm from "@xterm/headless";
import { onTestFinished } from "vitest";
import { COVEY, until, type Workspace } from "./harness.js";

export const MODEL = ["--model", "anthropic/claude-sonnet-4-5"];
/** A reply that begins to stream, and never ends. */
export const STALLED = { text: "and so on ".repeat(20), cut: "stall" } as const;
export const KEY = {
  enter: "\r",
  tab: "\t",
  shiftTab: "\x1b[Z",
  // The form that needs no pause to be told from the start of a sequence.
  escape: "\x1b[27u",
  up: "\x1b[A",
  down: "\x1b[B",
  pageUp: "\x1b[5~",
  pageDown: "\x1b[6~",
  ctrl: (letter: string): string => String.fromCharCode(letter.charCodeAt(0) & 0x1f),
  paste: (text: string): string => `\x1b[200~${text}\x1b[201~`,
};

interface Options {
  columns?: number;
  rows?: number;
  env?: Record<string, string>;
  /** A shell script to run in the command's place, which gets the command as `"$@"`. */
  script?: string;
}

export class Tui {
  readonly terminal: xterm.Terminal;
  readonly pty: ReturnType<typeof spawn>;
  /** The exit code, once all output has been drawn. */
  readonly exited: Promise<number>;
  /** Every byte that was written to the terminal. */
  raw = "";

  constructor(ws: Workspace, args: readonly string[], { columns = 80, rows = 24, env, script }: Options = {}) {
    const command = [process.execPath, COVEY, ...args];
    const [program = "", ...rest] = script ? ["sh", "-c", script, "sh", ...command] : command;
    const variables = Object.entries({ ...ws.env, ...env }).filter(([, value]) => value !== undefined);
    this.terminal = new xterm.Terminal({ cols: columns, rows, allowProposedApi: true });
    this.pty = spawn(program, rest, {
      name: "xterm-256color",
      cols: columns,
      rows,
      cwd: ws.cwd,
      env: Object.fromEntries(variables),
    });
    this.pty.onData((data) => {
      this.raw += data;
      this.terminal.write(data);
    });
    let hasExited = false;
    this.exited = new Promise((resolve) =>
      this.pty.onExit(({ exitCode }) => {
        hasExited = true;
        this.terminal.write("", () => resolve(exitCode));
      }),
    );
    onTestFinished(async () => {
      if (!hasExited) this.pty.kill("SIGKILL");
      await this.exited;
    });
  }

  get screen(): string {
    const { active } = this.terminal.buffer;
    const row = (at: number): string =>
      active.getLine(active.baseY + at)?.translateToString(true, 0, this.terminal.cols) ?? "";
    return Array.from({ length: this.terminal.rows }, (_, at) => row(at).trimEnd()).join("\n");
  }

  /** Whether the terminal is as a shell expects it. */
  get isRestored(): boolean {
    const { modes, buffer } = this.terminal;
    const showsCursor = this.raw.lastIndexOf("\x1b[?25h") > this.raw.lastIndexOf("\x1b[?25l");
    const isPlain = !modes.bracketedPasteMode && modes.mouseTrackingMode === "none" && modes.wraparoundMode;
    return buffer.active.type === "normal" && showsCursor && isPlain;
  }

  type(...keys: string[]): void {
    this.pty.write(keys.join(""));
  }

  /** Types a line once the input is ready for it. */
  async send(text: string): Promise<void> {
    await this.sees(/❯ (Give a task|Type to steer)/);
    this.type(text, KEY.enter);
  }

  /** Waits for the screen to show all of these. */
  sees(...wanted: (string | RegExp)[]): Promise<void> {
    return this.#until(() => wanted.every((each) => this.#shows(each)), wanted.join(" and "));
  }

  loses(unwanted: string | RegExp): Promise<void> {
    return this.#until(() => !this.#shows(unwanted), `${unwanted} to go`);
  }

  resize(columns: number, rows: number): void {
    this.terminal.resize(columns, rows);
    this.pty.resize(columns, rows);
  }

  #shows(text: string | RegExp): boolean {
    return typeof text === "string" ? this.screen.includes(text) : text.test(this.screen);
  }

  async #until(condition: () => boolean, what: string): Promise<void> {
    // Half a frame may hold anything.
    await until(() => !this.terminal.modes.synchronizedOutputMode && condition(), what).catch((error) => {
      throw new Error(`${error.message} The screen:\n${this.screen}`);
    });
  }
}

/** Holds a scripted reply back until the test lets it go. */
export function gate(): { open(): void; before<T>(reply: T): () => Promise<T> } {
  let open = (): void => {};
  const opened = new Promise<void>((resolve) => {
    open = resolve;
  });
  return { open, before: (reply) => () => opened.then(() => reply) };
}
