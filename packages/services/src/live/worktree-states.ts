import type { AgentSummary, ChildWorktree, ClientEvent } from "@covey/contracts";

/** The states of ended children's worktrees. Each costs a run of git, so it is read only when it is looked at. */
export class WorktreeStates {
  readonly #read: (agentIds: string[]) => Promise<ChildWorktree[]>;
  readonly #onChange: () => void;
  readonly #known = new Map<string, ChildWorktree>();
  /** Those that are up to date, or are about to be read. */
  readonly #fresh = new Set<string>();
  readonly #wanted = new Set<string>();
  #reading = Promise.resolve();

  constructor(read: (agentIds: string[]) => Promise<ChildWorktree[]>, onChange: () => void) {
    this.#read = read;
    this.#onChange = onChange;
  }

  get({ id, status, outcome }: AgentSummary): ChildWorktree | undefined {
    if (!outcome?.facts?.worktreePath) return undefined;
    if (status === "running") return { agentId: id, state: "working" };
    if (!this.#fresh.has(id)) {
      this.#fresh.add(id);
      if (this.#wanted.size === 0) this.#reading = this.#reading.then(() => this.#load());
      this.#wanted.add(id);
    }
    return this.#known.get(id);
  }

  /** What is known stays in view until it has been read again. */
  refresh(): void {
    this.#fresh.clear();
  }

  fold(event: ClientEvent): void {
    if (event.type === "entry" && event.entry.type === "settled") {
      this.#fresh.delete(event.agentId);
      this.#known.delete(event.agentId);
    }
    // A landing writes what it can before it sends the rest back, and then may wait long.
    const isSentBack = event.type === "entry" && event.entry.type === "note" && event.entry.name === "landing.returns";
    const isLandedByScript =
      event.type === "entry" && event.entry.type === "note" && event.entry.name === "workflow.landed";
    if (
      isSentBack ||
      isLandedByScript ||
      event.type === "worktrees_changed" ||
      (event.type === "tool" && event.output && event.call.name === "Land")
    )
      this.refresh();
  }

  async #load(): Promise<void> {
    const ids = [...this.#wanted];
    this.#wanted.clear();
    const rows = await this.#read(ids).catch(() => ids.map((agentId) => ({ agentId, state: "unreadable" as const })));
    for (const row of rows) this.#known.set(row.agentId, row);
    this.#onChange();
  }
}
