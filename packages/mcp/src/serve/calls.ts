import { randomUUID } from "node:crypto";
import { type ApprovalRequest, CoveyError, type Session, type ToolOutput, textOutput } from "@covey/contracts";
import { onAbort } from "@covey/internal";
import {
  type CallToolRequestParams,
  type InputRequiredResult,
  inputRequired,
  ProtocolError,
  ProtocolErrorCode,
  type ServerContext,
} from "@modelcontextprotocol/server";
import type { ApprovalQueue } from "./approvals.js";
import { elicitationOf } from "./forms.js";
import { followProgress, liesWithin, type Subject } from "./progress.js";
import { moreToAsk } from "./prompts.js";

/** The SDK's clients give a call up when it asks for input more than ten times. */
const MAX_ROUNDS = 9;

interface Call extends Subject {
  output: Promise<ToolOutput>;
  cancel: AbortController;
  rounds: number;
  asked: readonly ApprovalRequest[];
}

/** Runs a client's calls. One whose agent has a question stays at work while the client asks its user and calls again. */
export class Calls {
  private readonly suspended = new Map<string, Call>();

  constructor(
    private readonly session: Session,
    private readonly queue: ApprovalQueue | undefined,
  ) {}

  async answer(params: CallToolRequestParams, { mcpReq }: ServerContext): Promise<ToolOutput | InputRequiredResult> {
    mcpReq.signal.throwIfAborted();
    const state = mcpReq.requestState();
    const call = state === undefined ? this.begin(params) : this.resume(String(state), mcpReq.inputResponses);
    // The SDK's reason is the client's raw text, or nothing, and it would go in the stopped agent's log.
    const cause = new CoveyError("The MCP client cancelled the call.", { code: "stopped" });
    const endings: (() => unknown)[] = [onAbort(mcpReq.signal, () => call.cancel.abort(cause))];
    const progressToken = mcpReq._meta?.progressToken;
    if (progressToken !== undefined) {
      const report = (update: object): void =>
        void mcpReq.notify({ method: "notifications/progress", params: { progressToken, ...update } }).catch(() => {});
      endings.push(followProgress(this.session, call, report));
    }
    const questions = new Promise<ApprovalRequest[]>((found) => {
      if (this.queue) endings.push(this.queue.watch((request) => this.isOf(call, request), found));
    });
    try {
      const first = await Promise.race([questions, call.output]);
      if (!Array.isArray(first)) return first;
      return ++call.rounds > MAX_ROUNDS ? await this.leaveAtWork(call, cause) : this.suspend(call, first);
    } finally {
      for (const end of endings) end();
    }
  }

  private begin({ name, arguments: input = {} }: CallToolRequestParams): Call {
    const callId = `mcp_${randomUUID()}`;
    const cancel = new AbortController();
    const output = this.session.callTool(name, input, { callId, signal: cancel.signal });
    // Nothing waits for a call while it is suspended.
    output.catch(() => {});
    const taskId = name === "TaskOutput" ? input.task_id : undefined;
    return { callId, taskId, output, cancel, rounds: 0, asked: [] };
  }

  private suspend(call: Call, asked: ApprovalRequest[]): InputRequiredResult {
    const requestState = randomUUID();
    this.suspended.set(requestState, { ...call, asked });
    const forms = asked.map((request) => [request.id, inputRequired.elicit(elicitationOf(request))]);
    return inputRequired({ inputRequests: Object.fromEntries(forms), requestState });
  }

  private resume(state: string, responses: Record<string, unknown> = {}): Call {
    const call = this.suspended.get(state);
    if (!call) throw new ProtocolError(ProtocolErrorCode.InvalidParams, "This requestState is unknown, or was used.");
    this.suspended.delete(state);
    for (const request of call.asked) this.queue?.answer(request, responses[request.id]);
    return call;
  }

  /** Ends the call and not its agent, whose questions the next `TaskOutput` takes up. */
  private async leaveAtWork(call: Call, cause: CoveyError): Promise<ToolOutput> {
    const child = this.session.agents().find(({ callId }) => callId === call.callId);
    if (child) await this.session.moveToBackground(child.id);
    else call.cancel.abort(cause);
    return textOutput(moreToAsk(child?.id ?? String(call.taskId)));
  }

  private isOf(call: Call, { origin, callId }: ApprovalRequest): boolean {
    const agent = this.session.agent(origin.agentId);
    return callId === call.callId || (agent !== undefined && liesWithin(agent, call, this.session));
  }
}
