import { type Delta, type ModelReply, NO_USAGE, type ReplyPart, type ToolCall, type Usage } from "@covey/contracts";
import { toolCall, withoutCutCalls } from "../wire/calls.js";
import { tokenCount } from "../wire/json.js";
import { BrokenReply, endedEarly, ForeignReply, parseEvent, Refusal, type ReplyReader } from "../wire/protocol.js";
import { usageFromTotals } from "../wire/usage.js";
import type { GeminiPart, Signature } from "./parts.js";

interface Chunk {
  candidates?: { content?: { parts?: GeminiPart[] }; finishReason?: string; finishMessage?: string }[];
  promptFeedback?: { blockReason?: string; blockReasonMessage?: string };
  usageMetadata?: Partial<Record<`${"prompt" | "candidates" | "thoughts" | "cachedContent"}TokenCount`, number>>;
  error?: unknown;
}

interface Draft {
  part: ToolCall | { type: "text" | "reasoning"; text: string };
  signature?: string;
}

const STOPS: Record<string, ModelReply["stop"]> = { STOP: "end", MAX_TOKENS: "length", CONTINUATION: "length" };
const FILTERED = /SAFETY|RECITATION|BLOCKLIST|PROHIBITED_CONTENT|SPII|LANGUAGE|MODEL_ARMOR/;

export class GeminiReader implements ReplyReader {
  readonly takesList = true;
  readonly #model: string;
  readonly #onDelta: (delta: Delta) => void;
  readonly #drafts: Draft[] = [];
  #ending: { reason: string; message?: string; blocked?: boolean } | undefined;
  #usage: Usage | undefined;

  constructor(model: string, onDelta: (delta: Delta) => void) {
    this.#model = model;
    this.#onDelta = onDelta;
  }

  /** No event is marked as the last: more parts, and the usage, can follow a finish reason. */
  event(data: string): boolean {
    if (data.startsWith("[DONE]")) return true;
    this.#take(parseEvent<Chunk>(data));
    return false;
  }

  whole(document: Chunk): void {
    if (!document.candidates && !document.promptFeedback && !document.usageMetadata) {
      throw new ForeignReply("JSON that is not a reply of the Gemini API");
    }
    this.#take(document);
  }

  finish(): ModelReply {
    if (!this.#ending) throw endedEarly();
    const { reason, message, blocked } = this.#ending;
    const stop = blocked || FILTERED.test(reason) ? "refusal" : STOPS[reason];
    if (!stop) {
      const what = /_CALL$/.test(reason) ? "held a tool call that could not be read" : "was given up";
      throw new BrokenReply(`${what} (${reason.replace(/\W/g, "").slice(0, 40)})`);
    }
    const reply = { parts: withoutCutCalls(this.#parts(), stop), stop, usage: this.#usage ?? NO_USAGE };
    return stop === "refusal" ? { ...reply, refusal: message ? `${reason}: ${message}` : reason } : reply;
  }

  usage(): Usage | undefined {
    return this.#usage;
  }

  #take(chunk: Chunk): void {
    if (chunk.error) throw new Refusal(chunk);
    const { usageMetadata: counts, promptFeedback: feedback } = chunk;
    // Vertex AI's early chunks have this field with no counts in it.
    if (counts?.promptTokenCount) {
      this.#usage = usageFromTotals({
        input: counts.promptTokenCount,
        output: tokenCount(counts.candidatesTokenCount) + tokenCount(counts.thoughtsTokenCount),
        cacheRead: counts.cachedContentTokenCount,
        cacheWrite: 0,
      });
    }
    const candidate = chunk.candidates?.[0];
    for (const part of candidate?.content?.parts ?? []) this.#add(part);
    if (feedback?.blockReason) {
      this.#ending = { reason: feedback.blockReason, message: feedback.blockReasonMessage, blocked: true };
    } else if (candidate?.finishReason) {
      this.#ending = { reason: candidate.finishReason, message: candidate.finishMessage };
    }
  }

  #add({ functionCall: call, text, thought, thoughtSignature: signature }: GeminiPart): void {
    if (call) {
      const part = toolCall(call.id ?? "", call.name ?? "", call.args);
      this.#drafts.push({ part, signature });
      this.#onDelta({ kind: "call", text: JSON.stringify(part.input) });
      return;
    }
    if (!text && !signature) return;
    const type = thought ? "reasoning" : "text";
    const last = this.#drafts.at(-1);
    // A text's signature comes with its first piece, or alone after its last.
    if (last?.part.type === type && !(last.signature && signature)) {
      last.part.text += text ?? "";
      last.signature ??= signature;
    } else this.#drafts.push({ part: { type, text: text ?? "" }, signature });
    if (text) this.#onDelta({ kind: type, text });
  }

  /** A signature goes in the reasoning part before what it signs, along with the thoughts that led there. */
  #parts(): ReplyPart[] {
    const parts: ReplyPart[] = [];
    let thoughts = "";
    const reason = (data?: Signature): void => {
      const kept = data ? { data, portable: true } : { data: null };
      if (thoughts || data) parts.push({ type: "reasoning", model: this.#model, text: thoughts, ...kept });
      thoughts = "";
    };
    for (const { part, signature } of this.#drafts) {
      if (part.type === "reasoning") thoughts += part.text;
      if (signature) reason({ type: "gemini", on: part.type, signature });
      else if (part.type !== "reasoning") reason();
      if (part.type === "call") parts.push(part);
      else if (part.type === "text" && part.text) parts.push({ type: "text", text: part.text });
    }
    reason();
    return parts;
  }
}
