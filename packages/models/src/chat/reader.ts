import { type Delta, type ModelReply, NO_USAGE, type ReplyPart, type Usage } from "@covey/contracts";
import { isRecord } from "@covey/internal";
import type { CompletionUsage } from "openai/resources/completions";
import { toolCall, withoutCutCalls } from "../wire/calls.js";
import { type JsonObject, tokenCount } from "../wire/json.js";
import {
  BrokenReply,
  endedEarly,
  ForeignReply,
  parseEvent,
  Refusal,
  type ReplyReader,
  windowFilled,
} from "../wire/protocol.js";
import { usageFromTotals } from "../wire/usage.js";
import { type CallDelta, CallDrafts } from "./call-drafts.js";
import { addDetail, type ChatReasoning } from "./reasoning.js";

interface ContentPart {
  text?: string;
  thinking?: string | ContentPart[];
}

interface Content {
  content?: string | ContentPart[] | null;
  refusal?: string | null;
  reasoning_content?: unknown;
  reasoning?: unknown;
  reasoning_details?: unknown[] | null;
  tool_calls?: CallDelta[] | null;
}

type Counts = Partial<CompletionUsage> &
  Partial<Record<"prompt_cache_hit_tokens" | "cached_tokens" | "cache_creation_input_tokens", number>>;

/** A chunk or a whole completion, with the fields that compatible servers add. */
interface Chunk {
  choices?: { delta?: Content; message?: Content; finish_reason?: string | null; error?: unknown; usage?: Counts }[];
  usage?: Counts | null;
  x_groq?: { usage?: Counts };
  /** MiniMax reports a failure here, with the status 200. */
  base_resp?: { status_code?: number };
  error?: unknown;
  object?: string;
}

const STOPS: Record<string, ModelReply["stop"]> = {
  length: "length",
  max_tokens: "length",
  model_length: "length",
  content_filter: "refusal",
  sensitive: "refusal",
};
const FAILURES = ["error", "network_error", "insufficient_system_resource", "abort"];

export class ChatReader implements ReplyReader {
  readonly #model: string;
  readonly #onDelta: (delta: Delta) => void;
  readonly #calls = new CallDrafts();
  readonly #details: JsonObject[] = [];
  #text = "";
  #reasoning = "";
  #reasoningField: ChatReasoning["field"];
  #refused = false;
  #finishReason: string | undefined;
  #done = false;
  #usage: Usage | undefined;

  constructor(model: string, onDelta: (delta: Delta) => void) {
    this.#model = model;
    this.#onDelta = onDelta;
  }

  event(data: string): boolean {
    if (data.startsWith("[DONE]")) this.#done = true;
    else this.#take(parseEvent<Chunk>(data));
    return this.#done;
  }

  whole(document: Chunk): void {
    if (!Array.isArray(document.choices) && !document.base_resp)
      throw new ForeignReply("JSON that is not a chat completion");
    this.#take(document);
    this.#done = true;
  }

  finish(): ModelReply {
    const calls = this.#calls.finish();
    // Some servers leave out the finish reason, and others `[DONE]`. One of them must have come.
    if (!this.#finishReason && !(this.#done && (this.#text || calls.length > 0))) throw endedEarly();
    const stop = this.#refused ? "refusal" : (STOPS[this.#finishReason ?? ""] ?? "end");
    const parts = this.#reasoningParts(calls.map((call) => call.extra ?? null));
    if (this.#text) parts.push({ type: "text", text: this.#text });
    for (const { id, name, json } of calls) parts.push(toolCall(id, name, json));
    return { parts: withoutCutCalls(parts, stop), stop, usage: this.#usage ?? NO_USAGE };
  }

  usage(): Usage | undefined {
    return this.#usage;
  }

  #take(chunk: Chunk): void {
    const choice = chunk.choices?.[0];
    this.#count(chunk.usage ?? choice?.usage ?? chunk.x_groq?.usage);
    if (chunk.base_resp?.status_code) throw new Refusal(chunk.base_resp);
    if (chunk.error || chunk.object === "error") throw new Refusal(chunk);
    if (!choice) return;
    if (choice.error) throw new Refusal(choice);
    const content = choice.delta ?? choice.message;
    if (content) this.#add(content);
    if (!choice.finish_reason) return;
    this.#finishReason = choice.finish_reason;
    if (FAILURES.includes(choice.finish_reason)) throw new BrokenReply(`was given up (${choice.finish_reason})`);
    if (choice.finish_reason === "model_context_window_exceeded") throw windowFilled();
  }

  #add(content: Content): void {
    const field = content.reasoning_content ? "reasoning_content" : "reasoning";
    this.#think(field, content[field]);
    if (Array.isArray(content.content))
      for (const part of content.content) this.#think("content", textIn(part.thinking));
    for (const detail of content.reasoning_details ?? []) if (isRecord(detail)) addDetail(this.#details, detail);
    if (content.refusal) this.#refused = true;
    const text = textIn(content.content) || content.refusal;
    if (text) {
      this.#text += text;
      this.#onDelta({ kind: "text", text });
    }
    for (const delta of content.tool_calls ?? []) {
      const json = this.#calls.add(delta);
      if (json) this.#onDelta({ kind: "call", text: json });
    }
  }

  #think(field: ChatReasoning["field"], thought: unknown): void {
    if (!thought || typeof thought !== "string") return;
    this.#reasoningField = field;
    this.#reasoning += thought;
    this.#onDelta({ kind: "reasoning", text: thought });
  }

  #count(counts: Counts | undefined): void {
    if (!counts) return;
    const output = tokenCount(counts.completion_tokens);
    const reasoning = tokenCount(counts.completion_tokens_details?.reasoning_tokens);
    // xAI bills reasoning as output, but counts it only in the total.
    const apart = counts.total_tokens === tokenCount(counts.prompt_tokens) + output + reasoning;
    this.#usage = usageFromTotals({
      input: counts.prompt_tokens,
      output: apart ? output + reasoning : output,
      cacheRead: counts.prompt_tokens_details?.cached_tokens ?? counts.prompt_cache_hit_tokens ?? counts.cached_tokens,
      cacheWrite: counts.prompt_tokens_details?.cache_write_tokens ?? counts.cache_creation_input_tokens,
    });
  }

  #reasoningParts(callExtras: unknown[]): ReplyPart[] {
    const kept = {
      ...(this.#reasoningField && { field: this.#reasoningField }),
      ...(this.#details.length > 0 && { details: this.#details }),
      ...(callExtras.some(Boolean) && { callExtras }),
    };
    if (Object.keys(kept).length === 0) return [];
    const data: ChatReasoning = { type: "chat", ...kept };
    // Gemini's signatures do not depend on earlier messages, and its calls are refused without them.
    const portable = data.callExtras || this.#details.some(({ format }) => /^google-gemini/.test(String(format)));
    return [
      { type: "reasoning", model: this.#model, text: this.#reasoning, data, ...(portable && { portable: true }) },
    ];
  }
}

function textIn(content: Content["content"]): string | null | undefined {
  return Array.isArray(content) ? content.map((part) => part.text ?? "").join("") : content;
}
