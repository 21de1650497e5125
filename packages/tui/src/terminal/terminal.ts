import type { ReadStream, WriteStream } from "node:tty";
import { printable } from "@covey/contracts";
import { type Key, KeyDecoder } from "./keys.js";

const CSI = "\x1b[";
/** The alternate screen, bracketed paste, and no wrapping, so that a misjudged width cannot push rows about. */
const ENTER = `${CSI}?1049h${CSI}?2004h${CSI}?7l`;
const LEAVE = `${CSI}0m${CSI}?7h${CSI}?2004l${CSI}?1049l${CSI}?25h`;
/** The title is put on the terminal's stack. Where there is none, it is left empty, for the shell to set. */
const SAVE_TITLE = `${CSI}22;0t`;
const RESTORE_TITLE = `\x1b]0;\x1b\\${CSI}23;0t`;
const MOUSE_ON = `${CSI}?1000h${CSI}?1006h`;
const MOUSE_OFF = `${CSI}?1006l${CSI}?1000l`;
const COLOUR = new RegExp(`${CSI.replace("[", "\\[")}(?:[34]8;[\\d;]+|[34]\\d|9[0-7]|10[0-7])m`, "g");
const ESCAPE_PAUSE_MS = 40;

export interface TerminalOptions {
  stdin: ReadStream;
  stdout: WriteStream;
  env: Readonly<Record<string, string | undefined>>;
}

export interface Frame {
  rows: readonly string[];
  cursor?: { row: number; column: number };
}

interface Listener {
  key(key: Key): void;
  /** The screen has to be drawn again. */
  stale(): void;
  /** The terminal has gone. */
  end(): void;
}

/** Owns the terminal's modes, and gives them back on every way out. It writes only the rows that changed. */
export class Terminal {
  readonly #options: TerminalOptions;
  readonly #listener: Listener;
  readonly #decoder = new KeyDecoder();
  #painted: Frame = { rows: [] };
  #escapeTimer: NodeJS.Timeout | undefined;
  #isEntered = false;
  #hasMouse = true;
  #title: string | undefined;

  constructor(options: TerminalOptions, listener: Listener) {
    this.#options = options;
    this.#listener = listener;
  }

  get size(): { width: number; height: number } {
    const { columns, rows } = this.#options.stdout;
    return { width: columns || 80, height: rows || 24 };
  }

  enter(): void {
    if (this.#isEntered) return;
    const { stdin, stdout } = this.#options;
    this.#isEntered = true;
    stdin.setRawMode(true).setEncoding("utf8").on("data", this.#read).resume();
    stdin.on("end", this.#listener.end).on("error", this.#listener.end);
    stdout.on("resize", this.redraw).write(ENTER + (this.#hasMouse ? MOUSE_ON : ""));
    // The monitor runs before a crash is reported, so that the report is printed on the normal screen.
    process.on("exit", this.leave).on("uncaughtExceptionMonitor", this.leave).on("SIGCONT", this.redraw);
    this.redraw();
  }

  leave = (): void => {
    if (!this.#isEntered) return;
    const { stdin, stdout } = this.#options;
    this.#isEntered = false;
    clearTimeout(this.#escapeTimer);
    process.off("exit", this.leave).off("uncaughtExceptionMonitor", this.leave).off("SIGCONT", this.redraw);
    stdout.off("resize", this.redraw).write(MOUSE_OFF + (this.#title === undefined ? "" : RESTORE_TITLE) + LEAVE);
    this.#title = undefined;
    stdin.off("data", this.#read).setRawMode(false).pause();
    stdin.off("end", this.#listener.end).off("error", this.#listener.end);
  };

  /** Restores the terminal while another program runs in it. */
  async handOver<T>(use: () => Promise<T>): Promise<T> {
    this.leave();
    try {
      return await use();
    } finally {
      this.enter();
    }
  }

  /** Stops the whole job, as Ctrl-Z does outside raw mode, and returns when the shell lets it go on. */
  suspend(): void {
    this.leave();
    process.kill(0, "SIGTSTP");
    this.enter();
  }

  redraw = (): void => {
    this.#painted = { rows: [] };
    this.#listener.stale();
  };

  paint(frame: Frame): void {
    if (!this.#isEntered) return;
    const { rows, cursor } = frame;
    const was = this.#painted;
    const changes = rows
      .map((row, at) => (row === was.rows[at] ? "" : `${CSI}${at + 1}H${CSI}2K${row}${CSI}0m`))
      .join("");
    this.#painted = frame;
    if (!changes && cursor?.row === was.cursor?.row && cursor?.column === was.cursor?.column) return;
    const text = this.#options.env.NO_COLOR ? changes.replace(COLOUR, "") : changes;
    const place = cursor ? `${CSI}${cursor.row + 1};${cursor.column + 1}H${CSI}?25h` : "";
    // Mode 2026 makes the terminal show the frame all at once.
    this.#options.stdout.write(`${CSI}?2026h${CSI}?25l${text}${place}${CSI}?2026l`);
  }

  /** Gives whether the mouse is now reported to us, rather than left to select text. */
  toggleMouse(): boolean {
    this.#hasMouse = !this.#hasMouse;
    this.#options.stdout.write(this.#hasMouse ? MOUSE_ON : MOUSE_OFF);
    return this.#hasMouse;
  }

  setTitle(title: string): void {
    // The Linux console has no title, and would print it.
    if (!this.#isEntered || title === this.#title || this.#options.env.TERM === "linux") return;
    const text = printable(title).replace(/\s+/g, " ");
    this.#options.stdout.write(`${this.#title === undefined ? SAVE_TITLE : ""}\x1b]0;${text}\x1b\\`);
    this.#title = title;
  }

  copy(text: string): void {
    this.#options.stdout.write(`\x1b]52;c;${Buffer.from(text).toString("base64")}\x07`);
  }

  bell(): void {
    if (this.#isEntered) this.#options.stdout.write("\x07");
  }

  #read = (chunk: string): void => {
    clearTimeout(this.#escapeTimer);
    for (const key of this.#decoder.push(chunk)) this.#listener.key(key);
    if (!this.#decoder.isUndecided) return;
    this.#escapeTimer = setTimeout(() => {
      for (const key of this.#decoder.flush()) this.#listener.key(key);
    }, ESCAPE_PAUSE_MS);
  };
}

/** Joins two panes of one row. The second is placed by column, whatever width the terminal gives to the first. */
export function beside(left: string, column: number, right: string): string {
  return `${left}${CSI}0m${CSI}${column + 1}G${right}`;
}
