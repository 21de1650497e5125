import { type Agent, defineNote, type Host, type LandingRow, z } from "@covey/contracts";

const MAX_RETURNS = 2;

/** On a child: how often one landing has sent its work back. */
const RETURNS = defineNote(
  "landing.returns",
  z.object({ key: z.string(), count: z.number(), reason: z.string().optional() }),
);

/** Sends work back to the children of one landing. The count is in their logs, so a crash does not reset it. */
export class Returns {
  readonly #host: Host;
  readonly #caller: Agent;
  readonly #key: string;

  constructor(host: Host, caller: Agent, key: string) {
    this.#host = host;
    this.#caller = caller;
    this.#key = key;
  }

  of(id: string): Pick<LandingRow, "returns" | "returnedBecause"> {
    const child = this.#host.agent(id);
    const note = child && RETURNS.get(child);
    return note?.key === this.#key ? { returns: note.count, returnedBecause: note.reason } : {};
  }

  /** Only the caller's own children: another agent's may hold authority that the caller lacks. */
  isPossible(id: string): boolean {
    const child = this.#host.agent(id);
    if (child?.parent !== this.#caller || child.active) return false;
    const count = this.#count(id);
    const status = child.state.outcome?.status;
    return count < MAX_RETURNS && status !== "stopped" && (count === 0 || status !== "failed");
  }

  async send(id: string, reason: string, text: string): Promise<void> {
    const child = this.#host.agent(id);
    if (!child) return;
    const count = this.#count(id) + 1;
    const message = { id: `landing:${this.#key}:${count}`, from: this.#caller.id, text };
    await Promise.all([
      RETURNS.set(child, { key: this.#key, count, reason }),
      this.#host.tasks.message(child, message),
    ]);
  }

  /** Those that are mending their work now. */
  atWork(ids: readonly string[]): Agent[] {
    return ids.flatMap((id) => this.#host.agent(id) ?? []).filter((child) => child.active && this.#count(child.id) > 0);
  }

  #count(id: string): number {
    return this.of(id).returns ?? 0;
  }
}
