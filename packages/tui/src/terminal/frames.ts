const MIN_GAP_MS = 50;
/** Frames that events ask for take at most one part in this many of the time, so that the agents get the rest. */
const TIME_SHARE = 5;

/** Gathers any number of changes into few frames. It holds no timer unless a frame is due. */
export class Frames {
  readonly #draw: () => void;
  #timer: NodeJS.Timeout | undefined;
  #tick: NodeJS.Timeout | undefined;
  #isQueued = false;
  #notBefore = 0;

  constructor(draw: () => void) {
    this.#draw = draw;
  }

  /** For a key: as soon as the input at hand has been dealt with. */
  now(): void {
    if (this.#isQueued) return;
    this.#isQueued = true;
    queueMicrotask(this.#run);
  }

  /** For an event. */
  soon(): void {
    this.#timer ??= setTimeout(this.#run, Math.max(0, this.#notBefore - performance.now()));
  }

  /** For what moves by itself, such as a clock. It lapses with the next frame, which has to ask again. */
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
