import { type Agent, defineService, type ModelInfo, type ModelRef, type Prompt, type Service } from "@covey/contracts";

/** What a session knows of its model calls beyond its logs. */
export interface ModelCallFacts {
  /** Time spent waiting for providers since the session was opened, summed over calls that ran at once. */
  readonly durationMs: number;
  describe(model: ModelRef): Promise<ModelInfo>;
}

export const MODEL_CALLS: Service<ModelCallFacts> = defineService("covey.model-calls", { passive: true });

/** An agent's prompt as its model is sent it, which may have a search in place of its MCP tools. */
export const LISTED_PROMPT: Service<(agent: Agent, window: number) => Prompt> = defineService("covey.listed-prompt");
