import type {
  ContentBlock,
  Message,
  MessageDeltaUsage,
  RawContentBlockDelta,
  RawMessageStreamEvent,
} from "@anthropic-ai/sdk/resources/messages";
import { type Delta, type ModelReply, NO_USAGE, type ReplyPart, type Usage } from "@covey/contracts";
import { toolCall, withoutCutCalls } from "../wire/calls.js";
import { tokenCount } from "../wire/json.js";
import {
  BrokenReply,
  endedEarly,
  ForeignReply,
  parseEvent,
  Refusal,
  type ReplyReader,
  windowFilled,
} from "../wire/protocol.js";

const STOPS: Record<string, ModelReply["stop"]> = { max_tokens: "length", pause_turn: "pause", refusal: "refusal" };

interface Draft {
  block: ContentBlock;
  /** A call's arguments so far. */
  json: string;
}

export class AnthropicReader implements ReplyReader {
  readonly #model: string;
  readonly #onDelta: (delta: Delta) => void;
  readonly #drafts = new Map<number, Draft>();
  #usage: Usage | undefined;
  #stopReason: string | null = null;
  #stopDetails: Message["stop_details"] = null;
  #complete = false;

  constructor(model: string, onDelta: (delta: Delta) => void) {
    this.#model = model;
    this.#onDelta = onDelta;
  }

  event(data: string): boolean {
    const event = parseEvent<RawMessageStreamEvent | { type: "error" }>(data);
    if (event.type === "error" || "error" in event) throw new Refusal(event);
    switch (event.type) {
      case "message_start":
        this.#count(event.message.usage);
        break;
      case "content_block_start":
        this.#start(event.index, event.content_block);
        break;
      case "content_block_delta":
        this.#extend(event.index, event.delta);
        break;
      case "message_delta":
        this.#stopReason = event.delta?.stop_reason ?? this.#stopReason;
        this.#stopDetails = event.delta?.stop_details ?? this.#stopDetails;
        this.#count(event.usage);
        break;
      case "message_stop":
        this.#complete = true;
    }
    return this.#complete;
  }

  whole(document: object): void {
    const { content, usage, stop_reason, stop_details }: Partial<Message> = document;
    if (!Array.isArray(content)) throw new ForeignReply("JSON that is not a reply of the Messages API");
    for (const [index, block] of content.entries()) this.#start(index, block);
    this.#count(usage);
    this.#stopReason = stop_reason ?? null;
    this.#stopDetails = stop_details ?? null;
    this.#complete = true;
  }

  finish(): ModelReply {
    if (!this.#complete) throw endedEarly();
    if (this.#stopReason === "schema_enforcement_failed") throw new BrokenReply("did not keep to a tool's schema");
    if (this.#stopReason === "model_context_window_exceeded") throw windowFilled();
    const stop = STOPS[this.#stopReason ?? ""] ?? "end";
    const parts = [...this.#drafts.values()].flatMap((draft) => this.#partsOf(draft));
    const refusal = [this.#stopDetails?.category, this.#stopDetails?.explanation].filter(Boolean).join(": ");
    return { parts: withoutCutCalls(parts, stop), stop, refusal, usage: this.#usage ?? NO_USAGE };
  }

  usage(): Usage | undefined {
    return this.#usage;
  }

  #start(index: number, block: ContentBlock): void {
    this.#drafts.set(index, { block, json: "" });
    if (block.type === "text" && block.text) this.#onDelta({ kind: "text", text: block.text });
    if (block.type === "thinking" && block.thinking) this.#onDelta({ kind: "reasoning", text: block.thinking });
  }

  #extend(index: number, delta: RawContentBlockDelta): void {
    const draft = this.#drafts.get(index);
    if (!draft) throw new BrokenReply("went on with a block that it had not begun");
    const { block } = draft;
    if (delta.type === "input_json_delta" && delta.partial_json) {
      draft.json += delta.partial_json;
      this.#onDelta({ kind: "call", text: delta.partial_json });
    } else if (delta.type === "text_delta" && block.type === "text" && delta.text) {
      block.text = (block.text ?? "") + delta.text;
      this.#onDelta({ kind: "text", text: delta.text });
    } else if (delta.type === "thinking_delta" && block.type === "thinking" && delta.thinking) {
      block.thinking = (block.thinking ?? "") + delta.thinking;
      this.#onDelta({ kind: "reasoning", text: delta.thinking });
    } else if (delta.type === "signature_delta" && block.type === "thinking") {
      block.signature = (block.signature ?? "") + delta.signature;
    }
  }

  /** The counts are cumulative, and one that is absent or null keeps its value. */
  #count(counts: Partial<MessageDeltaUsage> | undefined): void {
    if (!counts) return;
    const known = this.#usage ?? NO_USAGE;
    this.#usage = {
      input: tokenCount(counts.input_tokens ?? known.input),
      output: tokenCount(counts.output_tokens ?? known.output),
      cacheRead: tokenCount(counts.cache_read_input_tokens ?? known.cacheRead),
      cacheWrite: tokenCount(counts.cache_creation_input_tokens ?? known.cacheWrite),
    };
  }

  #partsOf({ block, json }: Draft): ReplyPart[] {
    switch (block.type) {
      case "text":
        return block.text ? [{ type: "text", text: block.text }] : [];
      case "tool_use":
        return [toolCall(block.id ?? "", block.name ?? "", json || block.input)];
      case "thinking":
        return [{ type: "reasoning", model: this.#model, text: block.thinking ?? "", data: block }];
      case "redacted_thinking":
        return [{ type: "reasoning", model: this.#model, text: "", data: block }];
      default:
        return [];
    }
  }
}
