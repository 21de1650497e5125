import { randomUUID } from "node:crypto";
import {
  type Agent,
  type Block,
  CoveyError,
  type DelegateOptions,
  type Lease,
  modelName,
  type Outcome,
  PERMISSION_MODES,
  type RunResult,
  type SendOptions,
  type Session,
} from "@covey/contracts";
import { abortController, onAbort } from "@covey/internal";
import type { z } from "zod";
import { sendMessage } from "../plugins/delegation/messages.js";
import { delegate, typedAnswer } from "./delegate.js";
import { ROOT_ID } from "./drafts.js";
import type { Escalations } from "./escalation.js";
import { jsonSchemaOf } from "./offers.js";
import { rewind, rewindPoints } from "./rewind.js";
import type { Runtime } from "./runtime.js";
import { summaryOf, totalsOf } from "./summaries.js";
import { BACKGROUND_NOTE } from "./tasks/background.js";
import { findAgent } from "./tasks/find.js";
import { Turns } from "./turns.js";

type AskOptions = Omit<DelegateOptions, "outputSchema">;

/** A session as apps see it. */
export class LiveSession implements Session {
  readonly id: string;
  onClosed: (() => void) | undefined;
  readonly #runtime: Runtime;
  readonly #lease: Lease;
  readonly #turns: Turns;
  readonly #escalations: Escalations;
  #closing: Promise<void> | undefined;

  constructor(runtime: Runtime, lease: Lease, escalations: Escalations) {
    this.id = runtime.sessionId;
    this.#runtime = runtime;
    this.#lease = lease;
    this.#escalations = escalations;
    this.#turns = new Turns(runtime, lease);
  }

  send(prompt: string | Block[], options: SendOptions = {}): Promise<RunResult> {
    return this.#turns.send(prompt, options);
  }

  carryOn: Session["carryOn"] = (options = {}) => this.#turns.carryOn(options);
  interrupt: Session["interrupt"] = () => this.#turns.interrupt();

  delegate(options: DelegateOptions): Promise<Outcome & { agentId: string }> {
    this.#turns.entitle(options.prompt).catch(() => {});
    return delegate(this.#runtime, this.#escalations, options);
  }

  ask<T>(options: AskOptions & { schema: z.ZodType<T> }): Promise<T>;
  ask(options: AskOptions): Promise<string>;
  async ask({ schema, ...options }: AskOptions & { schema?: z.ZodType }): Promise<unknown> {
    const outputSchema = schema && jsonSchemaOf(schema);
    return typedAnswer(await delegate(this.#runtime, this.#escalations, { ...options, outputSchema }, schema), schema);
  }

  callTool: Session["callTool"] = async (name, input, { signal, callId } = {}) => {
    const { root, tree } = this.#runtime;
    const controller = abortController();
    const cancels = [tree.halted, signal].map((each) => each && onAbort(each, () => controller.abort(each.reason)));
    try {
      tree.resume();
      return await this.#runtime.callTool(root, name, input, controller.signal, callId);
    } finally {
      for (const cancel of cancels) cancel?.();
    }
  };

  on: Session["on"] = (listener) => this.#runtime.on(listener);
  agents: Session["agents"] = () => [...this.#runtime.tree.agents.values()].map(summaryOf);
  log: Session["log"] = (agentId) => this.#runtime.log(agentId);
  totals: Session["totals"] = () => totalsOf(this.agents());
  approvals: Session["approvals"] = () => this.#runtime.approvals.pending();
  answer: Session["answer"] = (requestId, answer) => this.#runtime.approvals.answer(requestId, answer);
  rewindPoints: Session["rewindPoints"] = () => rewindPoints(this.#runtime);

  agent: Session["agent"] = (id) => {
    const agent = this.#runtime.tree.agents.get(id);
    return agent && summaryOf(agent);
  };

  jobs: Session["jobs"] = () =>
    [...this.#runtime.agents()].flatMap(({ id, state }) =>
      [...state.jobs.values()].map((job) => ({ ...job, agentId: id })),
    );

  describe: Session["describe"] = () => {
    const { model, mode = "default", prompt } = this.#runtime.root.state.spec;
    const level = model.level ? `$${model.level}` : "";
    return { model: modelName(model) + level, mode, prompt, mcpServers: this.#runtime.mcpServers() };
  };

  contextWindow: Session["contextWindow"] = async () =>
    (await this.#runtime.describeModel(this.#runtime.root.state.spec.model)).contextWindow;

  message: Session["message"] = async (agentId, text) => {
    const child = this.#child(agentId);
    this.#runtime.tree.resume();
    return sendMessage(child, { id: randomUUID(), text });
  };

  stop: Session["stop"] = async (taskId) => {
    const owner = [...this.#runtime.agents()].find(({ state }) => state.jobs.has(taskId));
    if (owner) await this.#runtime.stopJob(owner, taskId);
    else await (taskId === ROOT_ID ? this.#runtime.root : this.#child(taskId)).stop("It was stopped by the user.");
  };

  moveToBackground: Session["moveToBackground"] = async (agentId) => {
    const child = this.#child(agentId);
    if (this.#runtime.isOneOff(child)) {
      throw new CoveyError("This turn uses a one-off model or credential, which background work would outlive.");
    }
    if (child.active && !child.state.spec.detached) await child.note(BACKGROUND_NOTE, true);
  };

  setModel: Session["setModel"] = async (text) => {
    const { root, models } = this.#runtime;
    const model = models.resolve(text);
    models.assertUsable(model);
    await root.append({ type: "changed", spec: { model } });
  };

  setMode: Session["setMode"] = async (mode) => {
    if (!PERMISSION_MODES.includes(mode))
      throw new CoveyError(`"${mode}" is not one of ${PERMISSION_MODES.join(", ")}.`);
    await this.#runtime.root.append({ type: "changed", spec: { mode } });
  };

  rewind: Session["rewind"] = (seq) => this.#runtime.tree.whilePaused(() => rewind(this.#runtime, seq));

  close(): Promise<void> {
    this.#closing ??= this.#close().finally(this.onClosed);
    return this.#closing;
  }

  async #close(): Promise<void> {
    const { tree, jobs, registry, ports, resumed } = this.#runtime;
    const closed = tree.close();
    this.#turns.close();
    await Promise.all([closed, jobs.close()]);
    await registry.close();
    await Promise.allSettled([...tree.agents.keys()].map((id) => ports.shell.release(id)));
    const isUnused = !resumed && tree.agents.size <= 1 && !tree.agents.get(ROOT_ID)?.state.prompted;
    // A store that has failed has said so already, and its lease ends with the process.
    await this.#lease.release().catch(() => {});
    if (isUnused) await ports.store.remove(this.id).catch(() => {});
  }

  #child(idOrName: string): Agent {
    const children = [...this.#runtime.agents()].filter((agent) => agent.parent);
    return findAgent(children, idOrName);
  }
}
