import type { Clock, Lease, LogRecord } from "@covey/contracts";

/** Among many agents a commit waits a moment for more records, since each one rewrites much the same pages. */
const AGENTS_PER_MS = 25;
const MAX_DELAY_MS = 10;

interface JournalListener {
  /** How many agents may add a record soon. */
  working(): number;
  committed(records: readonly LogRecord[]): void;
  failed(error: unknown): void;
}

/** Commits the records of one tick together, and ticks in order: what is durable is always a prefix of what happened. */
export class Journal {
  readonly #lease: Lease;
  readonly #clock: Clock;
  readonly #listener: JournalListener;
  #gathering: LogRecord[] | undefined;
  #last: Promise<void> = Promise.resolve();

  constructor(lease: Lease, clock: Clock, listener: JournalListener) {
    this.#lease = lease;
    this.#clock = clock;
    this.#listener = listener;
  }

  /** Resolves when all that was added so far is durable. After a failed commit it rejects, and nothing more is stored. */
  get durable(): Promise<void> {
    return this.#last;
  }

  add(record: LogRecord): Promise<void> {
    if (!this.#gathering) {
      this.#gathering = [];
      this.#last = this.#commit(this.#gathering, this.#last);
      this.#last.catch((error) => this.#listener.failed(error));
    }
    this.#gathering.push(record);
    return this.#last;
  }

  async #commit(records: LogRecord[], previous: Promise<void>): Promise<void> {
    await previous;
    const delay = Math.min(MAX_DELAY_MS, Math.floor(this.#listener.working() / AGENTS_PER_MS));
    await new Promise<void>((resolve) => this.#clock.after(delay, resolve));
    this.#gathering = undefined;
    await this.#lease.commit(records);
    this.#listener.committed(records);
  }
}
