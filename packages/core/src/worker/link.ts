import { type Clock, CoveyError, type LogRecord } from "@covey/contracts";
import { onAbort, redact } from "@covey/internal";
import type { Assignment, Bundle, Channel } from "../plugins/remote/ports.js";
import {
  type Answer,
  EpochFence,
  type Frame,
  type FromParent,
  type FromWorker,
  type Request,
  type WorkerEvent,
} from "../plugins/remote/protocol.js";

/** Events wait this long for a commit to travel with. */
const EVENT_DELAY_MS = 300;

/** A worker's end of a remote run's channel, and its lease on the child. */
export class Link {
  /** What earlier workers committed. */
  readonly records: LogRecord[] = [];
  readonly checkpoints: Bundle[] = [];
  /** Resolves when the child is no longer this worker's to run. Rejects if the channel breaks. */
  readonly lost: Promise<void>;
  readonly #epoch: number;
  readonly #clock: Clock;
  readonly #secrets: () => readonly string[];
  readonly #channel: Channel;
  readonly #fence = new EpochFence();
  readonly #waiting = new Map<string, (answer: Answer) => void>();
  readonly #unheard: FromParent[] = [];
  #listener = (item: FromParent): void => void this.#unheard.push(item);
  #lose = (): void => {};
  #events: WorkerEvent[] = [];
  #withCommit: FromWorker[] = [];
  #cancelTimer: (() => void) | undefined;
  #requests = 0;

  constructor({ epoch, openChannel }: Assignment, clock: Clock, secrets: () => readonly string[], signal: AbortSignal) {
    this.#epoch = epoch;
    this.#clock = clock;
    this.#secrets = secrets;
    this.#channel = openChannel((message) => this.#hear(this.#fence.admit(message)), signal);
    this.lost = new Promise((resolve, reject) => {
      this.#lose = resolve;
      this.#channel.broken.catch(reject);
    });
    this.lost.catch(() => {});
    onAbort(signal, () => this.#cancelTimer?.());
  }

  get isHeld(): boolean {
    const { epoch, revoked, ended } = this.#fence;
    return epoch <= this.#epoch && !revoked && !ended;
  }

  /** Gives the listener the parent's messages: first those that have arrived, then each new one. */
  listen(listener: (item: FromParent) => void): void {
    this.#listener = listener;
    for (const item of this.#unheard.splice(0)) listener(item);
  }

  async send(items: readonly FromWorker[]): Promise<void> {
    this.#cancelTimer?.();
    this.#cancelTimer = undefined;
    const events = this.#events.splice(0).map((event): FromWorker => ({ kind: "event", event }));
    const frame: Frame = { by: "worker", epoch: this.#epoch, items: [...events, ...items] };
    if (this.isHeld) await this.#channel.send(redact(frame, this.#secrets()));
  }

  /** Rejects if another worker has taken the child over, so that no call runs on an intent that was not stored. */
  async commit(gather: () => Promise<FromWorker[]>): Promise<void> {
    const extra = this.#withCommit.splice(0);
    const items = await gather();
    // The parent ends the remote run when it reads an outcome, so that comes last.
    const isOutcome = (item: FromWorker): boolean => item.kind === "record" && item.record.entry.type === "settled";
    await this.send([...items.filter((item) => !isOutcome(item)), ...extra, ...items.filter(isOutcome)]);
    if (!this.isHeld) throw new CoveyError("This worker no longer holds the agent.", { code: "session_busy" });
  }

  sendWithCommit(item: FromWorker): void {
    this.#withCommit.push(item);
  }

  show(event: WorkerEvent): void {
    const last = this.#events.at(-1);
    if (event.type === "delta" && last?.type === "delta" && last.kind === event.kind) last.text += event.text;
    else this.#events.push(event);
    this.#cancelTimer ??= this.#clock.after(EVENT_DELAY_MS, () => this.tell());
  }

  /** Sends without waiting. A channel that fails says so through `lost`. */
  tell(...items: FromWorker[]): void {
    this.send(items).catch(() => {});
  }

  newId(): string {
    return `${this.#epoch}.${++this.#requests}`;
  }

  /** Waits for the parent's answer, however long it is away. */
  ask<T>(request: Request, signal: AbortSignal, id = this.newId()): Promise<T> {
    signal.throwIfAborted();
    return new Promise((resolve, reject) => {
      const cancel = onAbort(signal, () => {
        this.#waiting.delete(id);
        this.tell({ kind: "withdraw", id });
        reject(signal.reason);
      });
      this.#waiting.set(id, (answer) => {
        this.#waiting.delete(id);
        cancel();
        if ("error" in answer) reject(new CoveyError(answer.error.message, { code: answer.error.code }));
        else resolve(answer.value as T);
      });
      this.tell({ kind: "request", id, request });
    });
  }

  #hear(frame: Frame | undefined): void {
    if (!this.isHeld) this.#lose();
    else if (frame?.by === "parent") {
      for (const item of frame.items)
        item.kind === "answer" ? this.#waiting.get(item.id)?.(item) : this.#listener(item);
    } else if (frame && frame.epoch < this.#epoch) {
      for (const item of frame.items) {
        if (item.kind === "record") this.records.push(item.record);
        if (item.kind === "checkpoint") this.checkpoints.push(item.parcel);
      }
    }
  }
}
