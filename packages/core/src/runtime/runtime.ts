import { randomUUID } from "node:crypto";
import { join } from "node:path";
import {
  type Agent,
  type AgentRun,
  type Configuration,
  CoveyError,
  type Host,
  type Lease,
  type ModelRef,
  messageOf,
  type Outcome,
  type Ports,
  type SessionEvent,
  type SessionOptions,
  type ToolOutput,
} from "@covey/contracts";
import { redact } from "@covey/internal";
import type { LiveAgent } from "../kernel/agent.js";
import type { Effects } from "../kernel/loop.js";
import { Tree } from "../kernel/tree.js";
import { findProfile } from "../profiles/find.js";
import { Approvals } from "./approvals.js";
import { Drafts, ROOT_ID } from "./drafts.js";
import type { Environment } from "./environment.js";
import { ModelCalls } from "./model-calls.js";
import { Models } from "./models.js";
import { compose, Registry } from "./registry.js";
import { Spawner } from "./spawner.js";
import { Jobs } from "./tasks/jobs.js";
import { OutputFiles } from "./tasks/output-files.js";
import { childNotice } from "./tasks/reports.js";
import { resultOf } from "./tasks/result-of.js";
import { ToolCalls } from "./tool-calls.js";

/** One turn's own model or credential. It is never stored. */
export interface OneOff {
  model?: ModelRef;
  subagentModel?: string;
  credential?: { provider: string; apiKey: string };
}

/** One session's kernel with its plugins around it. Plugins see it as their `Host`. */
export class Runtime implements Host {
  readonly sessionId: string;
  readonly resumed: boolean;
  readonly folder: string;
  readonly environment: Environment;
  readonly ports: Ports;
  readonly tree: Tree;
  readonly models: Models;
  readonly approvals: Approvals;
  readonly registry = new Registry();
  readonly drafts = new Drafts(this);
  readonly jobs = new Jobs(this);
  readonly oneOffs = new Map<Agent, OneOff>();
  readonly #outputFiles = new OutputFiles(this);
  readonly #spawner = new Spawner(this);
  readonly #modelCalls = new ModelCalls(this);
  readonly #toolCalls = new ToolCalls(this);
  readonly #listeners = new Set<(event: SessionEvent) => void>();

  constructor(environment: Environment, sessionId: string, lease: Lease, options: SessionOptions) {
    const { ports, configuration } = environment;
    this.environment = environment;
    this.ports = ports;
    this.sessionId = sessionId;
    this.resumed = options.resume !== undefined;
    this.folder = join(configuration.paths.coveyHome, "sessions", sessionId);
    this.approvals = new Approvals(this, options);
    this.models = new Models(environment);
    this.tree = new Tree({
      sessionId,
      store: ports.store,
      clock: ports.clock,
      lease,
      maxConcurrent: configuration.settings.subagents.maxConcurrent,
      effects: this.#effects(),
      redact: this.redact,
      emit: (event) => this.emit(event),
    });
    this.on((event) => this.#outputFiles.follow(event));
    if (options.onEvent) this.on(options.onEvent);
  }

  get configuration(): Configuration {
    return this.environment.configuration;
  }

  get root(): LiveAgent {
    const root = this.tree.agents.get(ROOT_ID);
    if (!root) throw new CoveyError("The root agent does not exist until a plugin's `start`.");
    return root;
  }

  get canAsk(): boolean {
    return this.approvals.canAsk;
  }

  redact = <T>(value: T): T => redact(value, this.environment.secrets?.() ?? []);
  agent: Host["agent"] = (id) => this.tree.agents.get(id);
  agents: Host["agents"] = () => this.tree.agents.values();
  log: Host["log"] = (agentId) => this.tree.read(agentId);
  tools: Host["tools"] = () => this.registry.tools();
  mcpServers: Host["mcpServers"] = () => this.registry.mcpServers();
  profile: Host["profile"] = (name) => findProfile(this.configuration.profiles, name);
  spawn: Host["spawn"] = (request) => this.#spawner.spawn(request);
  resultOf: Host["resultOf"] = (child, signal) => resultOf(child, signal, this.#outputFiles);
  startJob: Host["startJob"] = (agent, job, work) => this.jobs.start(agent, job, work);
  stopJob: Host["stopJob"] = (agent, jobId) => this.jobs.stop(agent, jobId);
  isOneOff: Host["isOneOff"] = (agent) => this.oneOffs.has(agent);
  describeModel: Host["describeModel"] = (model) => this.#modelCalls.describe(model);
  callModel: Host["callModel"] = (agent, call) => this.#modelCalls.side(agent, call);
  askPerson: Host["askPerson"] = (...question) => this.approvals.ask(...question);

  async callTool(
    agent: Agent,
    name: string,
    input: Record<string, unknown>,
    signal: AbortSignal,
    id = `call_${randomUUID()}`,
  ): Promise<ToolOutput> {
    const context = { agent, key: randomUUID(), signal, wait: <T>(promise: Promise<T>) => promise };
    const output = await this.#toolCalls.call({ type: "call", id, name, input }, context);
    if (output.takes)
      await agent.append({ type: "result", callId: id, content: [], isError: false, takes: output.takes });
    return output;
  }

  modelOf(agent: Agent): ModelRef {
    return this.oneOffs.get(agent)?.model ?? agent.state.spec.model;
  }

  /** A turn's own key goes only to the provider that it was given for. */
  oneOffKey(agent: Agent, model: ModelRef): string | undefined {
    const credential = this.oneOffs.get(agent)?.credential;
    return credential?.provider === model.provider ? credential.apiKey : undefined;
  }

  /** How observers know a call. */
  mirror(agent: Agent, callId: string): { source: "root" | "subagent"; id: string } {
    return agent.parent
      ? { source: "subagent", id: `tool_subagent_${agent.id}_${callId}` }
      : { source: "root", id: callId };
  }

  on(listener: (event: SessionEvent) => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  emit(event: SessionEvent): void {
    for (const listener of this.#listeners) {
      try {
        listener(event);
      } catch (error) {
        // An observer's fault must not become the agent's.
        if (event.type === "diagnostic") continue;
        const message = `A listener threw on a "${event.type}" event: ${messageOf(error)}`;
        this.emit({ type: "diagnostic", diagnostic: { path: "listener", severity: "warning", message } });
      }
    }
  }

  #effects(): Effects {
    return {
      aroundRun: async ({ agent, signal, seat }, takeSteps) => {
        const layers = this.registry.middleware.map((each) => each.run);
        const run = compose<AgentRun, Outcome>(layers, (inner) => takeSteps(inner.signal));
        return run({ agent, host: this, signal, wait: seat.wait });
      },
      beforeSettling: (agent, outcome) => this.#outputFiles.finish(agent, outcome),
      callModel: ({ agent, signal }) => this.#modelCalls.turn(agent, signal),
      callTool: ({ agent, signal }, call, wait) => {
        const key = `${agent.id}:${agent.state.lastReply?.seq}:${call.id}`;
        return this.#toolCalls.call(call, { agent, key, signal, wait });
      },
      effectOf: ({ name }) => {
        const tool = this.registry.tool(name);
        return tool ? (tool.effect ?? "write") : "read";
      },
      notice: (agent, outcome) => {
        this.oneOffs.delete(agent);
        return childNotice(agent, outcome, this);
      },
    };
  }
}
