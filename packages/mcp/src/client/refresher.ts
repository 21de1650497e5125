import { waitAtMost } from "./deadline.js";

/** A pause between listings, in case a server announces a change every time it is listed. */
const PAUSE_MS = 250;

/** Reads one of a server's lists again when it changes, and once more if it changes meanwhile. */
export class Refresher {
  private running: Promise<void> | undefined;
  private isStale = false;

  /** `read` must not reject. */
  constructor(
    private readonly read: () => Promise<void>,
    private readonly mayRead: () => boolean,
  ) {}

  changed(): void {
    this.isStale = true;
    this.catchUp();
  }

  catchUp(): void {
    if (!this.isStale || this.running || !this.mayRead()) return;
    this.isStale = false;
    this.running = this.read().finally(() => {
      this.running = undefined;
      if (this.isStale) setTimeout(() => this.catchUp(), PAUSE_MS).unref();
    });
  }

  async settled(withinMs: number): Promise<void> {
    if (this.running) await waitAtMost(withinMs, this.running);
  }
}
