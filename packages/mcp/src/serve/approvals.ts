import { type ApprovalAnswer, type ApprovalRequest, messageOf } from "@covey/contracts";
import type { Server } from "@modelcontextprotocol/server";
import { LONGEST_TIMER_MS } from "../limits.js";
import { answerOf, elicitationOf } from "./forms.js";

/** For the older revisions, in which a server may ask its client's user at any time. */
export class ApprovalRelay {
  private readonly open = new Map<string, AbortController>();

  constructor(private readonly server: Server) {}

  async ask(request: ApprovalRequest): Promise<ApprovalAnswer> {
    const controller = new AbortController();
    this.open.set(request.id, controller);
    try {
      // A person may take any time to answer.
      const options = { signal: controller.signal, timeout: LONGEST_TIMER_MS };
      return answerOf(request, await this.server.elicitInput(elicitationOf(request), options));
    } catch (error) {
      return { decision: "deny", message: `The MCP client could not ask its user: ${messageOf(error)}` };
    } finally {
      this.open.delete(request.id);
    }
  }

  /** Takes a question back, since its asker has stopped. */
  withdraw(requestId: string): void {
    this.open.get(requestId)?.abort("The agent that asked has stopped.");
  }
}

/** For the current revision, in which a question can go out only as the answer to a call, and so waits for one. */
export class ApprovalQueue {
  private readonly waiting = new Map<string, { request: ApprovalRequest; resolve(answer: ApprovalAnswer): void }>();
  private readonly listeners = new Set<() => void>();

  ask(request: ApprovalRequest): Promise<ApprovalAnswer> {
    return new Promise((resolve) => {
      this.waiting.set(request.id, { request, resolve });
      for (const listener of this.listeners) listener();
    });
  }

  withdraw(requestId: string): void {
    this.waiting.delete(requestId);
  }

  answer(request: ApprovalRequest, result: unknown): void {
    this.waiting.get(request.id)?.resolve(answerOf(request, result));
    this.waiting.delete(request.id);
  }

  /** Calls back with the requests that match, as soon as there are any. Gives the function that ends this. */
  watch(matches: (request: ApprovalRequest) => boolean, found: (requests: ApprovalRequest[]) => void): () => void {
    const look = (): void => {
      const requests = [...this.waiting.values()].map(({ request }) => request).filter(matches);
      if (requests.length > 0) found(requests);
    };
    this.listeners.add(look);
    look();
    return () => this.listeners.delete(look);
  }
}
