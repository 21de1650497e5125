import { CoveyError } from "@covey/contracts";
import { abortController, onAbort } from "@covey/internal";
import type { ElicitRequestParams, ElicitResult, RequestOptions } from "@modelcontextprotocol/client";
import { LONGEST_TIMER_MS } from "../limits.js";

export type Elicit = (params: ElicitRequestParams, signal: AbortSignal) => Promise<ElicitResult>;

/** Who makes a request. */
export interface Caller {
  signal: AbortSignal;
  /** Puts the server's question to the person, in this caller's name. */
  elicit?: Elicit;
}

interface OpenRequest {
  caller: Caller;
  timer: NodeJS.Timeout;
  ended: AbortController;
}

/** The requests that wait for one server. Their time limit is kept here, since it must stop while a person answers. */
export class OpenRequests {
  private readonly open = new Set<OpenRequest>();
  private questions = 0;

  constructor(private readonly silenceMs: number) {}

  /** Rejects with the code `silent` at the time limit. */
  async run<Result>(caller: Caller, send: (options: RequestOptions) => Promise<Result>): Promise<Result> {
    caller.signal.throwIfAborted();
    const cancel = new AbortController();
    const silence = `it gave no answer or progress for ${this.silenceMs} ms, so the call was cancelled; if it needs longer, set MCP_TOOL_TIMEOUT`;
    const timer: NodeJS.Timeout = setTimeout(
      () => (this.questions > 0 ? timer.refresh() : cancel.abort(new CoveyError(silence, { code: "silent" }))),
      this.silenceMs,
    );
    const request = { caller, timer, ended: abortController() };
    const stopListening = onAbort(caller.signal, () => cancel.abort(caller.signal.reason));
    this.open.add(request);
    try {
      return await send({ signal: cancel.signal, timeout: LONGEST_TIMER_MS, onprogress: () => timer.refresh() });
    } catch (error) {
      throw cancel.signal.aborted ? cancel.signal.reason : error;
    } finally {
      this.open.delete(request);
      clearTimeout(timer);
      stopListening();
      request.ended.abort();
    }
  }

  /**
   * A question does not say which request it belongs to. With one open it is that one's, and otherwise it goes to
   * `fallback`. It is taken back when all that it may belong to have ended.
   */
  async ask(params: ElicitRequestParams, signal: AbortSignal, fallback: Elicit): Promise<ElicitResult> {
    const candidates = [...this.open];
    const withdrawn = abortController();
    const withdrawIfMoot = (): unknown => candidates.every(({ ended }) => ended.signal.aborted) && withdrawn.abort();
    const cancels = candidates.map(({ ended }) => onAbort(ended.signal, withdrawIfMoot));
    cancels.push(onAbort(signal, () => withdrawn.abort()));
    this.questions++;
    try {
      const elicit = (candidates.length === 1 && candidates[0]?.caller.elicit) || fallback;
      return await elicit(params, withdrawn.signal);
    } catch (error) {
      if (withdrawn.signal.aborted) return { action: "cancel" };
      throw error;
    } finally {
      this.questions--;
      for (const cancel of cancels) cancel();
      for (const { timer } of this.open) timer.refresh();
    }
  }

  /** Resolves when those that are open now have ended. */
  ended(): Promise<unknown> {
    return Promise.all([...this.open].map(({ ended }) => new Promise<void>((done) => onAbort(ended.signal, done))));
  }
}
