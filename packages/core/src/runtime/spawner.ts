import {
  type Agent,
  type AgentDraft,
  type AgentSpec,
  CoveyError,
  type Isolation,
  messageOf,
  type SpawnRequest,
} from "@covey/contracts";
import { childId, delegationDepth, diagnose, linkedController, onlyDelegates } from "@covey/internal";
import type { LiveAgent } from "../kernel/agent.js";
import { movedTo } from "../prompts/reminders.js";
import type { Drafts } from "./drafts.js";
import { switchesSeenBy } from "./model-switches.js";
import type { SessionCore } from "./session-core.js";
import { TASK_MAIL } from "./tasks/tasks.js";

/** Makes children. To spawn is to create an agent and send it its first message, in one commit. */
export class Spawner {
  readonly #runtime: SessionCore;
  readonly #drafts: Drafts;
  readonly #inProgress = new Map<string, Promise<Agent>>();
  #counted: number | undefined;

  constructor(runtime: SessionCore, drafts: Drafts) {
    this.#drafts = drafts;
    this.#runtime = runtime;
  }

  async spawn(request: SpawnRequest): Promise<Agent> {
    const { tree, sessionId } = this.#runtime;
    const id = childId(sessionId, request.parent.id, request.key);
    const known = tree.agents.get(id);
    if (known && request.context) this.#runtime.contexts.set(known, request.context);
    const spawning = known ?? this.#inProgress.get(id) ?? this.#begin(id, request);
    const child = await spawning;
    await tree.durable;
    return child;
  }

  /** Resolves when no child is being made, so that a close leaves nothing half made. */
  async idle(): Promise<void> {
    await Promise.allSettled(this.#inProgress.values());
  }

  #begin(id: string, request: SpawnRequest): Promise<Agent> {
    const isolation = request.isolation ?? request.profile.isolation;
    const making = isolation ? this.#makeIsolated(id, { ...request, isolation }) : this.#make(id, request);
    const spawning = making.finally(() => this.#inProgress.delete(id));
    this.#inProgress.set(id, spawning);
    return spawning;
  }

  /** An isolation may take minutes to make, and a close waits for it. */
  #makeIsolated(id: string, request: SpawnRequest): Promise<Agent> {
    const { controller, unlink } = linkedController(this.#runtime.tree.halted, request.signal);
    return this.#make(id, { ...request, signal: controller.signal }).finally(unlink);
  }

  async #make(id: string, request: SpawnRequest): Promise<Agent> {
    const runtime = this.#runtime;
    this.#assertRoom(request);
    this.#assertServers(request);
    const draft = this.#drafts.child(id, request);
    const kind = runtime.isolations().find(({ name }) => name === request.isolation);
    let isIsolated = false;
    try {
      const spec = await this.#drafts.finish(draft, async () => {
        this.#assertRunnable(draft, request, kind);
        if (kind) await this.#isolate(draft, kind);
        isIsolated = true;
      });
      return this.#create(draft, request, spec);
    } catch (error) {
      if (isIsolated && kind) await this.#discard(draft, kind);
      throw error;
    }
  }

  /** Comes before the isolation, which may be costly to make. */
  #assertRunnable(
    { spec }: AgentDraft,
    { isolation, parent, profile, check }: SpawnRequest,
    kind: Isolation | undefined,
  ): void {
    const runtime = this.#runtime;
    // `prepare` middleware that isolates a child itself says so in its extras. With neither, it must not run in place.
    if (isolation && !kind && !spec.extras[isolation])
      throw new CoveyError(`This Covey has no plugin for isolation: "${isolation}".`);
    if ((check?.trim() || profile.check) && !spec.extras.checks)
      throw new CoveyError("This Covey has no plugin that runs checks.");
    if (kind?.driver && spec.driver && spec.driver !== kind.driver)
      throw new CoveyError(`An agent with the driver "${spec.driver}" cannot have isolation: "${isolation}".`);
    spec.driver ??= kind?.driver;
    if (spec.driver && runtime.registry.driver(spec.driver).onlyDelegates) spec.extras.onlyDelegates = true;
    if (runtime.needsModel(spec) && !runtime.oneOffKey(parent, spec.model)) runtime.models.assertUsable(spec.model);
  }

  /** Siblings share a system prompt, which names the parent's folder. So a child that was moved must be told. */
  async #isolate(draft: AgentDraft, kind: Isolation): Promise<void> {
    const before = draft.spec.cwd;
    await kind.prepare(draft, this.#runtime);
    const { spec, preface } = draft;
    // A kind's own driver may take the child somewhere else again.
    if (spec.cwd !== before && !kind.driver && !preface.some((text) => text.includes(spec.cwd)))
      preface.push(movedTo(spec.cwd));
  }

  async #discard(draft: AgentDraft, kind: Isolation): Promise<void> {
    try {
      await kind.discard?.(draft, this.#runtime);
    } catch (error) {
      const message = `The ${kind.name} isolation of a child that never started could not be removed: ${messageOf(error)}`;
      diagnose(this.#runtime, "warning", `agent ${draft.id}`, message);
    }
  }

  #create(draft: AgentDraft, request: SpawnRequest, spec: AgentSpec): LiveAgent {
    const { tree, oneOffs } = this.#runtime;
    const { parent } = request;
    // Siblings were drafted side by side, and the parent may have been stopped meanwhile.
    this.#assertRoom(request);
    if (isCounted(request, parent)) tree.agents.get(parent.id)?.controller?.signal.throwIfAborted();

    const forkAt = request.fork ? parent.state.seq : undefined;
    const history = request.history?.length && { history: request.history.map(({ role, text }) => ({ role, text })) };
    const notes = { ...draft.notes, ...switchesSeenBy(parent) };
    const created = { parentId: parent.id, spec, forkAt, notes, ...(history || {}) };
    const child = tree.create(draft.id, { type: "created", ...created });
    if (draft.context) this.#runtime.contexts.set(child, draft.context);
    if (isCounted(request, parent)) this.#counted = (this.#counted ?? 0) + 1;
    const oneOff = request.detached ? undefined : oneOffs.get(parent);
    if (oneOff) oneOffs.set(child, { ...oneOff, model: undefined });
    const text = [...draft.preface, request.prompt].join("\n\n");
    child.post({
      id: TASK_MAIL,
      kind: "prompt",
      from: parent.id,
      content: [{ type: "text", text }, ...(request.attachments ?? [])],
    });
    return child;
  }

  #assertRoom({ parent, detached }: SpawnRequest): void {
    if (detached && !parent.parent) return;
    const { maxDepth, maxPerSession } = this.#runtime.configuration.settings.subagents;
    if (delegationDepth(parent) >= maxDepth) {
      throw new CoveyError(`No agent can be started at this depth: subagents.maxDepth is ${maxDepth}.`);
    }
    this.#counted ??= [...this.#runtime.agents()].filter(
      ({ parent, state }) => parent && isCounted(state.spec, parent),
    ).length;
    if (this.#counted >= maxPerSession) {
      throw new CoveyError(
        `This session has started ${maxPerSession} agents, which is its limit (subagents.maxPerSession). Do the rest yourself.`,
        { code: "max_per_session" },
      );
    }
  }

  #assertServers({ profile }: SpawnRequest): void {
    for (const name of profile.mcpServers ?? []) {
      const isUp = this.#runtime.mcpServers().some((server) => server.name === name && server.status === "connected");
      if (!isUp) throw new CoveyError(`Required MCP server is not connected: ${name}`);
    }
  }
}

/** Whether a child is an agent's doing, and not that of code which stands outside the limits. */
function isCounted({ detached }: { detached?: boolean }, parent: Agent): boolean {
  return !detached || onlyDelegates(parent.state.spec);
}
