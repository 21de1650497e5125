// Reads a session from its start to the end of its work, whether that is over or goes on in another process.
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import {
  type AgentSpec,
  type AgentSummary,
  type ClientEvent,
  type Covey,
  codeOf,
  type SessionState,
  type Store,
} from "@covey/contracts";
import { readTree, totalsOf } from "@covey/core";
import { openSpillFile } from "@covey/internal/spill-file";
import { unfinishedAgents } from "../observation/resume.js";
import { follow } from "./follow.js";
import type { RemoteSession } from "./remote-client.js";
import { dial } from "./socket/attach.js";
import { TaskTracker } from "./tasks.js";

const POLL_MS = 250;

export interface WatchedSession {
  /** At least as new as the last event. */
  readonly state: SessionState;
  agent(id: string): AgentSummary | undefined;
  /** Each entry comes once. If the connection is lost, the rest comes from the store. */
  events(): AsyncIterable<ClientEvent>;
}

export async function watchSession(
  { ports: { store }, configuration }: Pick<Covey, "ports" | "configuration">,
  sessionId: string,
): Promise<WatchedSession> {
  const { coveyHome } = configuration.paths;
  const remote = await dial(coveyHome, sessionId, {});
  let source = remote ?? (await readState(store, sessionId));
  let after: string | undefined;
  const agent = (id: string): AgentSummary | undefined => source.agent(id);
  const stored = (): AsyncIterable<ClientEvent> => {
    const newTracker = (): TaskTracker => new TaskTracker(agent, join(coveyHome, "sessions", sessionId));
    return follow({ store, sessionId, on: () => () => {}, newTracker }, { after, closed: AbortSignal.abort() });
  };

  async function* fromStore(): AsyncGenerator<ClientEvent> {
    const { live } = (await store.find(sessionId)) ?? {};
    if (live === undefined) return;
    source = await readState(store, sessionId);
    for await (const event of stored()) {
      // The tree was read first, so a live session may have more agents by now.
      if (event.type === "entry" && !agent(event.agentId)) source = await readState(store, sessionId);
      yield event;
    }
  }

  async function* all(): AsyncGenerator<ClientEvent> {
    if (remote) yield* untilDone(remote);
    // A process with no socket here, such as an app or one on another machine, is followed through the store.
    while (!remote && (await store.find(sessionId))?.live) {
      yield* fromStore();
      if (isIdle(source.state) && source.state.agents[0]?.outcome) break;
      await sleep(POLL_MS);
    }
    yield* fromStore();
  }

  return {
    get state() {
      return source.state;
    },
    agent,
    async *events() {
      for await (const event of all()) {
        if (event.type === "entry") after = event.cursor;
        yield event;
      }
    },
  };
}

/** A session that a person keeps open never closes, so its work is done when no agent runs. */
async function* untilDone(remote: RemoteSession): AsyncGenerator<ClientEvent> {
  const timer = remote.isTask ? undefined : setInterval(() => isIdle(remote.state) && remote.close(), POLL_MS);
  try {
    yield* remote.events();
  } catch (error) {
    // A process that is closing can no longer read its store. This one can.
    if (codeOf(error) === "protocol_version") throw error;
  } finally {
    clearInterval(timer);
  }
}

function isIdle({ agents }: SessionState): boolean {
  return unfinishedAgents(agents).length === 0;
}

async function readState(store: Store, id: string): Promise<Pick<WatchedSession, "state" | "agent">> {
  const agents = await readTree(store, id, { spill: openSpillFile() });
  const [root] = agents;
  const spec: Partial<AgentSpec> = {};
  for (const { entry } of root ? await store.read(id, root.id) : [])
    if (entry.type === "created" || entry.type === "changed") Object.assign(spec, entry.spec);
  const byId = new Map(agents.map((each) => [each.id, each]));
  const state: SessionState = {
    id,
    cwd: spec.cwd ?? "",
    model: root?.model ?? "",
    mode: spec.mode ?? "default",
    tools: spec.prompt?.tools.map(({ name }) => name) ?? [],
    agents,
    totals: totalsOf(agents),
    ...{ mcpServers: [], profiles: [], skills: [], jobs: [], approvals: [], pause: null, shell: null },
  };
  return { state, agent: (agentId) => byId.get(agentId) };
}
