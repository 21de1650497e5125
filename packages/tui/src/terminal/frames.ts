const MIN_GAP_MS = 50;
/** Drawing for events takes at most 1/N of the time, so that agents get the rest. */
const TIME_SHARE = 5;

/** Gathers any number of changes into few frames. It holds no timer unless a frame is due. */
export class FrameScheduler {
  readonly #draw: () => void;
  #timer: NodeJS.Timeout | undefined;
  #tick: NodeJS.Timeout | undefined;
  #isQueued = false;
  #notBefore = 0;

  constructor(draw: () => void) {
    this.#draw = draw;
  }

  /** Draws as soon as the pending input is handled. For key presses. */
  now(): void {
    if (this.#isQueued) return;
    this.#isQueued = true;
    queueMicrotask(this.#run);
  }

  /** Draws at the next throttled frame. For session events. */
  soon(): void {
    this.#timer ??= setTimeout(this.#run, Math.max(0, this.#notBefore - performance.now()));
  }

  /** Draws after a delay, for a spinner or a clock. Any frame cancels this, so each frame must ask again. */
  after(ms: number): void {
    this.#tick ??= setTimeout(() => this.soon(), ms);
  }

  cancel(): void {
    clearTimeout(this.#timer);
    clearTimeout(this.#tick);
    this.#timer = this.#tick = undefined;
  }

  #run = (): void => {
    this.cancel();
    this.#isQueued = false;
    const start = performance.now();
    this.#draw();
    this.#notBefore = start + Math.max(MIN_GAP_MS, (performance.now() - start) * TIME_SHARE);
  };
}
