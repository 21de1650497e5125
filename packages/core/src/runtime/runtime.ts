import { randomUUID } from "node:crypto";
import { join } from "node:path";
import type { AgentRef, AgentSpec, Permissions, Tasks } from "@covey/contracts";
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
import { cursorAfter, diagnose, findProfile, LAST_CURSOR, MODEL_CALLS, redact } from "@covey/internal";
import { AUTHORITY_NOTES, createPermissions } from "../authority/index.js";
import type { LiveAgent } from "../kernel/agent.js";
import type { Effects } from "../kernel/effects.js";
import { Tree } from "../kernel/tree.js";
import { Approvals } from "./approvals.js";
import { Contexts } from "./contexts.js";
import { Drafts, ROOT_ID } from "./drafts.js";
import { DRIVER_ANSWER, DriverTurn } from "./drivers.js";
import { EndedChildren } from "./ended/ended-children.js";
import type { Environment } from "./environment.js";
import { ESCALATION, Escalations } from "./escalation.js";
import { PluginExtensions } from "./extensions.js";
import { handOff } from "./hand-off.js";
import { compose } from "./middleware.js";
import { ModelCalls } from "./model-calls.js";
import { followSwitches, MODEL_SWITCHES } from "./model-switches.js";
import { Models } from "./models.js";
import { Pauses } from "./pauses.js";
import { Registry } from "./registry.js";
import { restate } from "./restate.js";
import type { OneOff, SessionCore } from "./session-core.js";
import { sessionShell } from "./session-shell.js";
import { Spawner } from "./spawner.js";
import { totalsOfTree } from "./summaries.js";
import { Jobs } from "./tasks/jobs.js";
import { TASK_NOTES } from "./tasks/notes.js";
import { OutputFiles } from "./tasks/output-files.js";
import { childNotice } from "./tasks/reports.js";
import { resultOf } from "./tasks/result-of.js";
import { createTasks } from "./tasks/tasks.js";
import { ToolCalls } from "./tool-calls.js";

/** One session's kernel with its plugins around it. Plugins see it as their `Host`. */
export class Runtime implements SessionCore {
  readonly sessionId: string;
  readonly resumed: boolean;
  readonly folder: string;
  readonly environment: Environment;
  readonly ports: Ports;
  readonly tree: Tree;
  readonly ended: EndedChildren;
  readonly models: Models;
  readonly approvals: Approvals;
  readonly pauses: Pauses;
  readonly contexts: Contexts;
  readonly permissions: Permissions;
  readonly tasks: Tasks = createTasks(this);
  readonly escalations = new Escalations();
  readonly registry: Registry = new Registry(
    this,
    {
      tools: [this.escalations.tool()],
      notes: [...AUTHORITY_NOTES, ...TASK_NOTES, ESCALATION, DRIVER_ANSWER, MODEL_SWITCHES],
    },
    new PluginExtensions(this),
  );
  readonly drafts = new Drafts(this);
  readonly spawner = new Spawner(this, this.drafts);
  readonly jobs = new Jobs(this);
  readonly oneOffs = new Map<Agent, OneOff>();
  readonly #outputFiles = new OutputFiles(this);
  readonly #modelCalls = new ModelCalls(this);
  readonly #toolCalls = new ToolCalls(this);
  readonly #listeners = new Set<(event: SessionEvent) => void>();

  constructor(environment: Environment, sessionId: string, lease: Lease, options: SessionOptions<AgentRef>) {
    const { ports, configuration } = environment;
    this.environment = environment;
    this.ports = { ...ports, shell: sessionShell(ports.shell, sessionId) };
    this.sessionId = sessionId;
    this.resumed = options.resume !== undefined;
    this.folder = join(configuration.paths.coveyHome, "sessions", sessionId);
    this.contexts = new Contexts(options.context);
    this.approvals = new Approvals(this, options);
    this.pauses = new Pauses(this, options.waitForLimits === true);
    this.permissions = createPermissions(
      this,
      (rules) => environment.saveAllowRules(rules),
      (agent) => this.contexts.of(agent),
    );
    this.models = new Models(environment);
    this.ended = new EndedChildren(this, lease, environment);
    this.tree = new Tree({
      sessionId,
      store: ports.store,
      clock: ports.clock,
      lease,
      maxConcurrent: configuration.settings.subagents.maxConcurrent,
      delaysCommits: environment.delaysCommits,
      effects: this.#effects(),
      redact: this.redact,
      emit: (event) => this.emit(event),
      ended: (child) => this.ended.add(child),
    });
    this.provide(MODEL_CALLS, this.#modelCalls);
    this.provide(LAST_CURSOR, () => cursorAfter(ports.store, sessionId, this.tree.stored));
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

  totals = totalsOfTree(this);
  redact = <T>(value: T): T => redact(value, this.environment.secrets?.() ?? []);
  agent: Host["agent"] = (id) => this.tree.agents.get(id);
  agents: Host["agents"] = () => this.tree.agents.values();
  log: Host["log"] = (agentId) => this.tree.read(agentId);
  tools: Host["tools"] = () => this.registry.tools();
  mcpServers: Host["mcpServers"] = () => this.registry.mcpServers();
  isolations: Host["isolations"] = () => this.registry.isolations;
  notes: Host["notes"] = () => this.registry.notes;
  provide: Host["provide"] = (service, value) => this.registry.provide(service, value);
  use: Host["use"] = (service) => this.registry.use(service);
  restate: Host["restate"] = (agent, maxBytes) => restate(agent, this.registry.sections, this, maxBytes);
  pause: Host["pause"] = (agent, pause, signal) => this.pauses.hold(agent, pause, signal);
  flush: Host["flush"] = () => this.tree.durable;
  profile: Host["profile"] = (name) => findProfile(this.configuration.profiles, name);
  spawn: Host["spawn"] = (request) => this.spawner.spawn(request);
  handOff: Host["handOff"] = (agent, profile) => handOff(this, this.drafts, agent, profile);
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
    const output = await this.approvals.during(agent, id, () =>
      this.#toolCalls.call({ type: "call", id, name, input }, context),
    );
    if (output.takes)
      await agent.append({ type: "result", callId: id, content: [], isError: false, takes: output.takes });
    return output;
  }

  runStep: Host["runStep"] = (...step) => this.#toolCalls.step(...step);

  resolveModel(text: string, agent: Agent): ModelRef {
    const model = this.models.resolve(text, this.modelOf(agent));
    if (!this.oneOffKey(agent, model)) this.models.assertUsable(model);
    return model;
  }

  needsModel({ driver }: Pick<AgentSpec, "driver">): boolean {
    return !driver || this.registry.driver(driver).needsModel === true;
  }

  modelOf(agent: Agent): ModelRef {
    return this.oneOffs.get(agent)?.model ?? agent.state.spec.model;
  }

  oneOffKey(agent: Agent, model: ModelRef): string | undefined {
    const credential = this.oneOffs.get(agent)?.credential;
    return credential?.provider === model.provider ? credential.apiKey : undefined;
  }

  callLabel(agent: Agent, callId: string): { source: "root" | "subagent"; id: string } {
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
        diagnose(this, "warning", "listener", message);
      }
    }
  }

  #effects(): Effects {
    const effects: Effects = {
      aroundRun: async ({ agent, signal, slot }, takeSteps) => {
        await followSwitches(this, agent);
        const drive = async ({ signal }: AgentRun): Promise<Outcome> => {
          const { driver } = agent.state.spec;
          if (!driver) return takeSteps(signal);
          const turn = new DriverTurn(this.registry.driver(driver), { agent, signal, slot }, effects, this);
          return turn.take(() => takeSteps(signal));
        };
        const layers = this.registry.middleware.map((each) => each.run);
        const run = compose<AgentRun, Outcome>(layers, drive);
        return run({ agent, host: this, context: this.contexts.of(agent), signal, wait: slot.wait });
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
        if (agent.parent && !agent.state.spec.detached) this.contexts.forget(agent);
        return childNotice(agent, outcome, this);
      },
    };
    return effects;
  }
}
