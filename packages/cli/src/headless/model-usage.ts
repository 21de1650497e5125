import type { LogRecord, Session, Store } from "@covey/contracts";
import { addSpent, logPages, MODEL_CALLS, type ModelCallFacts, type Spent, stopReasonOf } from "@covey/internal";

/** The fields of a result that come from its model calls. */
export interface ModelFields {
  stop_reason: string | null;
  duration_api_ms: number;
  modelUsage: Record<string, object>;
}

export const NO_MODEL_CALLS: ModelFields = { stop_reason: null, duration_api_ms: 0, modelUsage: {} };

/** Adds up a session's model calls by model. */
export class ModelUsage {
  readonly #calls: ModelCallFacts | undefined;
  readonly #rootId: string | undefined;
  readonly #spent: Spent[] = [];
  #stopReason: string | null = null;
  #reportedMs = 0;

  /** Call it before anything runs. */
  static async follow(session: Session, store: Store): Promise<ModelUsage> {
    const rootId = session.agents()[0]?.id ?? "";
    const tally = new ModelUsage(rootId, session.use(MODEL_CALLS));
    tally.#spent.push(...(tally.#calls?.spent() ?? []));
    for await (const page of logPages(store, session.id, rootId)) for (const record of page) tally.#noteStop(record);
    session.on((event) => event.type === "entry" && tally.add(event));
    return tally;
  }

  /** Without `calls`, as for another process's session, the time and the models' limits are not known. */
  constructor(rootId: string | undefined, calls?: ModelCallFacts) {
    this.#calls = calls;
    this.#rootId = rootId;
  }

  /** For the next result. The time is that since the last one; the usage is the whole session's, like the total cost. */
  async take(): Promise<ModelFields> {
    const before = this.#reportedMs;
    this.#reportedMs = this.#calls?.durationMs ?? 0;
    const stopReason = this.#stopReason;
    this.#stopReason = null;
    const rows = this.#spent.map(async ({ model, usage, costUsd }) => {
      const [provider = "", ...id] = model.split("/");
      // A resumed session may have used a provider that is no longer set up.
      const info = await this.#calls?.describe({ provider, id: id.join("/") }).catch(() => undefined);
      const row = {
        inputTokens: usage.input,
        outputTokens: usage.output,
        cacheReadInputTokens: usage.cacheRead,
        cacheCreationInputTokens: usage.cacheWrite,
        webSearchRequests: 0,
        costUSD: costUsd,
        contextWindow: info?.contextWindow ?? null,
        maxOutputTokens: info?.maxOutputTokens ?? null,
      };
      return [model, row] as const;
    });
    return {
      stop_reason: stopReason,
      duration_api_ms: Math.round(this.#reportedMs - before),
      modelUsage: Object.fromEntries(await Promise.all(rows)),
    };
  }

  add(record: LogRecord): void {
    const { entry } = record;
    this.#noteStop(record);
    if (entry.type === "reply" || entry.type === "spent") addSpent(this.#spent, entry);
  }

  #noteStop({ agentId, entry }: LogRecord): void {
    if (agentId === this.#rootId && entry.type === "delivered") this.#stopReason = null;
    if (agentId === this.#rootId && entry.type === "reply") this.#stopReason = stopReasonOf(entry);
  }
}
