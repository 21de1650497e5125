import { randomUUID } from "node:crypto";
import { type Delta, type Entry, NO_USAGE, type ReplyPart } from "@covey/contracts";
import { apiUsage } from "@covey/internal";

type Reply = Extract<Entry, { type: "reply" }>;
type Written = "text" | "reasoning";

const EMPTY_BLOCKS = { text: { type: "text", text: "" }, reasoning: { type: "thinking", thinking: "", signature: "" } };

/**
 * One reply as the Messages API streams it, from `message_start` to `message_stop`, whichever protocol it came by.
 * Calls are written once the reply is whole, since only then are their ids and names final.
 */
export class StreamedMessage {
  readonly id = `msg_${randomUUID().replaceAll("-", "")}`;
  readonly #print: (event: object) => void;
  readonly #streamed = new Set<Written>();
  #open: ReplyPart["type"] | undefined;
  #index = -1;

  constructor(model: string, print: (event: object) => void) {
    this.#print = print;
    const empty = { content: [], stop_reason: null, stop_sequence: null, usage: apiUsage(NO_USAGE) };
    print({ type: "message_start", message: { id: this.id, type: "message", role: "assistant", model, ...empty } });
  }

  add({ kind, text }: Delta): void {
    if (kind === "call") return;
    this.#streamed.add(kind);
    if (this.#open !== kind) this.#begin(kind, EMPTY_BLOCKS[kind]);
    this.#write(kind, text);
  }

  /** Adds what did not arrive as deltas. */
  finish({ parts, usage }: Reply, stopReason: string): void {
    const hasBegun = this.#streamed.size > 0;
    for (const part of parts) {
      if (part.type === "call") {
        this.#begin("call", { type: "tool_use", id: part.id, name: part.name, input: {} });
        this.#extend({ type: "input_json_delta", partial_json: JSON.stringify(part.input) });
      } else if (!this.#streamed.has(part.type) && (part.text || !hasBegun)) {
        this.#begin(part.type, EMPTY_BLOCKS[part.type]);
        this.#write(part.type, part.text);
      }
    }
    this.#stop(stopReason, apiUsage(usage));
  }

  /** Ends a reply that broke off. It has no stop reason, and no `assistant` line follows. */
  abandon(): void {
    this.#stop(null, apiUsage(NO_USAGE));
  }

  #write(kind: Written, text: string): void {
    this.#extend(kind === "text" ? { type: "text_delta", text } : { type: "thinking_delta", thinking: text });
  }

  #extend(delta: object): void {
    this.#print({ type: "content_block_delta", index: this.#index, delta });
  }

  #begin(kind: ReplyPart["type"], block: object): void {
    this.#endBlock();
    this.#open = kind;
    this.#print({ type: "content_block_start", index: ++this.#index, content_block: block });
  }

  #endBlock(): void {
    if (this.#open) this.#print({ type: "content_block_stop", index: this.#index });
    this.#open = undefined;
  }

  #stop(reason: string | null, usage: object): void {
    this.#endBlock();
    this.#print({ type: "message_delta", delta: { stop_reason: reason, stop_sequence: null }, usage });
    this.#print({ type: "message_stop" });
  }
}
