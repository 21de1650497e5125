import { isDeepStrictEqual } from "node:util";
import { type Agent, CoveyError, type Entry, type LogRecord, type Mail, type Message } from "@covey/contracts";
import { onAbort } from "@covey/internal";
import { apply } from "./fold.js";
import type { Activity } from "./slots.js";
import { isRunning, type State } from "./state.js";

/** What an agent needs of the tree that it lives in. */
export interface AgentTree {
  /** Aborts, with the reason, when nothing more may be appended. */
  readonly halted: AbortSignal;
  readonly durable: Promise<void>;
  /** Checks an entry and queues it to be committed. */
  record(agentId: string, seq: number, entry: Entry, key?: string): LogRecord;
  changed(agent: LiveAgent): void;
}

/** What a log adds up to, with those of its keys that are not mere positions. */
export interface Folded {
  state: State;
  keys: Set<string>;
}

/** Stands in for the fold of an ended child that is out of memory. */
export interface Unloaded {
  /** The agent's present state, to read. */
  view(agent: LiveAgent): State;
  load(): Folded;
}

export class LiveAgent implements Agent {
  readonly id: string;
  readonly parent: LiveAgent | undefined;
  readonly children: LiveAgent[] = [];
  readonly depth: number;
  /** Whether its conversation is in the store alone. */
  released = false;
  activity: Activity | undefined;
  /** Aborts the run that is being driven. */
  controller: AbortController | undefined;
  readonly #tree: AgentTree;
  #fold: Folded | Unloaded;
  /** Whoever still holds the state from before it was unloaded must see it change again. */
  #earlier: WeakRef<State> | undefined;
  #watchers: Set<() => void> | undefined;

  constructor(tree: AgentTree, id: string, parent: LiveAgent | undefined, fold: Folded | Unloaded) {
    this.#tree = tree;
    this.#fold = fold;
    this.id = id;
    this.parent = parent;
    this.depth = parent ? parent.depth + 1 : 0;
    parent?.children.push(this);
  }

  get state(): State {
    return "state" in this.#fold ? this.#fold.state : this.#fold.view(this);
  }

  get unloaded(): Unloaded | undefined {
    return "state" in this.#fold ? undefined : this.#fold;
  }

  get active(): boolean {
    return "state" in this.#fold && isRunning(this.#fold.state);
  }

  get messages(): readonly Message[] {
    return this.state.messages;
  }

  append(entry: Entry, key?: string): Promise<void> {
    if (this.#tree.halted.aborted) return handled(Promise.reject(this.#tree.halted.reason));
    const { state, keys } = "state" in this.#fold ? this.#fold : this.#fold.load();
    if (key !== undefined && keys.has(key)) return this.#tree.durable;
    const record = this.#tree.record(this.id, state.seq + 1, entry, key);
    if (this.unloaded) this.#fold = { state: this.#earlier?.deref() ?? state, keys };
    apply(this.state, record);
    if (key !== undefined) keys.add(key);
    if (this.state.stopping !== undefined) this.controller?.abort(stopped(this.state.stopping));
    this.#tree.changed(this);
    this.notify();
    return this.#tree.durable;
  }

  post(mail: Mail): Promise<void> {
    return this.append({ type: "mail", mail }, `mail:${mail.id}`);
  }

  note(name: string, value: unknown): Promise<void> {
    if (isDeepStrictEqual(this.state.notes.get(name), value)) return this.#tree.durable;
    return this.append({ type: "note", name, value });
  }

  until(condition: () => boolean, signal?: AbortSignal): Promise<void> {
    const { halted } = this.#tree;
    return new Promise((resolve, reject) => {
      let cancel: (() => void) | undefined;
      const check = (): void => {
        if (halted.aborted) reject(halted.reason);
        // Whoever waited may act on what it finds, so that must be durable first.
        else if (condition()) resolve(this.#tree.durable);
        else if (signal?.aborted) reject(signal.reason);
        else return;
        this.#watchers?.delete(check);
        cancel?.();
      };
      this.#watchers ??= new Set();
      this.#watchers.add(check);
      if (signal && !signal.aborted) cancel = onAbort(signal, check);
      check();
    });
  }

  notify(): void {
    for (const check of this.#watchers ?? []) check();
  }

  /** All are marked in one tick, and so in one commit: a crash cannot leave a part of them running. */
  async stop(reason: string, among: readonly LiveAgent[] = this.children): Promise<void> {
    const running = [this, ...among.flatMap(withDescendants)].filter((agent) => agent.active);
    await Promise.all(
      running.map((agent) => {
        const { runs } = agent.state;
        agent.append({ type: "stop", reason });
        return agent.until(() => agent.state.runs > runs || !agent.active);
      }),
    );
  }

  release(): void {
    if (!this.unloaded) this.state.messages = [];
    this.released = true;
  }

  /** Lets go of an ended child's state, unless something still waits on it. Its next entry brings the state back. */
  unload(replace: (folded: Folded) => Unloaded): void {
    if (!("state" in this.#fold) || !this.released || this.active || this.#watchers?.size) return;
    const { state } = this.#fold;
    if (!state.outcome || state.jobs.size > 0 || state.approvals.size > 0) return;
    this.#fold = replace(this.#fold);
    this.#earlier = new WeakRef(state);
    this.#watchers = undefined;
  }
}

export function stopped(reason: string): CoveyError {
  return new CoveyError(reason, { code: "stopped" });
}

function withDescendants(agent: LiveAgent): LiveAgent[] {
  return [agent, ...agent.children.flatMap(withDescendants)];
}

/** Appending without awaiting is normal, and must not end the process when the session has. */
function handled(promise: Promise<void>): Promise<void> {
  promise.catch(() => {});
  return promise;
}
