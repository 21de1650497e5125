import { randomUUID } from "node:crypto";
import {
  type Agent,
  type AgentDefinition,
  type AgentRef,
  type Block,
  type Configuration,
  CoveyError,
  type DelegateOptions,
  type Lease,
  messageOf,
  modelName,
  type Outcome,
  type Paused,
  PERMISSION_MODES,
  type RewindOptions,
  type RunResult,
  type SendOptions,
  type Session,
} from "@covey/contracts";
import { CHECK_MESSAGE, diagnose, jsonSchemaOf } from "@covey/internal";
import type { z } from "zod";
import { noteClosing } from "./closings.js";
import { delegate, typedAnswer } from "./delegate.js";
import { callAsRoot } from "./direct-call.js";
import { ROOT_ID } from "./drafts.js";
import { usableModels } from "./model-list.js";
import { switchChildModels } from "./model-switches.js";
import { rewindPoints } from "./rewind.js";
import { changeRule, rulesInForce } from "./rule-changes.js";
import type { Runtime } from "./runtime.js";
import { streamTurn } from "./stream/turn.js";
import { summaryOf } from "./summaries.js";
import { findAgent } from "./tasks/find.js";
import { ALL_STOPPED } from "./tasks/reports.js";
import { Turns } from "./turns.js";
import { checkpointsOf, redo, rewindWith, undo } from "./undo.js";

type AskOptions = Omit<DelegateOptions<AgentRef>, "outputSchema">;

/** A session as apps see it. */
export class LiveSession implements Session {
  readonly id: string;
  readonly #runtime: Runtime;
  readonly #lease: Lease;
  readonly #turns: Turns;
  #onClosed: (() => void) | undefined;
  /** An undo may end the turn of an app that then closes the session, so closing waits for these. */
  readonly #undos = new Set<Promise<unknown>>();
  #isUsed = false;
  #closing: Promise<void> | undefined;

  constructor(runtime: Runtime, lease: Lease) {
    this.id = runtime.sessionId;
    this.#runtime = runtime;
    this.#lease = lease;
    this.#turns = new Turns(runtime, lease);
  }

  get configuration(): Configuration {
    return this.#runtime.configuration;
  }

  get extensions(): Session["extensions"] {
    return this.#runtime.registry.extensions;
  }

  /** From here on, anything but a change of model or mode makes a new session worth keeping. */
  opened(onClosed: (() => void) | undefined): void {
    this.#onClosed = onClosed;
    this.#isUsed ||= this.#runtime.tree.agents.size > 1 || this.#runtime.root.state.prompted;
    const cancel = this.on((event) => {
      if (event.type !== "tool" && (event.type !== "entry" || event.entry.type === "changed")) return;
      this.#isUsed = true;
      cancel();
    });
  }

  send(prompt: string | Block[], options: SendOptions = {}): Promise<RunResult> {
    return this.#turns.send(prompt, options);
  }

  stream: Session["stream"] = (prompt, options = {}) =>
    streamTurn(this.#runtime, () => (prompt === undefined ? this.carryOn(options) : this.send(prompt, options)));

  carryOn: Session["carryOn"] = (options = {}) => this.#turns.carryOn(options);
  interrupt: Session["interrupt"] = () => this.#turns.interrupt();

  delegate(options: DelegateOptions<AgentRef>): Promise<Outcome & Paused & { agentId: string }> {
    // Not before: a prompt that is refused must not be stored as the title.
    return delegate(this.#runtime, options, undefined, () => this.#turns.entitle(options.prompt).catch(() => {}));
  }

  ask<T>(options: AskOptions & { schema: z.ZodType<T> }): Promise<T>;
  ask<T>(options: AskOptions & { agent: AgentDefinition<T> }): Promise<T>;
  ask(options: AskOptions): Promise<string>;
  async ask({ schema, ...options }: AskOptions & { schema?: z.ZodType }): Promise<unknown> {
    const outputSchema = schema && jsonSchemaOf(schema);
    return typedAnswer(
      await delegate(this.#runtime, { ...options, outputSchema }, schema),
      schema,
      typeof options.agent === "object",
    );
  }

  callTool: Session["callTool"] = (...call) => callAsRoot(this.#runtime, ...call);

  use: Session["use"] = (service) => {
    if (!service.passive) this.#runtime.tree.resume();
    return this.#runtime.use(service);
  };

  on: Session["on"] = (listener) => this.#runtime.on(listener);
  agents: Session["agents"] = () => [...this.#runtime.tree.agents.values()].map(summaryOf);
  log: Session["log"] = (agentId) => this.#runtime.log(agentId);
  totals: Session["totals"] = () => this.#runtime.totals();
  approvals: Session["approvals"] = () => this.#runtime.approvals.pending();
  answer: Session["answer"] = (requestId, answer) => this.#runtime.approvals.answer(requestId, answer);
  rewindPoints: Session["rewindPoints"] = () => rewindPoints(this.#runtime);

  agent: Session["agent"] = (id) => {
    const agent = this.#runtime.tree.agents.get(id);
    return agent && summaryOf(agent);
  };

  jobs: Session["jobs"] = () =>
    [...this.#runtime.tree.loaded].flatMap(({ id, state }) =>
      [...state.jobs.values()].map((job) => ({ ...job, agentId: id })),
    );

  describe: Session["describe"] = () => {
    const { model, mode = "default", prompt } = this.#runtime.root.state.spec;
    const level = model.level ? `$${model.level}` : "";
    return { model: modelName(model) + level, mode, prompt, mcpServers: this.#runtime.mcpServers() };
  };

  contextWindow: Session["contextWindow"] = async () =>
    (await this.#runtime.describeModel(this.#runtime.root.state.spec.model)).contextWindow;

  describeModel: Session["describeModel"] = async (name) => {
    const model = this.#runtime.models.resolve(name);
    return { ...(await this.#runtime.describeModel(model)), model };
  };

  models: Session["models"] = async (provider) => usableModels(this.#runtime, provider);
  rules: Session["rules"] = () => rulesInForce(this.#runtime);
  changeRule: Session["changeRule"] = (change) => changeRule(this.#runtime, change);

  message: Session["message"] = async (agentId, text) => {
    const child = this.#child(agentId);
    const check = this.#runtime.use(CHECK_MESSAGE);
    if (check) await check(child, text, this.#runtime.tree.halted, this.#runtime.contexts.of(child));
    this.#runtime.tree.resume();
    this.#runtime.pauses.resume();
    return this.#runtime.tasks.message(child, { id: randomUUID(), text });
  };

  remind: Session["remind"] = async (text) => {
    const content = [
      { type: "text" as const, text: `<system-reminder>${text.replaceAll("<", "&lt;")}</system-reminder>` },
    ];
    await this.#runtime.root.post({ id: randomUUID(), kind: "reminder", quiet: true, content });
  };

  stop: Session["stop"] = async (taskId) => {
    const owner = [...this.#runtime.tree.loaded].find(({ state }) => state.jobs.has(taskId));
    if (owner) await this.#runtime.stopJob(owner, taskId);
    else if (taskId === ROOT_ID) await this.#runtime.root.stop(ALL_STOPPED);
    else await this.#child(taskId).stop("It was stopped by the user.");
  };

  moveToBackground: Session["moveToBackground"] = async (agentId) =>
    this.#runtime.tasks.moveToBackground(this.#child(agentId));

  setModel: Session["setModel"] = async (text) => {
    const { root, models } = this.#runtime;
    const model = models.resolve(text);
    models.assertUsable(model);
    const was = root.state.spec.model;
    root.append({ type: "changed", spec: { model } });
    // Children that share a spent model with the root would keep it waiting.
    if (this.#runtime.pauses.isPaused) switchChildModels(this.#runtime, was);
    await this.#runtime.flush();
    this.#runtime.pauses.resume();
  };

  setMode: Session["setMode"] = async (mode) => {
    if (!PERMISSION_MODES.includes(mode))
      throw new CoveyError(`"${mode}" is not one of ${PERMISSION_MODES.join(", ")}.`);
    await this.#runtime.root.append({ type: "changed", spec: { mode } });
  };

  rewind = ((seq: number, options: RewindOptions = {}) => {
    const rewound = rewindWith(this.#runtime, seq, options);
    return options.files ? this.#beforeClosing(rewound) : rewound;
  }) as Session["rewind"];
  diff: Session["diff"] = async (options = {}) => checkpointsOf(this.#runtime).diff(options);
  undo: Session["undo"] = (options = {}) => this.#beforeClosing(undo(this.#runtime, options));
  redo: Session["redo"] = (options = {}) => this.#beforeClosing(redo(this.#runtime, options));

  close(): Promise<void> {
    this.#closing ??= this.#close().finally(() => {
      this.#onClosed?.();
      this.#runtime.emit({ type: "closed" });
    });
    noteClosing(this.#runtime.ports.store, this.id, this.#closing);
    return this.#closing;
  }

  #beforeClosing<T>(work: Promise<T>): Promise<T> {
    this.#undos.add(work);
    return work.finally(() => this.#undos.delete(work));
  }

  async #close(): Promise<void> {
    if (this.#undos.size > 0) await Promise.allSettled(this.#undos);
    const runtime = this.#runtime;
    const { tree, jobs, ended, registry, spawner, ports, resumed } = runtime;
    const report = (what: string) => (error: unknown) =>
      diagnose(runtime, "error", `session ${this.id}`, `${what}: ${messageOf(error)}`);
    const hasFailed = tree.halted.aborted;
    const unfinished = hasFailed || this.#canGoOn();
    const closed = tree.close();
    this.#turns.close();
    await Promise.all([closed, jobs.close(), spawner.idle(), ended.idle()]);
    await registry.close();
    await ports.shell.close().catch(report("Its processes could not all be ended"));
    // A store that has failed has said so already, and its lease ends with the process.
    await this.#lease.release({ unfinished }).catch(hasFailed ? () => {} : report("It could not be given up"));
    if (resumed || this.#isUsed) return;
    await ports.store.remove(this.id).catch(hasFailed ? () => {} : report("It is empty, and could not be removed"));
  }

  /** Whether any agent has work that waits for no answer. */
  #canGoOn(): boolean {
    const { tree, approvals } = this.#runtime;
    const isAsking = approvals.pending().length > 0;
    return [...tree.loaded].some(({ active, activity }) => active && !(isAsking && activity === "waiting"));
  }

  #child(idOrName: string): Agent {
    const children = [...this.#runtime.agents()].filter((agent) => agent.parent);
    return findAgent(children, idOrName);
  }
}
