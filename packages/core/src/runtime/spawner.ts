import { type Agent, type AgentDraft, type AgentSpec, CoveyError, type SpawnRequest } from "@covey/contracts";
import { digest } from "@covey/internal";
import type { LiveAgent } from "../kernel/agent.js";
import { TASK_MAIL } from "../plugins/delegation/messages.js";
import type { Runtime } from "./runtime.js";

/** Makes children. To spawn is to create an agent and send it its first message, in one commit. */
export class Spawner {
  readonly #runtime: Runtime;
  readonly #inProgress = new Map<string, Promise<Agent>>();
  #counted: number | undefined;

  constructor(runtime: Runtime) {
    this.#runtime = runtime;
  }

  async spawn(request: SpawnRequest): Promise<Agent> {
    const { tree, sessionId } = this.#runtime;
    const id = childId(sessionId, request.parent.id, request.key);
    const spawning = tree.agents.get(id) ?? this.#inProgress.get(id) ?? this.#begin(id, request);
    const child = await spawning;
    await tree.durable;
    return child;
  }

  #begin(id: string, request: SpawnRequest): Promise<Agent> {
    const spawning = this.#make(id, request).finally(() => this.#inProgress.delete(id));
    this.#inProgress.set(id, spawning);
    return spawning;
  }

  async #make(id: string, request: SpawnRequest): Promise<Agent> {
    const runtime = this.#runtime;
    this.#assertRoom(request);
    this.#assertServers(request);
    const draft = runtime.drafts.child(id, request);
    const needsKey = request.isolation !== "remote" && !runtime.oneOffKey(request.parent, draft.spec.model);
    if (needsKey) runtime.models.assertUsable(draft.spec.model);
    const spec = await runtime.drafts.finish(draft);
    assertIsolated(request, spec);
    return this.#create(draft, request, spec);
  }

  #create(draft: AgentDraft, request: SpawnRequest, spec: AgentSpec): LiveAgent {
    const { tree, oneOffs } = this.#runtime;
    const { parent } = request;
    // Siblings were drafted side by side, and the parent may have been stopped meanwhile.
    this.#assertRoom(request);
    if (!request.detached) tree.agents.get(parent.id)?.controller?.signal.throwIfAborted();

    const forkAt = request.fork ? parent.state.seq : undefined;
    const child = tree.create(draft.id, { type: "created", parentId: parent.id, spec, forkAt, notes: draft.notes });
    if (!request.detached) this.#counted = (this.#counted ?? 0) + 1;
    const oneOff = request.detached ? undefined : oneOffs.get(parent);
    if (oneOff) oneOffs.set(child, { ...oneOff, model: undefined });
    const text = [...draft.preface, request.prompt].join("\n\n");
    child.post({ id: TASK_MAIL, kind: "prompt", from: parent.id, content: [{ type: "text", text }] });
    return child;
  }

  #assertRoom({ parent, detached }: SpawnRequest): void {
    if (detached && !parent.parent) return;
    const { maxDepth, maxPerSession } = this.#runtime.configuration.settings.subagents;
    if (parent.depth >= maxDepth) {
      throw new CoveyError(`No agent can be started at this depth: subagents.maxDepth is ${maxDepth}.`);
    }
    this.#counted ??= [...this.#runtime.agents()].filter((agent) => agent.parent && !agent.state.spec.detached).length;
    if (this.#counted >= maxPerSession) {
      throw new CoveyError(
        `This session has started ${maxPerSession} agents, which is its limit (subagents.maxPerSession). Do the rest yourself.`,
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

/** A plugin that isolates a child says so under the isolation's name. Without one, the child must not run in place. */
function assertIsolated({ isolation }: SpawnRequest, { extras }: AgentSpec): void {
  if (isolation && !extras[isolation]) throw new CoveyError(`This Covey has no plugin for isolation: "${isolation}".`);
}

/** The same spawn always gives the same id, so one that is repeated after a crash finds its child. */
export function childId(sessionId: string, parentId: string, key: string): string {
  return `a${digest(sessionId, parentId, key)}`;
}
