import {
  type Clock,
  CoveyError,
  type Entry,
  type Lease,
  type LogRecord,
  type Message,
  messageOf,
  type SessionEvent,
  type Store,
} from "@covey/contracts";
import { abortController } from "@covey/internal";
import { type AgentTree, type Folded, LiveAgent, stopped, type Unloaded } from "./agent.js";
import type { Effects } from "./effects.js";
import { checkEntry } from "./entries.js";
import { apply, fold } from "./fold.js";
import { Journal } from "./journal.js";
import { runAgent } from "./loop.js";
import { Pace } from "./pace.js";
import { SlotHolder, Slots } from "./slots.js";
import { initialState, type State } from "./state.js";
import { forkedMessages } from "./transcript.js";

interface TreeOptions {
  sessionId: string;
  store: Store;
  lease: Lease;
  clock: Clock;
  maxConcurrent: number;
  delaysCommits?: boolean;
  effects: Effects;
  /** Takes out what must never be stored. */
  redact(entry: Entry): Entry;
  emit(event: SessionEvent): void;
  /** Hears of a child that has ended, and again if it changes while it has. */
  ended(child: LiveAgent): void;
}

/** A session's agents, and the scheduler that drives whichever of them can run. */
export class Tree implements AgentTree {
  readonly agents = new Map<string, LiveAgent>();
  /** Those that are not unloaded, which includes all that have work or jobs. */
  readonly loaded = new Set<LiveAgent>();
  /** How many entries the store holds. */
  stored = 0;
  readonly #options: TreeOptions;
  readonly #journal: Journal;
  readonly #slots: Slots;
  readonly #pace: Pace;
  readonly #halt = abortController();
  readonly #driven = new Map<LiveAgent, Promise<void>>();
  #isOpen = false;
  #paused = true;
  #holds = 0;

  constructor(options: TreeOptions) {
    this.#options = options;
    this.#slots = new Slots(options.maxConcurrent);
    this.#pace = new Pace(options.clock);
    this.#journal = new Journal(options.lease, options.clock, {
      working: () => (options.delaysCommits ? this.#slots.taken : 0),
      committed: (records) => {
        this.stored += records.length;
        for (const record of records) options.emit({ type: "entry", ...record });
      },
      failed: (error) => this.#fail(error),
    });
  }

  get halted(): AbortSignal {
    return this.#halt.signal;
  }

  get durable(): Promise<void> {
    return this.#journal.durable;
  }

  /** Takes up a stored agent, after its parent. Recovery is no more than this and `resume`. */
  restore(id: string, parentId: string | null, fold: Folded | Unloaded): void {
    const agent = this.#add(id, parentId === null ? undefined : this.agents.get(parentId), fold);
    this.stored += agent.state.seq;
    if (agent.parent) agent.release();
    if (agent.active) agent.append({ type: "recovered" });
    else this.changed(agent);
  }

  create(id: string, entry: Extract<Entry, { type: "created" }>): LiveAgent {
    this.halted.throwIfAborted();
    const parent = entry.parentId === null ? undefined : this.agents.get(entry.parentId);
    const inherited = parent && entry.forkAt !== undefined ? forkOf(parent.state) : undefined;
    return this.#add(id, parent, { state: initialState(this.record(id, 1, entry), inherited), keys: new Set() });
  }

  record(agentId: string, seq: number, entry: Entry, key = positionalKey(seq)): LogRecord {
    const checked = checkEntry(entry);
    const record = { agentId, seq, key, at: this.#options.clock.now(), entry: this.#options.redact(checked) };
    this.#journal.add(record);
    return record;
  }

  changed(agent: LiveAgent): void {
    if (agent.unloaded || this.#driven.has(agent) || this.halted.aborted) return;
    this.loaded.add(agent);
    if (!agent.active) return void (agent.parent && this.#options.ended(agent));
    if (!this.#isOpen) return;
    if ((this.#paused || this.#holds > 0) && agent.state.stopping === undefined) return;
    // Nothing is done for an agent, or said of it, before what woke it is stored.
    const drive = (): Promise<void> => this.#drive(agent);
    this.#driven.set(agent, this.durable.then(drive, drive));
  }

  /** While paused, as a tree is at first, no run begins, unless only to be stopped. A `resume` waits for the task. */
  async whilePaused(task: () => Promise<void>): Promise<void> {
    this.#holds++;
    try {
      await task();
    } finally {
      this.#holds--;
      for (const agent of this.loaded) this.changed(agent);
    }
  }

  /** Until this, not even a stop is carried out, since the agent's children and the middleware may not be there yet. */
  open(): void {
    this.#isOpen = true;
    for (const agent of this.loaded) this.changed(agent);
  }

  resume(): void {
    if (!this.#paused) return;
    this.#paused = false;
    for (const agent of this.loaded) this.changed(agent);
  }

  /** Resolves when no agent is being driven. */
  async quiet(): Promise<void> {
    while (this.#driven.size > 0) await Promise.all(this.#driven.values());
    this.halted.throwIfAborted();
  }

  async read(agentId: string, upTo?: number): Promise<LogRecord[]> {
    await this.durable;
    return this.#options.store.read(this.#options.sessionId, agentId, upTo);
  }

  /** Ends all work without settling it, as a crash would, so that it goes on when the session is resumed. */
  async close(): Promise<void> {
    this.#stopEverything(new CoveyError("The session is closed.", { code: "closed" }));
    await Promise.allSettled([...this.#driven.values(), this.durable]);
  }

  #add(id: string, parent: LiveAgent | undefined, fold: Folded | Unloaded): LiveAgent {
    const agent = new LiveAgent(this, id, parent, fold);
    this.agents.set(id, agent);
    if (!agent.unloaded) this.loaded.add(agent);
    return agent;
  }

  async #drive(agent: LiveAgent): Promise<void> {
    const controller = abortController();
    agent.controller = controller;
    if (agent.state.stopping !== undefined) controller.abort(stopped(agent.state.stopping));
    const slots = agent.parent ? this.#slots : new Slots(1);
    const slot = new SlotHolder(slots, controller.signal, (activity) => {
      agent.activity = activity;
      this.#options.emit({ type: "activity", agentId: agent.id, activity });
    });
    try {
      this.halted.throwIfAborted();
      await slot.take();
      this.halted.throwIfAborted();
      await this.#pace.start();
      if (agent.released) agent.state.messages = (await this.#refold(agent)).messages;
      agent.released = false;
      this.halted.throwIfAborted();
      if (agent.active) await runAgent({ agent, signal: controller.signal, slot }, this.#options.effects);
    } catch (error) {
      this.#fail(error);
    }
    slot.leave();
    agent.controller = agent.activity = undefined;
    this.#driven.delete(agent);
    if (agent.parent && !agent.active) agent.release();
    this.changed(agent);
  }

  async #refold(agent: LiveAgent, upTo?: number): Promise<State> {
    const { parent, state } = agent;
    const isFork = parent && state.forkAt !== undefined;
    const inherited = isFork ? forkOf(await this.#refold(parent, state.forkAt)) : undefined;
    return fold(await this.read(agent.id, upTo), inherited);
  }

  #fail(error: unknown): void {
    if (this.halted.aborted) return;
    this.#stopEverything(error);
    this.#options.emit({ type: "fatal", message: messageOf(error) });
  }

  #stopEverything(reason: unknown): void {
    this.#halt.abort(reason);
    this.#pace.close();
    const closed = new CoveyError(messageOf(reason), { code: "closed" });
    for (const agent of this.agents.values()) {
      agent.controller?.abort(closed);
      agent.notify();
    }
  }
}

function forkOf(parent: State): Message[] {
  return forkedMessages(parent.messages, [...parent.open.keys()]);
}

/** Folds the first page of a log, or adds the next one to `earlier`. */
export function foldWithKeys(records: readonly LogRecord[], earlier?: Folded): Folded {
  const folded = earlier ?? { state: fold(records), keys: new Set<string>() };
  for (const record of records) {
    if (earlier) apply(earlier.state, record);
    if (record.key !== positionalKey(record.seq)) folded.keys.add(record.key);
  }
  return folded;
}

function positionalKey(seq: number): string {
  return `#${seq}`;
}
