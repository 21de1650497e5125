import { Dialogs } from "./dialogs/dialogs.js";
import { FrameScheduler } from "./terminal/frames.js";
import type { Key } from "./terminal/keys.js";
import { type Frame, Terminal, type TerminalOptions } from "./terminal/terminal.js";
import { Canvas, fitHeight } from "./views/canvas.js";

const SMALLEST = { width: 20, height: 8 };

/** What fills the screen. It draws the open dialog too. */
interface Scene {
  handle(key: Key): void;
  draw(width: number, height: number): Frame;
}

/** Joins the terminal to a scene: keys go in, and frames come out. */
export class Screen {
  readonly terminal: Terminal;
  readonly frames = new FrameScheduler(() => this.terminal.paint(this.#draw()));
  readonly dialogs = new Dialogs(() => this.frames.now());
  readonly canvas = new Canvas();
  readonly env: TerminalOptions["env"];
  scene: Scene | undefined;
  /** Keys that came while there was nothing to take them, as when a person types during start-up. */
  readonly #early: Key[] = [];
  readonly #onEnd: () => void;

  constructor(options: TerminalOptions, onEnd: () => void, onHangUp = onEnd) {
    this.env = options.env;
    this.#onEnd = onEnd;
    this.terminal = new Terminal(options, {
      key: (key) => this.#handle(key),
      stale: () => this.frames.now(),
      end: onHangUp,
    });
  }

  show(scene: Scene | undefined): void {
    this.scene = scene;
    for (const key of this.#early.splice(0)) this.#handle(key);
    this.frames.now();
  }

  close(): void {
    this.scene = undefined;
    this.frames.cancel();
    this.terminal.leave();
  }

  #handle(key: Key): void {
    const dialog = this.dialogs.current;
    if (key.name === "ctrl+z") this.terminal.suspend();
    else if (key.name === "ctrl+l") this.terminal.redraw();
    else if (key.name === "ctrl+c" && !this.scene) this.#onEnd();
    else if (dialog) dialog.handle(key.name === "ctrl+c" ? { name: "escape" } : key);
    else if (this.scene) this.scene.handle(key);
    else this.#early.push(key);
    this.frames.now();
  }

  #draw(): Frame {
    const { width, height } = this.terminal.size;
    if (width < SMALLEST.width || height < SMALLEST.height) return fitHeight({ rows: ["Window too small"] }, height);
    if (this.scene) return fitHeight(this.scene.draw(width, height), height);
    const dialog = this.dialogs.current;
    return fitHeight(dialog ? this.canvas.dialog(dialog, "cyan", Math.min(width, 100), height) : { rows: [] }, height);
  }
}
