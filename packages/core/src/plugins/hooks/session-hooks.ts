import type { Agent, HookBinding, HookEvent, HookedCall, Host, Skill } from "@covey/contracts";
import { diagnose, type HookOccasion, type HooksService } from "@covey/internal";
import { hooksFor } from "./matching.js";
import { SKILL_HOOKS } from "./notes.js";
import { requestPermission } from "./permission.js";
import { fromHook } from "./prompts.js";
import type { HookRunner } from "./runner.js";

/** The hooks around a session's start and end, and those that other plugins fire. */
export class SessionHooks implements HooksService {
  readonly #runner: HookRunner;
  readonly #host: Host;
  #setup: Promise<void> | undefined;
  #started: Promise<void> | undefined;
  #source: string;
  #endReason: string;

  constructor(runner: HookRunner, host: Host) {
    this.#runner = runner;
    this.#host = host;
    this.#source = host.resumed ? "resume" : "startup";
    this.#endReason = host.canAsk ? "prompt_input_exit" : "other";
  }

  has(event: HookEvent, agent: Agent): boolean {
    return hooksFor(event, agent, this.#host.configuration).length > 0;
  }

  async fire(
    event: HookEvent,
    { subjects, ...call }: HookOccasion,
  ): Promise<Awaited<ReturnType<HooksService["fire"]>>> {
    const hooks = hooksFor(event, call.agent, this.#host.configuration, subjects);
    const { block, halt, context, answer } = await this.#runner.all(hooks, call);
    return { block: block ?? halt, context: context && fromHook(context), output: answer };
  }

  permission(call: HookedCall, rules: readonly string[]): ReturnType<HooksService["permission"]> {
    return requestPermission(this.#runner, call, rules);
  }

  adopt(skill: Skill, agent: Agent): void {
    if (!skill.hooks) return;
    const others = (SKILL_HOOKS.get(agent) ?? []).filter(({ name }) => name !== skill.name);
    SKILL_HOOKS.set(agent, [...others, stored(skill)]);
  }

  notesFor(skill: Skill): Record<string, unknown> {
    return skill.hooks ? { [SKILL_HOOKS.name]: [stored(skill)] } : {};
  }

  async worktreeRemoved(path: string, agent = this.#host.root): Promise<void> {
    const occasion = { agent, fields: { worktree_path: path }, signal: this.#runner.signal };
    const { block } = await this.fire("WorktreeRemove", occasion);
    if (block) diagnose(this.#host, "warning", "WorktreeRemove hook", block);
  }

  setUp(trigger: "init" | "maintenance"): Promise<void> {
    const fire = (): Promise<void> => this.inform("Setup", this.#host.root, trigger, { trigger }).catch(() => {});
    this.#setup = (this.#setup ?? Promise.resolve()).then(fire);
    return this.#setup;
  }

  /** It fires with the first work, so that opening a session only to look at it runs nothing. */
  start(signal = this.#runner.signal): Promise<void> {
    this.#started ??= (this.#setup ?? Promise.resolve()).then(() => this.restart(this.#source, signal));
    return this.#started;
  }

  /** Never rejects. */
  async restart(source: string, signal = this.#runner.signal): Promise<void> {
    await this.inform("SessionStart", this.#host.root, source, { source }, signal).catch(() => {});
    await this.#runner.environment.readExports();
  }

  switches(side: "from" | "to", reason: "clear" | "resume"): void {
    if (side === "from") this.#endReason = reason;
    else this.#source = reason;
  }

  async end(): Promise<void> {
    const reason = this.#endReason;
    if (this.#started) await this.inform("SessionEnd", this.#host.root, reason, { reason });
  }

  /** Fires an event whose hooks can only add to what the agent knows. */
  async inform(
    event: HookEvent,
    agent: Agent,
    subject: string,
    fields: Record<string, unknown>,
    signal = this.#runner.signal,
  ): Promise<void> {
    const { block, context } = await this.fire(event, { agent, subjects: [subject], fields, signal });
    if (block) diagnose(this.#host, "warning", `${event} hook`, block);
    if (!context || event === "SessionEnd") return;
    const content = [{ type: "text" as const, text: context }];
    await agent.post({ id: `${event}:${agent.state.seq}`, kind: "reminder", quiet: true, content });
  }
}

function stored({ name, hooks = [], source }: Skill): { name: string; bindings: HookBinding[]; needTrust: boolean } {
  return { name, bindings: [...hooks], needTrust: source === "project" };
}
