import { type Agent, CoveyError, type Host, messageOf } from "@covey/contracts";
import { abortController, onAbort, plural } from "@covey/internal";
import { type Pass, type Script, type Step, stepNote, stepsOf } from "../notes.js";
import type { Message, Request, RequestOf } from "../sandbox/messages.js";
import type { Sandbox } from "../sandbox/sandbox.js";
import { fileOf } from "../scripts/load.js";
import { type AgentCall, AgentCalls, type Answer } from "./agent-calls.js";
import { EarlierWork } from "./earlier-work.js";
import { type Answered, land } from "./land.js";
import { nestedScript } from "./nested.js";
import { keyOf } from "./options.js";
import type { Progress } from "./progress.js";

/** Timers that fire in a row while nothing else is asked for. More is a loop that waits for what cannot come. */
const MAX_IDLE_TIMERS = 1000;

/** The script did not ask what its journal says that it did. */
export class Diverged extends Error {}

interface Open {
  request: Request;
  key: string;
  cancel?(): void;
}

/**
 * One pass through a script. A script has no time or chance, so the answers that it is given, and their order, decide
 * all that it does. Each goes in the journal before the script hears it, and a replay gives them again.
 */
export class Execution {
  readonly #host: Host;
  readonly #run: Agent;
  readonly #pass: Pass;
  readonly #sandbox: Sandbox;
  readonly #progress: Progress;
  readonly #ending = abortController();
  readonly #open = new Map<number, Open>();
  readonly #nested = new Map<number | undefined, Script>();
  readonly #children: Answered[] = [];
  /** The answers to timers, `land` and `workflow`. */
  readonly #answers: Answer[] = [];
  readonly #tasks = new Set<Promise<void>>();
  readonly #unstarted: Open[] = [];
  #returned: { value: unknown } | undefined;
  #steps = 0;
  #idleTimers = 0;
  #wake = (): void => {};

  constructor(host: Host, run: Agent, pass: Pass, sandbox: Sandbox, progress: Progress) {
    this.#host = host;
    this.#run = run;
    this.#pass = pass;
    this.#sandbox = sandbox;
    this.#progress = progress;
  }

  /** Gives what the script returns. When it ends in any way, nothing more is started for it. */
  async finish(signal: AbortSignal): Promise<unknown> {
    const [host, run, pass] = [this.#host, this.#run, this.#pass];
    this.#hear(await this.#sandbox.start(pass.script, { args: pass.args, tokenBudget: pass.tokenBudget }));
    for (const step of stepsOf(run, pass.number)) await this.#give({ step, isOld: true });

    const earlier = await EarlierWork.of(host, run, pass, new Set(this.#children.map(({ id }) => id)));
    const wake = (): void => this.#wake();
    const warn = (text: string): void => this.#progress.warn(text);
    const calls = new AgentCalls({ host, run, pass, signal: this.#ending.signal, warn, wake }, earlier);
    const cancel = onAbort(signal, () => {
      this.#ending.abort(signal.reason);
      wake();
    });
    try {
      return await this.#goOn(calls, signal);
    } finally {
      cancel();
      this.#ending.abort(new CoveyError("The workflow has ended.", { code: "stopped" }));
      for (const open of this.#open.values()) open.cancel?.();
      await Promise.all([calls.settled(), ...this.#tasks]);
    }
  }

  async #goOn(calls: AgentCalls, signal: AbortSignal): Promise<unknown> {
    while (!this.#returned) {
      signal.throwIfAborted();
      calls.add(this.#unstarted.splice(0).flatMap((open) => this.#start(open) ?? []));
      // All that is known already comes first: the script may then have no need of a child that is still to start.
      const answer = calls.next() ?? this.#answers.shift();
      if (answer && !this.#open.has(answer.step.id)) continue;
      if (answer) {
        stepNote(this.#pass.number, this.#steps).set(this.#run, answer.step);
        await this.#give(answer);
        continue;
      }
      calls.startMore();
      if (calls.halt && calls.isIdle) throw calls.halt;
      if (this.#open.size === 0) {
        await this.#sandbox.stalled();
        throw this.#fault("The script waits for a promise that nothing will settle.");
      }
      await new Promise<void>((resolve) => {
        this.#wake = resolve;
      });
    }
    const left = [...this.#open.values()].filter(({ request }) => request.kind !== "timer").length;
    if (left > 0) this.#progress.warn(`The script returned without waiting for ${plural(left, "call")}, now stopped.`);
    return this.#returned.value;
  }

  async #give({ step, isOld = false }: Answer): Promise<void> {
    const { id, key, value, error, child, script } = step;
    const open = this.#open.get(id);
    if (open?.key !== key || this.#returned) throw new Diverged();
    const { request } = open;
    this.#open.delete(id);
    this.#steps++;
    if (child) this.#children.push(child);
    if (script) this.#nested.set(id, script);
    if (request.kind === "agent") {
      const agent = child && this.#host.agent(child.id);
      this.#progress.answered(this.#phaseOf(request), agent, child?.failure ?? error, isOld);
    }
    const isIdle = request.kind === "timer" && ![...this.#open.values()].some((each) => each.request.kind !== "timer");
    this.#idleTimers = isIdle ? this.#idleTimers + 1 : 0;
    if (this.#idleTimers > MAX_IDLE_TIMERS)
      throw this.#fault(
        `The script waited for ${MAX_IDLE_TIMERS} timers in a row, and no agent. Look for an endless loop.`,
      );
    this.#hear(await this.#sandbox.answer({ id, value, error, outputTokens: child?.outputTokens }, script));
  }

  #hear(messages: readonly Message[]): void {
    for (const message of messages) {
      if (message.is === "request") {
        const { request } = message;
        const open = { request, key: keyOf(request) };
        this.#open.set(request.id, open);
        this.#unstarted.push(open);
        if (request.kind === "agent") this.#progress.asked(this.#phaseOf(request));
      } else if (message.is === "cancel" && this.#open.get(message.id)?.request.kind === "timer") {
        this.#open.get(message.id)?.cancel?.();
        this.#open.delete(message.id);
      } else if (message.is === "phase")
        this.#progress.say("phase", this.#phaseOf({ ...message, phase: message.title }));
      else if (message.is === "log") this.#progress.say("log", message.text);
      else if (message.is === "caught") this.#progress.caught(message.text);
      else if (message.is === "returned") this.#returned = message;
    }
  }

  /** Starts what is not an agent, and hands back what is. */
  #start(open: Open): AgentCall | undefined {
    const { request, key } = open;
    const { id } = request;
    if (!this.#open.has(id)) return undefined;
    if (request.kind === "agent")
      return { request, key, isPersons: (this.#nested.get(request.within) ?? this.#pass.script).isPersons };
    const answer = (fields: Partial<Step>): void => {
      this.#answers.push({ step: { id, key, ...fields } });
      this.#wake();
    };
    if (request.kind === "timer") open.cancel = this.#host.ports.clock.after(request.ms, () => answer({}));
    else {
      const task: Promise<void> = this.#perform(request)
        .then(answer, (error) => answer({ error: messageOf(error) }))
        .finally(() => this.#tasks.delete(task));
      this.#tasks.add(task);
    }
    return undefined;
  }

  async #perform(request: RequestOf<"land" | "workflow">): Promise<Partial<Step>> {
    const key = `${this.#run.id}_${this.#pass.number}_${request.id}`;
    const call = { agent: this.#run, callId: `call_${key}`, signal: this.#ending.signal };
    if (request.kind === "land") {
      const onProgress = (text: string): void => this.#progress.show(text);
      return { value: await land(this.#host, request, this.#children, { ...call, key, onProgress }) };
    }
    const script = await nestedScript(this.#host, request, call);
    await this.#sandbox.check(script);
    return { script };
  }

  #phaseOf({ phase, within }: { phase?: string; within?: number }): string {
    return [this.#nested.get(within)?.name, phase].filter(Boolean).join(": ");
  }

  #fault(message: string): CoveyError {
    return new CoveyError(`${fileOf(this.#pass.script)}: ${message}`, { code: "script" });
  }
}
