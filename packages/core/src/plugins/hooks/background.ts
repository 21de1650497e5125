import { randomUUID } from "node:crypto";
import type { Agent, HookBinding, Host } from "@covey/contracts";
import { diagnose } from "@covey/internal";
import { fromHook, stopLimitReached } from "./prompts.js";
import type { HookVerdict } from "./verdict.js";

const DEFAULT_STOP_BLOCKS = 8;

/** A stop hook that never lets go must not keep an agent going for ever. */
export function stopLimit({ configuration }: Host): number {
  const { maxStopBlocks = DEFAULT_STOP_BLOCKS } = configuration.settings;
  return maxStopBlocks === false ? Number.POSITIVE_INFINITY : maxStopBlocks;
}

/** Hooks that nothing waits for. What they have to say reaches the agent as mail. */
export class Background {
  readonly #host: Host;
  readonly #waking = new WeakMap<Agent, Set<Promise<void>>>();
  /** How often stop hooks have woken an agent since it was last given a task. Each time may be a run of its own. */
  readonly #stopWakes = new WeakMap<Agent, number>();

  constructor(host: Host) {
    this.#host = host;
  }

  follow(hook: HookBinding, agent: Agent, verdict: Promise<HookVerdict>): void {
    const done = verdict.then((said) => this.#deliver(hook, agent, said)).catch(() => {});
    if (!hook.rewake) return;
    const waking = this.#waking.get(agent) ?? new Set();
    this.#waking.set(agent, waking.add(done));
    done.then(() => waking.delete(done));
  }

  /** Resolves when no hook is left that could wake the agent. Undefined if there is none now. */
  pending(agent: Agent): Promise<unknown> | undefined {
    const waking = this.#waking.get(agent);
    return waking?.size ? Promise.all(waking) : undefined;
  }

  stopWakes(agent: Agent): number {
    return this.#stopWakes.get(agent) ?? 0;
  }

  newTask(agent: Agent): void {
    this.#stopWakes.delete(agent);
  }

  async #deliver(hook: HookBinding, agent: Agent, { block, context, fault }: HookVerdict): Promise<void> {
    const { rewake } = hook;
    const post = (text: string, quiet: boolean): Promise<void> =>
      agent.post({ id: randomUUID(), kind: "reminder", quiet, content: [{ type: "text", text: fromHook(text) }] });
    if (context) post(context, true);
    if (!rewake || !block || fault) return;
    if (hook.event.endsWith("Stop")) {
      const limit = stopLimit(this.#host);
      if (this.stopWakes(agent) >= limit)
        return diagnose(this.#host, "warning", hook.source, stopLimitReached(limit, block));
      this.#stopWakes.set(agent, this.stopWakes(agent) + 1);
    }
    if (rewake.summary) diagnose(this.#host, "info", hook.source, rewake.summary);
    // An agent that was stopped, or that failed, stays so.
    const isOver = !agent.active && (agent.state.outcome?.status !== "completed" || agent.parent !== undefined);
    await post(rewake.message ? `${rewake.message}\n${block}` : block, isOver);
  }
}
