import { z } from "zod";
import type { Message, ReplyPart, Usage } from "./conversation.js";
import { CoveyError } from "./errors.js";

export const REASONING_LEVELS = ["off", "minimal", "low", "medium", "high", "xhigh", "max"] as const;
export type ReasoningLevel = (typeof REASONING_LEVELS)[number];

export const modelRefSchema = z.object({
  provider: z.string(),
  id: z.string(),
  level: z.enum(REASONING_LEVELS).optional(),
});
export type ModelRef = z.infer<typeof modelRefSchema>;

/** `provider/model`, without the reasoning level. */
export function modelName(model: ModelRef): string {
  return `${model.provider}/${model.id}`;
}

const toolSpecSchema = z.object({
  name: z.string(),
  description: z.string(),
  inputSchema: z.record(z.string(), z.unknown()),
});
export type ToolSpec = z.infer<typeof toolSpecSchema>;

/** What comes before the conversation. It never changes once made, and siblings share one object, so cache by identity. */
export const promptSchema = z.object({ system: z.string(), tools: z.array(toolSpecSchema) });
export type Prompt = z.infer<typeof promptSchema>;

/** How a model is asked to answer. A provider sends each only if the model takes it, and warns otherwise. */
export const modelSettingsSchema = z.object({
  temperature: z.number().min(0).max(2).optional(),
  topP: z.number().min(0).max(1).optional(),
  toolChoice: z.union([z.enum(["auto", "required", "none"]), z.object({ name: z.string().min(1) })]).optional(),
  maxOutputTokens: z.number().int().positive().optional(),
});
export type ModelSettings = z.infer<typeof modelSettingsSchema>;

export type ModelApi = "anthropic" | "chat" | "responses" | "gemini";

/** A request that another program wrote. The provider gets it as it is, with the key, and the program gets the reply. */
export interface Relayed {
  api: ModelApi;
  isStreamed: boolean;
  /** With lower-case names. */
  headers: Readonly<Record<string, string>>;
  /** The body, changed if need be to ask for no more output than this. */
  body(maxOutputTokens: number): Record<string, unknown>;
  /** Takes the reply as it comes. */
  onText(text: string): void;
  /** An attempt has failed, and another may follow. `refusal` is what the provider said that `onText` has not had. */
  onFailure(refusal?: { status: number; text: string }): void;
}

export interface ModelRequest extends Omit<ModelSettings, "maxOutputTokens"> {
  model: ModelRef;
  prompt: Prompt;
  messages: readonly Message[];
  /** Reasoning counts against it. */
  maxOutputTokens: number;
  /** At most four places to end a cached prefix: after the prompt, or after the message at an index. */
  cacheMarks?: readonly ("prompt" | number)[];
  /** Sent in place of `prompt` and `messages`, which then only show its size. Only for a model that has `relay`. */
  relayed?: Relayed;
}

/** `length`: the output limit cut the reply, and any call that it cut is left out. `pause`: send it back to go on. */
export const stopReasonSchema = z.enum(["end", "length", "pause", "refusal"]);

/** A whole reply. Its call ids are unique in the conversation. */
export interface ModelReply {
  parts: ReplyPart[];
  stop: z.infer<typeof stopReasonSchema>;
  /** Set by middleware that sends the reply back, so that its text is never passed on as an answer. */
  sentBack?: boolean;
  /** With the stop `refusal`, the reason if the provider gave one. */
  refusal?: string;
  usage: Usage;
}

export interface Delta {
  kind: "text" | "reasoning" | "call";
  text: string;
}

export interface StreamOptions {
  signal: AbortSignal;
  /** Called whenever bytes of a successful reply arrive. Say if they were only a keep-alive, which counts as silence. */
  onActivity(kind?: "keep-alive"): void;
  onDelta(delta: Delta): void;
  /** Says that a part of the request, such as a setting that the model does not take, was left out. */
  onWarning?(message: string): void;
  /** A credential for this call alone. */
  apiKey?: string;
}

export interface ModelInfo {
  contextWindow: number;
  /** The output limit to ask for. */
  maxOutputTokens: number;
  /** The least that the model can think, and the output tokens to allow for that. Side calls ask for it. */
  leastReasoning?: { level: ReasoningLevel; tokens: number };
  /** The reasoning levels that it takes, if they are known. */
  levels?: readonly ReasoningLevel[];
  /** False if no catalog, server or setting names it, so that these limits are a guess. */
  isListed?: boolean;
  /** Present if its provider takes `relayed` requests: its API, and the variables in which its own clients look for it. */
  relay?: { api: ModelApi; addressVariable?: string; keyVariable?: string; defaultModel?: string };
  /** What one call costs in dollars, or null when the model's price is unknown. */
  cost(usage: Usage): number | null;
}

/** One endpoint. It repeats a call only to leave out what the server refused: retries and back-off are the runtime's. */
export interface Provider {
  name: string;
  /** Used when no model is named. */
  defaultModel?: string;
  /** Whether a bare model id, such as `claude-sonnet-4-5`, is of this provider's families. */
  owns?(modelId: string): boolean;
  /** Why it cannot be used (no key, say) and what to do; undefined when it can. */
  unavailable?(): string | undefined;
  /** The models that it can serve now. Rejects if that cannot be found out. */
  listModels?(signal: AbortSignal): Promise<{ id: string; contextWindow?: number }[]>;
  /** Models to offer when there is no server to ask. It may lack the newest. */
  catalog?(): Promise<{ id: string; contextWindow?: number }[]>;
  describe(modelId: string): ModelInfo | Promise<ModelInfo>;
  /** Resolves with a whole reply or rejects, with a `ProviderError` where the fault is the provider's. */
  stream(request: ModelRequest, options: StreamOptions): Promise<ModelReply>;
}

/**
 * - `rate_limit`: retried, and the whole tree backs off (429, overload)
 * - `transient`: retried (5xx, a lost connection, a broken stream)
 * - `unreachable`: retried briefly (nothing listens, no such host)
 * - `overflow`: the conversation does not fit
 * - `stale_reasoning`: reasoning blocks are bound to another prefix
 * - `quota`: a usage limit, which pauses the tree; `retryAfterMs` says when it resets, if that is known
 * - `auth`, `rejected`: final
 */
export type ProviderFault =
  "rate_limit" | "transient" | "unreachable" | "overflow" | "stale_reasoning" | "auth" | "quota" | "rejected";

interface ProviderErrorDetails {
  status?: number;
  retryAfterMs?: number;
  /** With `overflow`, the window in tokens if the provider named it. */
  contextLimit?: number;
  /** What a reply that broke off had been billed for. */
  usage?: Usage;
  cause?: unknown;
}

export class ProviderError extends CoveyError {
  override readonly name = "ProviderError";
  readonly fault: ProviderFault;
  readonly details: ProviderErrorDetails;

  constructor(fault: ProviderFault, message: string, details: ProviderErrorDetails = {}) {
    super(message, { code: fault, cause: details.cause });
    this.fault = fault;
    this.details = details;
  }

  /** Unlike `instanceof`, this also knows errors made by a plugin's own copy of this package. */
  static is(error: unknown): error is ProviderError {
    return error instanceof Error && error.name === "ProviderError";
  }
}
