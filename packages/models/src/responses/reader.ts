import { type Delta, type ModelReply, NO_USAGE, type ReplyPart, type Usage } from "@covey/contracts";
import type { Response, ResponseOutputItem, ResponseStreamEvent } from "openai/resources/responses/responses";
import { toolCall, withoutCutCalls } from "../wire/calls.js";
import { endedEarly, ForeignReply, parseEvent, Refusal, type ReplyReader } from "../wire/protocol.js";
import { usageFromTotals } from "../wire/usage.js";

export class ResponsesReader implements ReplyReader {
  readonly #model: string;
  readonly #onDelta: (delta: Delta) => void;
  #items: ResponseOutputItem[] = [];
  /** Whether an item was begun after the last one that was finished. */
  #itemOpen = false;
  #stop: ModelReply["stop"] | undefined;
  #usage: Usage | undefined;

  constructor(model: string, onDelta: (delta: Delta) => void) {
    this.#model = model;
    this.#onDelta = onDelta;
  }

  event(data: string): boolean {
    if (data.startsWith("[DONE]")) return true;
    const event = parseEvent<ResponseStreamEvent>(data);
    switch (event.type) {
      case "response.output_text.delta":
      case "response.refusal.delta":
        this.#onDelta({ kind: "text", text: event.delta });
        return false;
      case "response.reasoning_summary_text.delta":
      case "response.reasoning_text.delta":
        this.#onDelta({ kind: "reasoning", text: event.delta });
        return false;
      case "response.function_call_arguments.delta":
        this.#onDelta({ kind: "call", text: event.delta });
        return false;
      case "response.output_item.added":
        this.#itemOpen = true;
        return false;
      case "response.output_item.done":
        this.#itemOpen = false;
        this.#items.push(event.item);
        return false;
      case "response.completed":
      case "response.incomplete":
      case "response.failed":
        this.#end(event.response, event.type.slice("response.".length));
        return true;
      default:
        if (event.type === "error" || ("error" in event && event.error)) throw new Refusal(event);
        return false;
    }
  }

  whole(document: Partial<Response>): void {
    if (!Array.isArray(document.output)) throw new ForeignReply("JSON that is not a reply of the Responses API");
    this.#end(document, document.status ?? "completed");
    for (const part of this.finish().parts) if (part.type === "text") this.#onDelta({ kind: "text", text: part.text });
  }

  finish(): ModelReply {
    if (!this.#stop) throw endedEarly();
    const stop = this.#items.some(isRefusal) ? "refusal" : this.#stop;
    const parts = this.#items.flatMap((item) => this.#partsOf(item));
    // If the limit fell in an item that never finished, those that did are whole.
    const whole = stop === "length" && this.#itemOpen;
    return { parts: whole ? parts : withoutCutCalls(parts, stop), stop, usage: this.#usage ?? NO_USAGE };
  }

  usage(): Usage | undefined {
    return this.#usage;
  }

  #end({ usage, error, output, incomplete_details }: Partial<Response>, status: string): void {
    if (usage) {
      this.#usage = usageFromTotals({
        input: usage.input_tokens,
        output: usage.output_tokens,
        cacheRead: usage.input_tokens_details?.cached_tokens,
        cacheWrite: usage.input_tokens_details?.cache_write_tokens,
      });
    }
    if (status !== "completed" && status !== "incomplete") throw new Refusal(error ?? `The response is ${status}.`);
    if (output && output.length > this.#items.length) {
      this.#items = [...this.#items, ...output.slice(this.#items.length)];
      this.#itemOpen = false;
    }
    if (status === "completed" && this.#itemOpen) throw endedEarly();
    if (status === "completed") this.#stop = "end";
    else this.#stop = incomplete_details?.reason === "content_filter" ? "refusal" : "length";
  }

  #partsOf(item: ResponseOutputItem): ReplyPart[] {
    switch (item.type) {
      case "message": {
        const text = item.content.map((part) => (part.type === "refusal" ? part.refusal : part.text)).join("");
        return text ? [{ type: "text", text }] : [];
      }
      case "function_call":
        return [toolCall(item.call_id ?? "", item.name ?? "", item.arguments)];
      case "reasoning": {
        const { status, ...data } = item;
        const text = [...(item.summary ?? []), ...(item.content ?? [])].map((part) => part.text).join("\n\n");
        return [{ type: "reasoning", model: this.#model, text, data }];
      }
      default:
        return [];
    }
  }
}

function isRefusal(item: ResponseOutputItem): boolean {
  return item.type === "message" && item.content.some((part) => part.type === "refusal");
}
