import {
  type Agent,
  addUsage,
  defineService,
  type ModelInfo,
  type ModelRef,
  type Prompt,
  type Service,
  type Usage,
} from "@covey/contracts";

/** What one model's calls came to. The cost is null once one had an unknown price. */
export interface Spent {
  model: string;
  usage: Usage;
  costUsd: number | null;
}

/** Adds to the model's row, or starts one. */
export function addSpent(rows: Spent[], { model, usage, costUsd }: Spent): void {
  const row = rows.find((each) => each.model === model);
  if (!row) return void rows.push({ model, usage, costUsd });
  row.usage = addUsage(row.usage, usage);
  row.costUsd = row.costUsd === null || costUsd === null ? null : row.costUsd + costUsd;
}

/** What a session knows of its model calls beyond its logs. */
export interface ModelCallFacts {
  /** Time spent waiting for providers since the session was opened, summed over calls that ran at once. */
  readonly durationMs: number;
  /** By all its agents, since it was made. */
  spent(): Spent[];
  describe(model: ModelRef): Promise<ModelInfo>;
}

export const MODEL_CALLS: Service<ModelCallFacts> = defineService("covey.model-calls", { passive: true });

/** An agent's prompt as its model is sent it, which may have a search in place of its MCP tools. */
export const LISTED_PROMPT: Service<(agent: Agent, window: number) => Prompt> = defineService("covey.listed-prompt");
