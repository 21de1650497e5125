import { randomUUID } from "node:crypto";
import {
  type Agent,
  type AgentRef,
  type ApprovalAnswer,
  type ApprovalRequest,
  type ApprovalSubject,
  approvalAnswerSchema,
  CoveyError,
  messageOf,
  type SessionOptions,
} from "@covey/contracts";
import { digest, parseRule } from "@covey/internal";
import type { SessionCore } from "./session-core.js";

/** Starts the id of a request that no later call may take the answer of. */
const DIRECT = "once-";

/** Questions to the root's person. Only the session's owner holds `answer`, so no model can. */
export class Approvals {
  readonly canAsk: boolean;
  readonly #runtime: SessionCore;
  readonly #handler: SessionOptions["onApproval"];
  readonly #pending = new Map<string, { agent: Agent; request: ApprovalRequest; isRestored?: boolean }>();
  readonly #directCalls = new Set<{ agent: Agent; callId: string }>();
  readonly #pauses: boolean;
  /** Whether someone answers while the call waits. */
  readonly #isAttended: boolean;
  #asking = 0;

  constructor(
    runtime: SessionCore,
    { interactive = false, onApproval, pauseForApprovals = false }: SessionOptions<AgentRef>,
  ) {
    this.#runtime = runtime;
    this.#handler = onApproval;
    this.#pauses = pauseForApprovals;
    this.#isAttended = interactive || onApproval !== undefined;
    this.canAsk = this.#isAttended || pauseForApprovals;
  }

  /** Whether any call waits for an answer, and will go on when it comes. */
  get isWaiting(): boolean {
    return this.#asking > 0;
  }

  /** The open requests, if they are to pause the run: no answer is on its way to the call that waits for it. */
  pausing(): ApprovalRequest[] | undefined {
    if (!this.#pauses || this.#asking === 0) return undefined;
    const asked = [...this.#pending].filter(([id, { isRestored }]) => !isRestored && !id.startsWith(DIRECT));
    return asked.length === this.#asking ? asked.map(([, { request }]) => request) : undefined;
  }

  pending(): ApprovalRequest[] {
    return [...this.#pending.values()].map(({ request }) => request);
  }

  /** What unfinished agents had asked before a resume can be answered at once, before they ask again. */
  restore(): void {
    for (const agent of this.#runtime.tree.loaded) {
      const { approvals, runs, stopping } = agent.state;
      if (!agent.active || stopping !== undefined) continue;
      for (const [id, { request, answer }] of approvals) {
        if (answer || id.startsWith(DIRECT)) continue;
        const restored = { agent, request, isRestored: true };
        this.#pending.set(id, restored);
        const isMoot = (): boolean =>
          !approvals.has(id) || agent.state.runs > runs || agent.state.stopping !== undefined;
        const withdraw = (): void => {
          if (this.#pending.get(id) === restored) this.#close(id);
        };
        // The wait fails only when the session closes.
        agent.until(isMoot).then(withdraw, () => {});
      }
    }
  }

  /** Runs a call that no model made. Its id may come again, so no answer that is given during it is kept for later. */
  async during<Result>(agent: Agent, callId: string, call: () => Promise<Result>): Promise<Result> {
    const direct = { agent, callId };
    this.#directCalls.add(direct);
    return call().finally(() => this.#directCalls.delete(direct));
  }

  async ask(agent: Agent, callId: string, subject: ApprovalSubject, signal: AbortSignal): Promise<ApprovalAnswer> {
    const { spec, lastReply, approvals } = agent.state;
    const isDirect = [...this.#directCalls].some((each) => each.agent === agent && each.callId === callId);
    // The subject is part of the id, so that an answer holds for those very arguments.
    const id = isDirect ? `${DIRECT}${randomUUID()}` : digest(agent.id, lastReply?.seq, callId, essenceOf(subject));
    const earlier = approvals.get(id)?.answer;
    if (earlier) return this.#runtime.flush().then(() => earlier);
    // A call that no model made cannot be taken up again after a pause.
    if (!(isDirect ? this.#isAttended : this.canAsk))
      return { decision: "deny", message: "Nobody is there to answer." };

    const origin = { agentId: agent.id, type: spec.type, description: spec.description, depth: agent.depth };
    const request = { id, callId, origin, subject };
    this.#asking++;
    try {
      if (!approvals.has(id)) await agent.append({ type: "asked", request });
      signal.throwIfAborted();
      return await this.#untilAnswered(agent, request, signal);
    } finally {
      this.#asking--;
    }
  }

  async #untilAnswered(agent: Agent, request: ApprovalRequest, signal: AbortSignal): Promise<ApprovalAnswer> {
    const { id, callId } = request;
    const { approvals } = agent.state;
    this.#pending.set(id, { agent, request });
    try {
      this.#runtime.emit({ type: "approval", ...this.#runtime.callLabel(agent, callId), request });
      this.#consultHandler(request);
      await agent.until(() => approvals.get(id)?.answer !== undefined, signal);
      return approvals.get(id)?.answer ?? { decision: "deny" };
    } finally {
      this.#close(id);
    }
  }

  #close(requestId: string): void {
    this.#pending.delete(requestId);
    this.#runtime.emit({ type: "approval_closed", requestId });
  }

  async answer(requestId: string, answer: ApprovalAnswer): Promise<void> {
    const pending = this.#pending.get(requestId);
    if (!pending)
      throw new CoveyError(`No approval "${requestId}" is waiting: it was answered, or its agent has stopped.`, {
        code: "not_waiting",
      });
    const checked = approvalAnswerSchema.safeParse(answer);
    if (!checked.success) throw new CoveyError('An answer must be { decision: "allow" } or { decision: "deny" }.');
    const { rules = [], acceptEdits } = checked.data.decision === "allow" ? checked.data : {};
    for (const rule of rules) parseRule(rule);
    this.#pending.delete(requestId);
    const answered = pending.agent.append({ type: "answered", id: requestId, answer: checked.data });
    const { root } = this.#runtime;
    if (acceptEdits && (root.state.spec.mode ?? "default") === "default")
      root.append({ type: "changed", spec: { mode: "acceptEdits" } });
    await answered;
    // Otherwise the call that waits for the answer says this.
    if (pending.isRestored) this.#close(requestId);
  }

  async #consultHandler(request: ApprovalRequest): Promise<void> {
    if (!this.#handler) return;
    try {
      await this.answer(request.id, await this.#handler(request));
    } catch (error) {
      const message = `The approval handler failed: ${messageOf(error)}`;
      // If this fails too, the request is no longer waiting.
      await this.answer(request.id, { decision: "deny", message }).catch(() => {});
    }
  }
}

/** A question is the same one however it is shown, so that one which an earlier release stored is not asked twice. */
function essenceOf(subject: ApprovalSubject): ApprovalSubject {
  if (subject.kind !== "permission") return subject;
  const { kind, tool, input, reason, rules } = subject;
  return { kind, tool, input, reason, rules };
}
