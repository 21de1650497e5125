// Turns the entries and events of a session's agents into ACP's updates.
import type { PlanEntry, SessionUpdate, StateUpdate, ToolCallContent, ToolCallUpdate } from "@agentclientprotocol/sdk";
import {
  type AgentSummary,
  type ClientEvent,
  type Entry,
  type LogRecord,
  type Mail,
  type Outcome,
  type SessionClient,
  type ToolCall,
  textOf,
  toolInputs,
} from "@covey/contracts";
import { type CallContext, transcriptOf } from "@covey/services";
import { ChildCalls } from "./child-calls.js";
import { fenced } from "./markdown.js";
import type { Peer } from "./peer.js";
import { stopReasonOf } from "./stop-reason.js";
import { blockOf, describeCall, resultOf, verbatim } from "./tool-calls.js";

const OUTPUT_TAIL = 8000;
const CHUNKS = { text: "agent_message_chunk", reasoning: "agent_thought_chunk" } as const;

type Reply = Extract<Entry, { type: "reply" }>;

interface OpenCall {
  /** A provider may use one id in many replies, so this is not the call's own. */
  toolCallId: string;
  call: ToolCall;
  output: string;
  /** The session in which the client has seen it. */
  shownIn?: string;
  /** The sessions of the children that it made. */
  children?: ToolCallContent[];
}

interface Thread {
  agent: AgentSummary;
  cwd: string;
  /** The last entry that was shown. */
  seq: number;
  messageId?: string;
  /** Of the reply that is arriving. */
  streamed: { text: string; reasoning: string };
  calls: Map<string, OpenCall>;
}

export interface Revealed {
  sessionId: string;
  cwd: string;
  toolCall: ToolCallUpdate;
  /** Call it once the person has answered. */
  end(status: "in_progress" | "failed"): void;
}

export class Transcripts {
  readonly #client: SessionClient;
  readonly #peer: Peer;
  readonly #threads = new Map<string, Thread>();
  readonly #childCalls: ChildCalls;
  #isMuted = false;

  constructor(client: SessionClient, peer: Peer) {
    this.#client = client;
    this.#peer = peer;
    this.#childCalls = new ChildCalls((update) => this.#update(client.state.id, update));
  }

  /** Goes through what is stored. With `quietly` the client has it already, and is told only of children at work. */
  async replay({ quietly }: { quietly: boolean }): Promise<void> {
    const children = new Map<string | null, AgentSummary[]>();
    for (const agent of this.#client.state.agents) {
      const siblings = children.get(agent.parentId) ?? [];
      children.set(agent.parentId, siblings);
      siblings.push(agent);
    }
    const visit = async (agent: AgentSummary): Promise<void> => {
      const isWanted = !agent.parentId || agent.status === "running" || (this.#peer.showsSubagents && !quietly);
      if (!isWanted && (quietly || agent.depth > 1)) return;
      const records = isWanted ? await this.#client.request("log", { agentId: agent.id }) : [];
      await this.#replayAgent(agent, records, children.get(agent.id) ?? [], visit);
    };
    this.#isMuted = quietly;
    for (const root of children.get(null) ?? []) await visit(root);
    this.#isMuted = false;
    if (quietly) for (const thread of this.#threads.values()) this.#announce(thread);
  }

  async #replayAgent(
    agent: AgentSummary,
    records: readonly LogRecord[],
    children: readonly AgentSummary[],
    visit: (child: AgentSummary) => Promise<void>,
  ): Promise<void> {
    const specs = records.flatMap(({ entry }) =>
      entry.type === "created" || entry.type === "changed" ? entry.spec : [],
    );
    const thread = this.#begin(agent, specs.findLast(({ cwd }) => cwd)?.cwd);
    let next = 0;
    for (const { seq, at, entry, standing } of transcriptOf(records)) {
      // A child is shown where it was made: after its call, and before that call's result.
      for (let child = children[next]; child && entry.type === "result"; child = children[++next]) {
        if (child.createdAt > at) break;
        if (standing !== "rewound") await visit(child);
      }
      if (standing !== "rewound") this.#show(thread, seq, entry, true);
    }
    for (const child of children.slice(next)) await visit(child);
    const todos = records.findLast(({ entry }) => entry.type === "note" && entry.name === "todos");
    if (todos) this.#show(thread, todos.seq, todos.entry, true);
    if (records.length === 0 && agent.outcome) this.#ended(thread, agent.outcome);
    else if (agent.status === "running") this.#running(thread);
    thread.seq = records.at(-1)?.seq ?? 0;
  }

  hear(event: ClientEvent): void {
    if (!("agentId" in event)) return;
    const created = event.type === "entry" && event.entry.type === "created" ? event.entry : undefined;
    const thread = this.#thread(event.agentId, created?.spec.cwd);
    if (!thread) return;
    if (event.type === "entry" && event.seq > thread.seq) {
      thread.seq = event.seq;
      if (!created && event.task?.kind === "agent" && event.task.status === "running") this.#running(thread);
      this.#show(thread, event.seq, event.entry, false);
    } else if (event.type === "delta" && event.kind !== "call") this.#chunk(thread, event.kind, event.text);
    else if (event.type === "retry") this.#endMessage(thread);
    else if (event.type === "tool" && !event.output) this.#updateCall(thread, event.call.id, { status: "in_progress" });
    else if (event.type === "tool_output") {
      const open = thread.calls.get(event.callId);
      if (!open) return;
      open.output = (open.output + event.text).slice(-OUTPUT_TAIL);
      this.#updateCall(thread, event.callId, { content: [verbatim(open.output)] });
    }
  }

  /**
   * Where to ask about a call. Clients draw a request on its tool call, and some hang on one that they have not seen, so a
   * hidden child's call is shown now, in the root's session.
   */
  reveal(agentId: string, callId: string, call: Pick<ToolCall, "name" | "input">): Revealed {
    const thread = this.#thread(agentId);
    const ownSession = thread && this.#sessionOf(thread.agent);
    const sessionId = ownSession ?? this.#client.state.id;
    const cwd = thread?.cwd ?? this.#client.state.cwd;
    const known = thread?.calls.get(callId);
    const open: OpenCall = known ?? {
      toolCallId: crypto.randomUUID(),
      call: { type: "call", id: callId, ...call },
      output: "",
    };
    const described = describeCall(call, this.#contextIn(cwd));
    const title = ownSession || !thread ? described.title : `${labelOf(thread.agent)}: ${described.title}`;
    const toolCall = { toolCallId: open.toolCallId, ...described, title, status: "pending" as const };
    if (!open.shownIn) this.#update(sessionId, { sessionUpdate: "tool_call", ...toolCall });
    open.shownIn = sessionId;
    // A call that no model made has no result entry to end it.
    const end = (status: "in_progress" | "failed"): void => {
      const last = known || status === "failed" ? status : "completed";
      if (known && thread?.calls.get(callId) !== known) return;
      this.#update(sessionId, { sessionUpdate: "tool_call_update", toolCallId: open.toolCallId, status: last });
    };
    return { sessionId, cwd, toolCall, end };
  }

  /** For a child that waits for the person, or has had its answer. */
  setState(agentId: string, state: "requires_action" | "running"): void {
    const thread = this.#threads.get(agentId);
    if (thread && this.#client.agent(agentId)?.status === "running") this.#childUpdate(thread.agent, { state });
  }

  #contextIn(cwd: string): CallContext {
    return { cwd, nameOf: (id) => this.#client.agent(id)?.description };
  }

  #thread(agentId: string, cwd?: string): Thread | undefined {
    const known = this.#threads.get(agentId);
    const agent = known ? undefined : this.#client.agent(agentId);
    return known ?? (agent && this.#begin(agent, cwd));
  }

  #begin(agent: AgentSummary, ownCwd: string | undefined): Thread {
    const parent = agent.parentId ? this.#thread(agent.parentId) : undefined;
    const cwd = ownCwd ?? parent?.cwd ?? this.#client.state.cwd;
    const thread: Thread = { agent, cwd, seq: 0, streamed: { text: "", reasoning: "" }, calls: new Map() };
    this.#threads.set(agent.id, thread);
    if (!parent) return thread;
    const open = parent.calls.get(agent.callId ?? "");
    if (!this.#peer.showsSubagents) this.#childCalls.begin(agent, labelOf(agent), open?.toolCallId);
    this.#announce(thread);
    const sessionId = this.#sessionOf(agent);
    if (sessionId && open) {
      open.children = [...(open.children ?? []), { type: "session", sessionId }];
      this.#updateCall(parent, open.call.id, { content: open.children });
    }
    return thread;
  }

  #announce({ agent, cwd }: Thread): void {
    const about = { title: agent.description, description: agent.type, cwd, capabilities: { cancel: {} } };
    this.#childUpdate(agent, { state: "running" }, about);
  }

  #show(thread: Thread, seq: number, entry: Entry, isReplay: boolean): void {
    if (entry.type === "mail") this.#mail(thread, entry.mail, isReplay);
    else if (entry.type === "reply") this.#reply(thread, seq, entry);
    else if (entry.type === "settled") this.#ended(thread, entry.outcome);
    else if (entry.type === "note" && entry.name === "todos") this.#send(thread, planOf(entry.value));
    else if (entry.type === "result") {
      const open = thread.calls.get(entry.callId);
      if (!open) return;
      const { toolCallId, call, children } = open;
      const result = resultOf(call, entry, this.#contextIn(thread.cwd));
      // A child's result is written for its parent's model, and the client has the child's own words.
      if (children) this.#updateCall(thread, entry.callId, { status: result.status });
      else if (!this.#childCalls.has(toolCallId)) this.#updateCall(thread, entry.callId, result);
      thread.calls.delete(entry.callId);
    }
  }

  #mail(thread: Thread, mail: Mail, isReplay: boolean): void {
    const { agent } = thread;
    const { id, kind, content, from, typed, shell, byPerson } = mail;
    const said = (text: string): SessionUpdate => ({
      sessionUpdate: "user_message_chunk",
      messageId: id,
      content: { type: "text", text },
    });
    if (shell && isReplay) {
      this.#send(thread, said(`!${shell.command}`));
      this.#chunk(thread, "text", fenced(shell.output));
      this.#endMessage(thread);
    }
    // Text after the first block is what hooks, reminders and attached files added for the model.
    const blocks = content.filter((block, index) => index === 0 || block.type === "image").map(blockOf);
    if (kind !== "prompt" || (!agent.parentId && !isReplay)) return;
    if (typed) this.#send(thread, said(typed));
    else if (!agent.parentId || byPerson)
      for (const block of blocks)
        this.#send(thread, { sessionUpdate: "user_message_chunk", messageId: id, content: block });
    else {
      const sender = this.#thread(from ?? agent.parentId)?.agent;
      const parties = {
        senderSessionId: sender && this.#sessionOf(sender),
        recipientSessionId: this.#sessionOf(agent),
      };
      this.#send(thread, { sessionUpdate: "session_message", messageId: id, ...parties, content: blocks });
    }
  }

  #reply(thread: Thread, seq: number, { parts, sentBack }: Reply): void {
    const reasoning = parts.flatMap((part) => (part.type === "reasoning" ? part.text : [])).join("");
    for (const [kind, whole] of [
      ["reasoning", reasoning],
      ["text", sentBack ? "" : textOf(parts)],
    ] as const) {
      const sent = thread.streamed[kind];
      if (whole.startsWith(sent)) this.#chunk(thread, kind, whole.slice(sent.length));
    }
    this.#endMessage(thread);
    for (const call of parts.filter((part) => part.type === "call")) {
      const toolCallId = `${thread.agent.id}:${seq}:${call.id}`;
      const described = describeCall(call, this.#contextIn(thread.cwd));
      thread.calls.set(call.id, { toolCallId, call, output: "", shownIn: this.#sessionOf(thread.agent) });
      this.#send(thread, { sessionUpdate: "tool_call", toolCallId, status: "pending", ...described });
      this.#childCalls.progress(thread.agent, described.title);
    }
  }

  #chunk(thread: Thread, kind: "text" | "reasoning", text: string): void {
    if (!text) return;
    thread.streamed[kind] += text;
    thread.messageId ??= crypto.randomUUID();
    const messageId = `${thread.messageId}:${kind}`;
    this.#send(thread, { sessionUpdate: CHUNKS[kind], messageId, content: { type: "text", text } });
  }

  #endMessage(thread: Thread): void {
    thread.messageId = undefined;
    thread.streamed = { text: "", reasoning: "" };
  }

  #running({ agent }: Thread): void {
    this.#childUpdate(agent, { state: "running" });
    this.#childCalls.resume(agent);
  }

  #ended(thread: Thread, outcome: Outcome): void {
    this.#endMessage(thread);
    const stopReason = stopReasonOf(outcome);
    const error = { code: -32603, message: outcome.cause?.message ?? outcome.status };
    this.#childUpdate(
      thread.agent,
      stopReason ? { state: "idle", stopReason } : { state: "idle", stopReason: "error", error },
    );
    this.#childCalls.end(thread.agent, outcome);
  }

  #childUpdate(agent: AgentSummary, state: StateUpdate, about: object = {}): void {
    const sessionId = this.#sessionOf(agent);
    const parent = agent.parentId && this.#threads.get(agent.parentId);
    if (sessionId && parent) this.#send(parent, { sessionUpdate: "subagent_update", sessionId, ...about, state });
  }

  #updateCall(thread: Thread, callId: string, fields: Omit<ToolCallUpdate, "toolCallId">): void {
    const { toolCallId, shownIn } = thread.calls.get(callId) ?? {};
    if (toolCallId && shownIn) this.#update(shownIn, { sessionUpdate: "tool_call_update", toolCallId, ...fields });
  }

  /** Nothing for a child that the client sees only as a tool call. */
  #sessionOf({ id, parentId }: AgentSummary): string | undefined {
    const root = this.#client.state.id;
    return !parentId ? root : this.#peer.showsSubagents ? `${root}/${id}` : undefined;
  }

  #send({ agent }: Thread, update: SessionUpdate): void {
    const sessionId = this.#sessionOf(agent);
    if (sessionId) this.#update(sessionId, update);
  }

  #update(sessionId: string, update: SessionUpdate): void {
    if (!this.#isMuted) this.#peer.update(sessionId, update);
  }
}

function labelOf({ type, description }: AgentSummary): string {
  return `${type} (${description})`;
}

function planOf(value: unknown): SessionUpdate {
  const todos = toolInputs.TodoWrite.shape.todos.safeParse(value).data ?? [];
  const entries = todos.map(({ content, status }): PlanEntry => ({ content, status, priority: "medium" }));
  return { sessionUpdate: "plan", entries };
}
