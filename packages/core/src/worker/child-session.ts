import {
  type Agent,
  type AgentSpec,
  type ApprovalAnswer,
  type ApprovalRequest,
  type Configuration,
  CoveyError,
  definePlugin,
  type Host,
  type Middleware,
  type ModelCall,
  type ModelReply,
  type Plugin,
  type SessionEvent,
} from "@covey/contracts";
import { abortController, onAbort, PARENT_HOOKS, untilAborted } from "@covey/internal";
import type { Assignment, Checkout } from "../plugins/remote/ports.js";
import { MOVED } from "../plugins/remote/prompts.js";
import { type FromParent, type Policy, REMOTE, type RunManifest } from "../plugins/remote/protocol.js";
import type { Environment } from "../runtime/environment.js";
import { openSession } from "../runtime/open-session.js";
import { limitIn } from "../runtime/pauses.js";
import { Drain } from "./drain.js";
import { ceilingHere, configurationHere, createLimitCheck, type WorkerLimits } from "./limits.js";
import type { Link } from "./link.js";
import { COPIES, copiesIn, PathMap } from "./path-map.js";
import { callWithReservation } from "./reservations.js";
import { channelStore, earlierHere, logsHere } from "./store.js";
import { RemoteTools } from "./tools.js";

interface ChildSessionOptions {
  environment: Environment;
  limits: WorkerLimits;
  assignment: Assignment;
  manifest: RunManifest;
  link: Link;
  copy: Checkout;
  over: AbortSignal;
}

/** A remote child on one worker: an ordinary session, resumed from the channel, whose root never takes a step. */
export class ChildSession {
  readonly #options: ChildSessionOptions;
  readonly #pathMap: PathMap;
  readonly #tools: RemoteTools;
  readonly #drain: Drain;
  readonly #questions = new Map<string, AbortController>();
  #policy: Policy;
  #configuration: Configuration;
  #host: Host | undefined;

  constructor(options: ChildSessionOptions) {
    const { environment, limits, assignment, manifest, link, copy, over } = options;
    const own = environment.configuration;
    const pathMap = new PathMap(manifest, copy.root, copiesIn([...manifest.log, ...link.records]));
    this.#options = options;
    this.#pathMap = pathMap;
    this.#policy = manifest.terms;
    this.#configuration = configurationHere(own, manifest, manifest.terms);
    this.#tools = new RemoteTools({
      manifest,
      link,
      pathMap,
      terms: () => this.#policy,
      refusal: createLimitCheck(own, limits, pathMap),
    });
    this.#drain = new Drain(assignment.draining, over, environment.ports.clock);
  }

  /** Resolves when the child has ended or is no longer this worker's, or the worker must let go. */
  async run(sessionId: string): Promise<void> {
    const { environment, manifest, link, over } = this.#options;
    const onApproval = manifest.terms.canAsk ? (request: ApprovalRequest) => this.#ask(request) : undefined;
    const onEvent = (event: SessionEvent): void => this.#observe(event);
    const session = await openSession(this.#environment(), { resume: sessionId, onApproval, onEvent });
    try {
      await new Promise<unknown>((resolve, reject) => {
        session.on((event) => event.type === "fatal" && reject(new CoveyError(event.message, REMOTE)));
        link.lost.then(resolve, reject);
        onAbort(over, () => resolve(undefined));
        this.#drain.idle.then(() => this.#host?.flush()).then(resolve, reject);
        session.carryOn().catch(reject);
      });
    } catch (error) {
      if (link.isHeld) throw error;
    } finally {
      await session.close();
      if (this.#host) await environment.ports.files.remove(this.#host.folder);
    }
  }

  get #child(): Agent {
    const [child] = this.#host?.root.children ?? [];
    if (!child) throw new CoveyError("The manifest holds no agent.");
    return child;
  }

  #environment(): Environment {
    const { environment, limits, manifest, link, copy } = this.#options;
    const specHere = (given: AgentSpec): AgentSpec => ({
      ...given,
      cwd: this.#pathMap.here(given.cwd),
      ceiling: ceilingHere(given.ceiling, copy, limits),
    });
    const spec = specHere(manifest.spec);
    const checkpoint = async () => copy.checkpoint(await this.#host?.permissions.deniedFiles(spec));
    const logs = logsHere(manifest, link, spec, this.#pathMap, environment.plugins);
    const store = channelStore(logs, earlierHere(manifest, copy, specHere), link, { ...copy, checkpoint });
    const configuration = (): Configuration => this.#configuration;
    return {
      get configuration() {
        return configuration();
      },
      ports: { ...environment.ports, store },
      isWorker: true,
      plugins: this.#plugins(environment.plugins.filter(({ runsOnWorkers }) => runsOnWorkers !== false)),
      secrets: environment.secrets,
      // The parent saves them.
      saveAllowRules: async () => {},
    };
  }

  #plugins(own: readonly Plugin[]): Plugin[] {
    const routing: Middleware = {
      name: "remote routing",
      tool: this.#tools.route,
      run: (run, next) => (run.agent.parent ? next(run) : untilAborted(run.signal)),
    };
    const reservations: Middleware = {
      name: "reservations",
      phase: "attempt",
      model: (call, next) => (this.#policy.budgeted ? callWithReservation(this.#options.link, call, next) : next(call)),
    };
    const inner = definePlugin({
      name: "covey:worker-limits",
      tools: this.#tools.standIns,
      middleware: [{ name: "worker limits", tool: this.#tools.narrow }],
      required: true,
      setup: (host) => {
        host.provide(PARENT_HOOKS, this.#tools.permissionHooks);
        return { start: () => this.#start(host) };
      },
    });
    const limits: Middleware = { name: "usage limits", model: (call, next) => this.#pauseAtParent(call, next) };
    return [
      definePlugin({ name: "covey:worker", middleware: [limits, this.#drain.middleware, routing, reservations] }),
      ...own,
      inner,
    ];
  }

  /** A usage limit here holds the child in its parent's session, where the person is. */
  async #pauseAtParent(call: ModelCall, next: (call: ModelCall) => Promise<ModelReply>): Promise<ModelReply> {
    for (;;) {
      try {
        return await next(call);
      } catch (error) {
        const pause = limitIn(error, call.request.model.provider, call.host.ports.clock.now());
        if (!pause) throw error;
        await this.#options.link.ask({ for: "pause", pause }, call.signal);
      }
    }
  }

  #start(host: Host): void {
    this.#host = host;
    const child = this.#child;
    const { manifest, link } = this.#options;
    // With a task of its own the root stays in one run, so the child's reports do not wake it.
    host.root.post({ id: "stand-in", kind: "prompt", content: [] });
    COPIES.set(child, this.#pathMap.copies);
    if ([...manifest.log, ...link.records].some(({ entry }) => entry.type === "intent")) {
      const content = [{ type: "text" as const, text: MOVED }];
      child.post({ id: `moved:${this.#pathMap.copies.length}`, kind: "reminder", quiet: true, content });
    }
    this.#hear({ kind: "terms", terms: manifest.terms }, host);
    link.listen((item) => this.#hear(item, host));
  }

  #hear(item: FromParent, { root }: Host): void {
    const child = this.#child;
    if (item.kind === "mail") child.post(item.mail);
    if (item.kind === "stop") child.append({ type: "stop", reason: item.reason });
    if (item.kind !== "terms") return;
    const { terms } = item;
    this.#policy = terms;
    this.#configuration = configurationHere(this.#options.environment.configuration, this.#options.manifest, terms);
    if (root.state.spec.mode !== terms.mode) root.append({ type: "changed", spec: { mode: terms.mode } });
    for (const [name, value] of Object.entries(terms.rootNotes)) root.note(name, value);
    for (const [name, value] of Object.entries(terms.notes)) child.note(name, value);
  }

  #ask({ id, callId, subject }: ApprovalRequest): Promise<ApprovalAnswer> {
    const open = abortController();
    this.#questions.set(id, open);
    return this.#options.link.ask({ for: "approval", callId, subject }, open.signal);
  }

  #observe(event: SessionEvent): void {
    const { link } = this.#options;
    if (event.type === "approval_closed") this.#questions.get(event.requestId)?.abort();
    if (event.type === "delta" || event.type === "retry" || event.type === "denied") link.show({ ...event });
    if (event.type === "tool_output") link.show({ ...event });
    if (event.type !== "tool" || event.output) return;
    const tool = this.#host?.tools().find(({ name }) => name === event.call.name);
    // The parent shows a call that it runs itself.
    if (!tool || !this.#tools.runsAtParent(tool, event.call.input)) link.show({ type: "began", callId: event.call.id });
  }
}
