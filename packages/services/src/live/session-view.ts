import {
  type AgentSummary,
  type ChildWorktree,
  type ClientEvent,
  CoveyError,
  type Display,
  type LogRecord,
  messageOf,
  type Session,
  type SessionClient,
  type SessionState,
  type ToolCall,
} from "@covey/contracts";
import { formatDuration, plural } from "@covey/internal";
import { verdictOf } from "./answers.js";
import { asPrinted, type CallContext, callTitle } from "./call-view.js";
import { type ChildRow, childTree, ENDED_PAGE, MAX_ENDED } from "./child-tree.js";
import { LiveTranscript } from "./live-transcript.js";
import { WorktreeStates } from "./worktree-states.js";

/** Children's transcripts that stay in memory after they were last looked at. */
const KEPT_TRANSCRIPTS = 8;
const KEPT_OUTPUT = 8000;

/** A reply that is not yet whole. */
interface PartialReply {
  text: string;
  reasoning: string;
  action: string;
}

const WRITING = { text: "writing", reasoning: "thinking", call: "preparing a call" };

/** The part of a `SessionClient` that a view needs. */
interface Source extends Pick<SessionClient, "agent" | "on"> {
  readonly state: Pick<SessionState, "agents" | "approvals"> & Partial<Pick<SessionState, "pause" | "cwd">>;
  request(method: "log", params: { agentId: string }): Promise<LogRecord[]>;
  request(method: "worktrees", params: { agentIds: string[] }): Promise<ChildWorktree[]>;
}

/** Folds a session's events into what a view shows. It reads and never acts, and it keeps no timer. */
export class SessionView {
  readonly rootId: string;
  /** Stops watching. */
  readonly close: () => void;
  readonly #client: Source;
  readonly #onChange: () => void;
  readonly #transcripts = new Map<string, LiveTranscript>();
  readonly #partials = new Map<string, PartialReply>();
  /** By agent, its calls in flight. */
  readonly #calls = new Map<string, Map<string, ToolCall>>();
  /** By agent and call, the end of what a running command has printed. */
  readonly #printed = new Map<string, string>();
  /** The folders of children that work elsewhere. */
  readonly #folders = new Map<string, string>();
  /** By agent and call, what the renderers of calls in flight gave. */
  readonly #displays = new Map<string, Display>();
  readonly #endedAt = new Map<string, number>();
  readonly #worktrees: WorktreeStates;
  #endedShown = ENDED_PAGE;
  #agents: readonly AgentSummary[] | undefined;
  #tree: ReturnType<typeof childTree> | undefined;

  constructor(client: Source, onChange: () => void) {
    this.#client = client;
    this.rootId = this.root.id;
    this.#onChange = onChange;
    this.#worktrees = new WorktreeStates((agentIds) => client.request("worktrees", { agentIds }), onChange);
    this.close = client.on((event) => {
      this.#fold(event);
      onChange();
    });
  }

  /** The root, then the others in order of creation. */
  get agents(): readonly AgentSummary[] {
    this.#agents ??= this.#client.state.agents;
    return this.#agents;
  }

  agent(id: string): AgentSummary | undefined {
    return this.#client.agent(id);
  }

  get root(): AgentSummary {
    const [root] = this.agents;
    if (!root) throw new CoveyError("The session has no root agent.");
    return root;
  }

  /** The children to show. `hidden` counts the ended ones that are left out, and `more` says if a page is left. */
  get tree(): { rows: readonly ChildRow[]; hidden: number; more: boolean } {
    this.#tree ??= childTree(this.agents, this.#endedShown, (agent) => this.endedAt(agent));
    return { ...this.#tree, more: this.#tree.hidden > 0 && this.#endedShown < MAX_ENDED };
  }

  /** When its last run ended. For a run from before this view, that is an estimate. */
  endedAt({ id, createdAt, elapsedMs }: AgentSummary): number {
    return this.#endedAt.get(id) ?? createdAt + elapsedMs;
  }

  showMoreEnded(): void {
    this.#endedShown = Math.min(MAX_ENDED, this.#endedShown + ENDED_PAGE);
    this.#tree = undefined;
    this.#onChange();
  }

  /** The child that a call made. A provider may use a call's id again, so the time of the call tells them apart. */
  childOf(parentId: string, callId: string, calledAt: number): AgentSummary | undefined {
    return this.agents.find(
      (agent) => agent.callId === callId && agent.parentId === parentId && agent.createdAt >= calledAt,
    );
  }

  /** Where the worktree that a child has left stands. Starts to read that, if need be, and `onChange` tells when it is there. */
  worktree(child: AgentSummary): ChildWorktree | undefined {
    return this.#worktrees.get(child);
  }

  /** Has worktrees read again, since another process may have landed or pruned them. */
  refreshWorktrees(): void {
    this.#worktrees.refresh();
  }

  /** How its tool shows a call that is running. */
  display(agentId: string, callId: string): Display | undefined {
    return this.#displays.get(`${agentId} ${callId}`);
  }

  /** What has streamed of the reply that an agent is writing. */
  partial(agentId: string): Readonly<PartialReply> | undefined {
    return this.#partials.get(agentId);
  }

  /** The end of what a running command has printed, as a terminal would show it. */
  printed(agentId: string, callId: string): string {
    return asPrinted(this.#printed.get(`${agentId} ${callId}`) ?? "");
  }

  /** What `callView` needs, to put one agent's calls in words. */
  callContext(agentId: string): CallContext {
    const transcript = this.#transcripts.get(agentId);
    return {
      cwd: transcript?.cwd ?? this.#folders.get(agentId) ?? this.#client.state.cwd ?? ".",
      nameOf: (id) => this.agent(id)?.description ?? transcript?.jobName(id),
    };
  }

  /** What an agent is doing, in a few words, or how it ended. */
  action({ id, type, model, status, activity, progress, outcome }: AgentSummary): string {
    if (status === "failed" && outcome?.cause) return `failed: ${outcome.cause.message}`;
    if (status !== "running") {
      const verdict = verdictOf(outcome);
      const ending = verdict ? `verdict: ${verdict.toUpperCase()}` : status;
      return outcome?.warnings?.length ? `${ending}, with a warning` : ending;
    }
    if (this.#client.state.approvals.some(({ origin }) => origin.agentId === id)) return "needs you";
    if (activity === "queued") return "queued";
    const calls = [...(this.#calls.get(id)?.values() ?? [])];
    const call = calls.findLast(({ name }) => name !== "Agent" && name !== "Task");
    if (call) {
      const { title, subject } = callTitle(call, this.callContext(id));
      return `${title} ${subject.slice(0, 200)}`.trim();
    }
    if (calls.length > 0) return `waiting for ${plural(calls.length, "agent")}`;
    const { pause } = this.#client.state;
    const isHeld = pause && activity !== "waiting" && model.startsWith(`${pause.provider}/`);
    if (isHeld && !this.#partials.get(id)?.text) return "paused";
    const idle = activity === "waiting" ? "waiting for its tasks" : "thinking";
    // A workflow's progress has its cost, which a front end gives with its other figures.
    if (type === "workflow" && progress) return progress.replace(/ · \$[\d.]+(?= · |$)/, "");
    return progress ?? this.#partials.get(id)?.action ?? idle;
  }

  /** Starts to load it, if need be. `onChange` tells when it is there. */
  transcript(agentId: string): LiveTranscript {
    const known = this.#transcripts.get(agentId);
    const transcript = known ?? new LiveTranscript((id) => this.#client.agent(id));
    this.#transcripts.delete(agentId);
    this.#transcripts.set(agentId, transcript);
    if (known) return known;

    const children = [...this.#transcripts.keys()].filter((id) => id !== this.rootId);
    for (const id of children.slice(0, -KEPT_TRANSCRIPTS)) this.#transcripts.delete(id);
    this.#load(agentId, transcript);
    return transcript;
  }

  async #load(agentId: string, transcript: LiveTranscript): Promise<void> {
    try {
      transcript.load(await this.#client.request("log", { agentId }));
    } catch (error) {
      transcript.load([]);
      transcript.remark(`The transcript cannot be read: ${messageOf(error)}`, "error");
    }
    this.#onChange();
  }

  #fold(event: ClientEvent): void {
    this.#worktrees.fold(event);
    if (event.type === "entry" || event.type === "activity") this.#agents = this.#tree = undefined;
    if (event.type === "entry") {
      const { agentId, entry, at } = event;
      this.#transcripts.get(agentId)?.add(event);
      if (entry.type === "created" && entry.spec.cwd !== this.#client.state.cwd)
        this.#folders.set(agentId, entry.spec.cwd);
      if (entry.type === "result") this.#printed.delete(`${agentId} ${entry.callId}`);
      if (entry.type === "mail" && entry.mail.shell) this.#printed.delete(`${agentId} ${entry.mail.id}`);
      if (["reply", "settled", "rewound"].includes(entry.type)) this.#partials.delete(agentId);
      if (entry.type === "settled") {
        this.#calls.delete(agentId);
        this.#endedAt.set(agentId, at);
      }
    } else if (event.type === "delta") {
      const partial = this.#partials.get(event.agentId) ?? { text: "", reasoning: "", action: "" };
      if (event.kind !== "call") partial[event.kind] += event.text;
      partial.action = WRITING[event.kind];
      this.#partials.set(event.agentId, partial);
    } else if (event.type === "retry") {
      const action = `retry ${event.attempt} in ${formatDuration(event.delayMs)}: ${event.error}`;
      this.#partials.set(event.agentId, { text: "", reasoning: "", action });
    } else if (event.type === "tool_output") {
      const key = `${event.agentId} ${event.callId}`;
      this.#printed.set(key, ((this.#printed.get(key) ?? "") + event.text).slice(-KEPT_OUTPUT));
    } else if (event.type === "tool") {
      const calls = this.#calls.get(event.agentId) ?? new Map<string, ToolCall>();
      if (event.output) calls.delete(event.id);
      else calls.set(event.id, event.call);
      this.#calls.set(event.agentId, calls);
      if (event.display) this.#displays.set(`${event.agentId} ${event.call.id}`, event.display);
      else this.#displays.delete(`${event.agentId} ${event.call.id}`);
    }
  }
}

/** @deprecated Use `new SessionView(sessionClient(covey, session), onChange)`. */
export class SessionWatch extends SessionView {
  readonly session: Session;

  constructor(session: Session, onChange: () => void) {
    const source: Source = {
      state: {
        get agents() {
          return session.agents();
        },
        get approvals() {
          return session.approvals();
        },
      },
      agent: (id) => session.agent(id),
      on: (listener) => session.on(listener),
      request: (async (method: string, { agentId }: { agentId: string }) =>
        method === "log" ? session.log(agentId) : []) as Source["request"],
    };
    super(source, onChange);
    this.session = session;
  }
}
