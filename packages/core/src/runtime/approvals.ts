import {
  type Agent,
  type ApprovalAnswer,
  type ApprovalRequest,
  type ApprovalSubject,
  approvalAnswerSchema,
  CoveyError,
  messageOf,
  type SessionOptions,
} from "@covey/contracts";
import { digest } from "@covey/internal";
import type { Runtime } from "./runtime.js";

/** Questions to the root's person. Only the session's owner holds `answer`, so no model can. */
export class Approvals {
  readonly canAsk: boolean;
  readonly #runtime: Runtime;
  readonly #handler: SessionOptions["onApproval"];
  readonly #pending = new Map<string, { agent: Agent; request: ApprovalRequest }>();

  constructor(runtime: Runtime, { interactive = false, onApproval }: SessionOptions) {
    this.#runtime = runtime;
    this.#handler = onApproval;
    this.canAsk = interactive || onApproval !== undefined;
  }

  pending(): ApprovalRequest[] {
    return [...this.#pending.values()].map(({ request }) => request);
  }

  async ask(agent: Agent, callId: string, subject: ApprovalSubject, signal: AbortSignal): Promise<ApprovalAnswer> {
    if (!this.canAsk) return { decision: "deny", message: "Nobody is there to answer." };
    const { spec, lastReply, approvals } = agent.state;
    // The subject is part of the id, so that an answer holds for those very arguments.
    const id = digest(agent.id, lastReply?.seq, callId, subject);
    const origin = { agentId: agent.id, type: spec.type, description: spec.description, depth: agent.depth };
    const request = { id, callId, origin, subject };
    if (!approvals.has(id)) await agent.append({ type: "asked", request });
    const earlier = approvals.get(id)?.answer;
    if (earlier) return earlier;

    signal.throwIfAborted();
    this.#pending.set(id, { agent, request });
    try {
      this.#runtime.emit({ type: "approval", ...this.#runtime.mirror(agent, callId), request });
      this.#consultHandler(request);
      await agent.until(() => approvals.get(id)?.answer !== undefined, signal);
      return approvals.get(id)?.answer ?? { decision: "deny" };
    } finally {
      this.#pending.delete(id);
      this.#runtime.emit({ type: "approval_closed", requestId: id });
    }
  }

  async answer(requestId: string, answer: ApprovalAnswer): Promise<void> {
    const pending = this.#pending.get(requestId);
    if (!pending)
      throw new CoveyError(`No approval "${requestId}" is waiting: it was answered, or its agent has stopped.`);
    const checked = approvalAnswerSchema.safeParse(answer);
    if (!checked.success) throw new CoveyError('An answer must be { decision: "allow" } or { decision: "deny" }.');
    this.#pending.delete(requestId);
    await pending.agent.append({ type: "answered", id: requestId, answer: checked.data });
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
