import type { Agent, AppContext } from "@covey/contracts";

const NO_CONTEXT: AppContext = Object.freeze({});

/** The app's context of each agent. It lives in memory alone. */
export class Contexts {
  readonly ofSession: AppContext;
  readonly #ofAgents = new WeakMap<Agent, AppContext>();
  /** Those of prompts that wait in the root's inbox, by the mail's id. */
  readonly #waiting = new Map<string, AppContext>();

  constructor(ofSession: AppContext = NO_CONTEXT) {
    this.ofSession = ofSession;
  }

  of(agent: Agent): AppContext {
    const { parent, state } = agent;
    if (!parent) this.#takeIn(agent);
    return this.#ofAgents.get(agent) ?? this.forChild(parent, state.spec.detached);
  }

  /** A child that code starts belongs to no turn. */
  forChild(parent: Agent | undefined, isDetached = false): AppContext {
    return !parent || (isDetached && !parent.parent) ? this.ofSession : this.of(parent);
  }

  set(agent: Agent, context: AppContext): void {
    this.#ofAgents.set(agent, context);
  }

  /** Calls that an earlier prompt led to keep its context, so this one's begins when the root takes the prompt in. */
  setForPrompt(root: Agent, mailId: string, context: AppContext): void {
    if (root.active && this.#ofAgents.has(root)) this.#waiting.set(mailId, context);
    else this.set(root, context);
  }

  /** From here on it has its parent's, or the session's. */
  forget(agent: Agent): void {
    if (!agent.parent) this.#waiting.clear();
    this.#ofAgents.delete(agent);
  }

  #takeIn(root: Agent): void {
    for (const [id, context] of this.#waiting) {
      if (root.state.inbox.has(id)) continue;
      this.#waiting.delete(id);
      this.set(root, context);
    }
  }
}
