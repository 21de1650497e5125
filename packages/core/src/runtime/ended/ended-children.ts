import { type Lease, messageOf, type Snapshot } from "@covey/contracts";
import { diagnose } from "@covey/internal";
import type { LiveAgent } from "../../kernel/agent.js";
import type { Environment } from "../environment.js";
import type { SessionCore } from "../session-core.js";
import { Packer } from "./packer.js";
import { storedAgents } from "./stored-agents.js";

const KEPT_IN_MEMORY = 64;
/** A child that has worked through this many tokens is not among those: its log is too long to read at each resume. */
const LONG_LOG_TOKENS = 50_000;

/**
 * Keeps all but the latest of a session's ended children out of memory, and stores a snapshot of each, so that a resume
 * need not read their logs.
 */
export class EndedChildren {
  /** Changes whenever a child is unloaded. */
  version = 0;
  readonly #runtime: SessionCore;
  readonly #lease: Lease;
  readonly #packer: Packer;
  readonly #kept: number;
  /** Those that are in memory, the oldest first. */
  readonly #recent = new Set<LiveAgent>();
  readonly #long = new Set<LiveAgent>();
  #unloading: Promise<void> | undefined;
  #hasWarned = false;

  constructor(runtime: SessionCore, lease: Lease, { openSpill, endedInMemory = KEPT_IN_MEMORY }: Environment) {
    this.#runtime = runtime;
    this.#lease = lease;
    this.#packer = new Packer(openSpill?.());
    this.#kept = endedInMemory;
  }

  /** Fills the tree from the store. */
  async restore(): Promise<void> {
    const { tree, sessionId, ports } = this.#runtime;
    const source = { store: ports.store, sessionId, packer: this.#packer };
    for await (const { id, parentId, fold } of storedAgents(source, await ports.store.agentIds(sessionId))) {
      tree.restore(id, parentId, fold);
      if (this.#isFull) await this.idle();
    }
  }

  add(child: LiveAgent): void {
    this.#recent.add(child);
    if (child.state.workedTokens >= LONG_LOG_TOKENS) this.#long.add(child);
    if (this.#isFull || this.#long.size > 0) this.#unloading ??= this.#unloadOldest();
  }

  /** Resolves when no more are in memory than should be. Whoever changes very many waits for this on the way. */
  async idle(): Promise<void> {
    while (this.#isFull && this.#unloading) await this.#unloading;
  }

  get #isFull(): boolean {
    return this.#recent.size > this.#kept;
  }

  async #unloadOldest(): Promise<void> {
    const { tree, ports } = this.#runtime;
    // Whoever waited for a child reads its outcome first. And memory is given back only between ticks.
    await new Promise<void>((resolve) => ports.clock.after(0, resolve));
    try {
      while ((this.#isFull || this.#long.size > 0) && !tree.halted.aborted) {
        const oldest = this.#isFull ? [...this.#recent].slice(0, this.#recent.size - (this.#kept >> 2)) : [];
        const snapshots = [...oldest, ...this.#long].flatMap(this.#unload);
        // A snapshot must not be ahead of its log.
        await tree.durable;
        if (snapshots.length > 0) await this.#lease.saveSnapshots?.(snapshots);
      }
    } catch (error) {
      if (!tree.halted.aborted && !this.#hasWarned) {
        const message = `Snapshots of ended children could not be stored, so a resume will be slower: ${messageOf(error)}`;
        diagnose(this.#runtime, "warning", `session ${this.#runtime.sessionId}`, message);
      }
      this.#hasWarned = true;
    }
    this.#unloading = undefined;
  }

  readonly #unload = (child: LiveAgent): Snapshot[] => {
    const snapshots: Snapshot[] = [];
    this.#recent.delete(child);
    this.#long.delete(child);
    child.unload((folded) => {
      const { packed, text } = this.#packer.pack(child.id, folded);
      snapshots.push({ agentId: child.id, seq: folded.state.seq, text });
      this.#runtime.tree.loaded.delete(child);
      this.version++;
      return packed;
    });
    return snapshots;
  };
}
