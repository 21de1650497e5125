import type { Host } from "@covey/contracts";
import { openRunOf } from "./notes.js";
import type { Pool } from "./ports.js";

/** How long an upload that no child needs may wait for the next child. */
const SWEEP_MS = 300_000;

/** The snapshots that a session has in the pool. Siblings share one, and the logs say which still need it. */
export class Uploads {
  readonly #host: Host;
  readonly #pool: Pool;
  readonly #known = new Set<string>();
  #packing = 0;
  #isClosed = false;
  #cancelSweep: (() => void) | undefined;

  constructor(host: Host, pool: Pool) {
    this.#host = host;
    this.#pool = pool;
  }

  async pack(...input: Parameters<Pool["pack"]>): ReturnType<Pool["pack"]> {
    this.#packing++;
    const packed = await this.#pool.pack(...input).finally(() => this.#packing--);
    this.watch(packed.uploads);
    return packed;
  }

  /** Deletes these once no child needs them. */
  watch(uploads: readonly string[] = []): void {
    for (const upload of uploads) this.#known.add(upload);
    if (this.#isClosed || this.#known.size === 0) return;
    this.#cancelSweep ??= this.#host.ports.clock.after(SWEEP_MS, () => {
      this.#cancelSweep = undefined;
      // A child that is being packed may have been given any of them, and its log does not say so yet.
      if (this.#packing === 0) this.#sweep();
      this.watch();
    });
  }

  close(): void {
    this.#isClosed = true;
    this.#cancelSweep?.();
    this.#sweep();
  }

  #sweep(): void {
    const needed = new Set([...this.#host.agents()].flatMap((agent) => openRunOf(agent)?.uploads ?? []));
    for (const upload of this.#known) {
      if (needed.has(upload)) continue;
      this.#known.delete(upload);
      this.#pool.forget?.(upload);
    }
  }
}
