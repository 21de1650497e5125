import { type ApprovalRequest, CoveyError, type Session } from "@covey/contracts";
import type { Life } from "./life.js";
import type { World } from "./world.js";

/** Someone at the terminal of one process, who answers approvals and now and then steps in. */
export class Person {
  readonly #world: World;
  readonly #life: Life;
  readonly #session: Session;
  readonly #intentions: (() => void)[] = [];
  readonly #acts: Promise<unknown>[] = [];
  #steppedIn = false;

  constructor(world: World, life: Life, session: Session) {
    this.#world = world;
    this.#life = life;
    this.#session = session;
    session.on((event) => {
      if (event.type === "approval") this.#later(100, () => this.#answer(event.request));
    });
    for (let left = world.plan.interventions; left > 0; left--) {
      this.#intentions.push(this.#later(1000, () => this.#stepIn()));
    }
  }

  /** Steps in no more, waits for what is under way, and says whether anything was done. */
  async standBack(): Promise<boolean> {
    for (const cancel of this.#intentions) cancel();
    await Promise.all(this.#acts);
    return this.#steppedIn;
  }

  #later(withinMs: number, act: () => Promise<unknown>): () => void {
    // The world's clock, since the person's timers are no part of the process.
    return this.#world.ports.clock.after(this.#world.dice.between(0, withinMs), () => {
      if (!this.#life.dead) this.#acts.push(act().catch((error) => this.#refused(error)));
    });
  }

  /** The session may refuse what has become impossible, but only with a message fit for a person. */
  #refused(error: unknown): void {
    if (error instanceof CoveyError) this.#world.tell(`person is refused: ${error.message}`);
    else this.#world.violate("nothing else fails", `the session threw ${error}`);
  }

  async #answer({ id, origin }: ApprovalRequest): Promise<void> {
    const decision = this.#world.dice.chance(0.8) ? "allow" : "deny";
    this.#world.tell(`person answers ${this.#world.markerOf(origin.agentId)}: ${decision}`);
    this.#world.count("approvals answered");
    await this.#session.answer(id, { decision });
  }

  async #stepIn(): Promise<void> {
    const world = this.#world;
    const child = world.dice.pick(this.#session.agents().slice(1));
    if (!child) return;
    this.#steppedIn = true;
    const act = world.dice.pick(["messages", "messages", "stops", "backgrounds", "backgrounds", "interrupts"]);
    world.tell(`person ${act} ${act === "interrupts" ? "the root" : child.description}`);
    world.count(`the person ${act}`);
    if (act === "interrupts") await this.#session.interrupt();
    else if (act === "stops") await this.#session.stop(child.id);
    else if (act === "backgrounds") await this.#session.moveToBackground(child.id);
    // A message would start it again after the rewind, as the person asked.
    else if (!world.plan.abandoned.has(child.description)) {
      const token = `MESSAGE(person.${world.trace.length})`;
      await this.#session.message(child.id, token);
      world.accepted.set(token, child.id);
    }
  }
}
