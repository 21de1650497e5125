import {
  type Agent,
  type ApprovalAnswer,
  type ApprovalRequest,
  type Configuration,
  CoveyError,
  definePlugin,
  type Host,
  type Middleware,
  type Plugin,
  type SessionEvent,
  type Shell,
} from "@covey/contracts";
import { abortController, onAbort, untilAborted } from "@covey/internal";
import type { Assignment, Copy } from "../plugins/remote/ports.js";
import { MOVED } from "../plugins/remote/prompts.js";
import { type FromParent, type Order, REMOTE, type Terms } from "../plugins/remote/protocol.js";
import type { Environment } from "../runtime/environment.js";
import { openSession } from "../runtime/open-session.js";
import { Drain } from "./drain.js";
import { ceilingHere, configurationHere, objector, type WorkerLimits } from "./limits.js";
import type { Link } from "./link.js";
import { callOnLoan } from "./loans.js";
import { COPIES_NOTE, Places } from "./path-map.js";
import { channelStore, logsHere } from "./store.js";
import { RemoteTools } from "./tools.js";

/** These do their work around the whole run, on the parent's side. */
const PARENTS_PLUGINS = new Set(["covey:review", "covey:tracing"]);

interface Setting {
  environment: Environment;
  limits: WorkerLimits;
  assignment: Assignment;
  order: Order;
  link: Link;
  copy: Copy;
  over: AbortSignal;
}

/** A child's stay on one worker: an ordinary session, resumed from the channel, whose root never takes a step. */
export class Visit {
  readonly #setting: Setting;
  readonly #places: Places;
  readonly #tools: RemoteTools;
  readonly #drain: Drain;
  readonly #questions = new Map<string, AbortController>();
  #terms: Terms;
  #configuration: Configuration;
  #host: Host | undefined;

  constructor(setting: Setting) {
    const { environment, limits, assignment, order, link, copy, over } = setting;
    const own = environment.configuration;
    const earlier = [...order.log, ...link.records]
      .map(({ entry }) => entry)
      .findLast((entry) => entry.type === "note" && entry.name === COPIES_NOTE);
    const places = new Places(order, copy.root, earlier?.type === "note" ? (earlier.value as string[]) : []);
    this.#setting = setting;
    this.#places = places;
    this.#terms = order.terms;
    this.#configuration = configurationHere(own, order, order.terms);
    this.#tools = new RemoteTools({
      order,
      link,
      places,
      terms: () => this.#terms,
      objection: objector(own, limits, places),
    });
    this.#drain = new Drain(assignment.draining, over, environment.ports.clock);
  }

  /** Resolves when the child has ended or is no longer this worker's, or the worker must let go. */
  async run(sessionId: string): Promise<void> {
    const { environment, order, link, over } = this.#setting;
    const onApproval = order.terms.canAsk ? (request: ApprovalRequest) => this.#ask(request) : undefined;
    const onEvent = (event: SessionEvent): void => this.#observe(event);
    const session = await openSession(this.#environment(sessionId), { resume: sessionId, onApproval, onEvent });
    try {
      await new Promise<unknown>((resolve, reject) => {
        session.on((event) => event.type === "fatal" && reject(new CoveyError(event.message, REMOTE)));
        link.lost.then(resolve, reject);
        onAbort(over, () => resolve(undefined));
        this.#drain.idle.then(() => this.#child.until(() => true)).then(resolve, reject);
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
    if (!child) throw new CoveyError("The order holds no agent.");
    return child;
  }

  #environment(sessionId: string): Environment {
    const { environment, limits, order, link, copy } = this.#setting;
    const spec = { ...order.spec, cwd: this.#places.cwd, ceiling: ceilingHere(order, copy, limits) };
    const store = channelStore(logsHere(order, link, spec, this.#places), link, copy);
    const configuration = (): Configuration => this.#configuration;
    return {
      get configuration() {
        return configuration();
      },
      ports: { ...environment.ports, store, shell: ownedBy(sessionId, environment.ports.shell) },
      plugins: this.#plugins(environment.plugins.filter(({ name }) => !PARENTS_PLUGINS.has(name))),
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
    const loans: Middleware = {
      name: "loans",
      model: (call, next) => (this.#terms.budgeted ? callOnLoan(this.#setting.link, call, next) : next(call)),
    };
    const inner = definePlugin({
      name: "covey:worker-limits",
      tools: this.#tools.standIns,
      middleware: [{ name: "worker limits", tool: this.#tools.narrow }],
      setup: (host) => ({ start: () => this.#start(host) }),
    });
    const lending = definePlugin({ name: "covey:loans", middleware: [loans] });
    return [
      definePlugin({ name: "covey:worker", middleware: [this.#drain.middleware, routing] }),
      ...own.flatMap((plugin) => (plugin.name === "covey:budget" ? [lending, plugin] : [plugin])),
      inner,
    ];
  }

  #start(host: Host): void {
    this.#host = host;
    const child = this.#child;
    const { order, link } = this.#setting;
    // With a task of its own the root stays in one run, so the child's reports do not wake it.
    host.root.post({ id: "stand-in", kind: "prompt", content: [] });
    child.note(COPIES_NOTE, this.#places.copies);
    if ([...order.log, ...link.records].some(({ entry }) => entry.type === "intent")) {
      const content = [{ type: "text" as const, text: MOVED }];
      child.post({ id: `moved:${this.#places.copies.length}`, kind: "reminder", quiet: true, content });
    }
    this.#hear({ kind: "terms", terms: order.terms }, host);
    link.listen((item) => this.#hear(item, host));
  }

  #hear(item: FromParent, { root }: Host): void {
    const child = this.#child;
    if (item.kind === "mail") child.post(item.mail);
    if (item.kind === "stop") child.append({ type: "stop", reason: item.reason });
    if (item.kind !== "terms") return;
    const { terms } = item;
    this.#terms = terms;
    this.#configuration = configurationHere(this.#setting.environment.configuration, this.#setting.order, terms);
    if (root.state.spec.mode !== terms.mode) root.append({ type: "changed", spec: { mode: terms.mode } });
    for (const [name, value] of Object.entries(terms.rootNotes)) root.note(name, value);
    for (const [name, value] of Object.entries(terms.notes)) child.note(name, value);
  }

  #ask({ id, callId, subject }: ApprovalRequest): Promise<ApprovalAnswer> {
    const open = abortController();
    this.#questions.set(id, open);
    return this.#setting.link.ask({ for: "approval", callId, subject }, open.signal);
  }

  #observe(event: SessionEvent): void {
    const { link } = this.#setting;
    if (event.type === "approval_closed") this.#questions.get(event.requestId)?.abort();
    if (event.type === "delta" || event.type === "retry" || event.type === "denied") link.show({ ...event });
    if (event.type !== "tool" || event.output) return;
    const tool = this.#host?.tools().find(({ name }) => name === event.call.name);
    // The parent shows a call that it runs itself.
    if (!tool || !this.#tools.isBorrowed(tool, event.call.input)) link.show({ type: "began", callId: event.call.id });
  }
}

/** Sessions on one worker share a shell, and one that closes must end only its own processes. */
function ownedBy(sessionId: string, shell: Shell): Shell {
  return {
    run: (command) => shell.run({ ...command, owner: `${sessionId}:${command.owner}` }),
    release: (owner) => shell.release(`${sessionId}:${owner}`),
    sandboxStatus: () => shell.sandboxStatus(),
    close: async () => {},
  };
}
