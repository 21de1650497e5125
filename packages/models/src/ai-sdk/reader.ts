import type { Delta, ModelReply, ReplyPart, ToolCall, Usage } from "@covey/contracts";
import { toolCall, withoutCutCalls } from "../wire/calls.js";
import { isBlank, tokenCount } from "../wire/json.js";
import { BrokenReply, endedEarly, Refusal } from "../wire/protocol.js";
import { usageFromTotals } from "../wire/usage.js";
import { type AiSdkProviderOptions, type Carried, mergeOptions } from "./language-model.js";

/** The fields that Covey reads of any stream part. Where two forms are given, the first is AI SDK 5's. */
interface StreamPart {
  type: string;
  id?: string;
  delta?: string;
  toolCallId?: string;
  toolName?: string;
  input?: unknown;
  providerExecuted?: boolean;
  providerMetadata?: AiSdkProviderOptions;
  error?: unknown;
  finishReason?: string | { unified: string; raw?: string };
  usage?: {
    inputTokens?: number | { total?: number; cacheRead?: number; cacheWrite?: number };
    outputTokens?: number | { total?: number };
    cachedInputTokens?: number;
  };
}

interface Draft {
  part: ToolCall | { type: "text" | "reasoning"; text: string };
  metadata?: AiSdkProviderOptions;
}

const STOPS: Record<string, ModelReply["stop"]> = { length: "length", "content-filter": "refusal" };

export class SdkReader {
  usage: Usage | undefined;
  readonly #model: string;
  readonly #onDelta: (delta: Delta) => void;
  readonly #drafts: Draft[] = [];
  readonly #open = new Map<string, Draft>();
  #reason: { unified: string; raw?: string } | undefined;

  constructor(model: string, onDelta: (delta: Delta) => void) {
    this.#model = model;
    this.#onDelta = onDelta;
  }

  take(part: StreamPart): void {
    if (part.type === "error") throw part.error instanceof Error ? part.error : new Refusal(part.error);
    if (part.type === "finish") this.#end(part);
    else if (part.type === "tool-input-delta" && part.delta) this.#onDelta({ kind: "call", text: part.delta });
    else if (part.type === "tool-call" && !part.providerExecuted) {
      const call = toolCall(part.toolCallId ?? "", part.toolName ?? "", part.input);
      this.#drafts.push({ part: call, metadata: part.providerMetadata });
    } else if (/^text-(?:start|delta|end)$/.test(part.type)) this.#write("text", part);
    else if (/^reasoning-(?:start|delta|end)$/.test(part.type)) this.#write("reasoning", part);
  }

  finish(): ModelReply {
    const { usage } = this;
    const reason = this.#reason;
    if (!reason || !usage) throw endedEarly();
    if (reason.unified === "error") throw new BrokenReply("was given up");
    // A provider whose stream just stops still sends `finish`, but with no reason from the server.
    if (reason.unified === "unknown" || (reason.unified === "other" && !reason.raw)) throw endedEarly();
    const stop = reason.raw === "pause_turn" ? "pause" : (STOPS[reason.unified] ?? "end");
    const parts = this.#drafts.flatMap((draft) => this.#partsOf(draft));
    return { parts: withoutCutCalls(parts, stop), stop, usage };
  }

  #write(type: "text" | "reasoning", { type: event, id, delta, providerMetadata }: StreamPart): void {
    const key = `${type} ${id}`;
    let draft = event.endsWith("-start") ? undefined : this.#open.get(key);
    if (!draft) {
      draft = { part: { type, text: "" } };
      this.#open.set(key, draft);
      this.#drafts.push(draft);
    }
    if (providerMetadata) draft.metadata = mergeOptions(draft.metadata, providerMetadata);
    if (!delta || draft.part.type === "call") return;
    draft.part.text += delta;
    this.#onDelta({ kind: type, text: delta });
  }

  #end({ finishReason, usage = {}, providerMetadata }: StreamPart): void {
    this.#reason = typeof finishReason === "string" ? { unified: finishReason, raw: finishReason } : finishReason;
    const { inputTokens: input, outputTokens, cachedInputTokens } = usage;
    const output = tokenCount(typeof outputTokens === "object" ? outputTokens.total : outputTokens);
    const anthropic = providerMetadata?.anthropic;
    if (typeof input === "object") {
      this.usage = usageFromTotals({
        input: input.total,
        output,
        cacheRead: input.cacheRead,
        cacheWrite: input.cacheWrite,
      });
    } else if (anthropic) {
      // In AI SDK 5, only Anthropic's input count leaves out the cached tokens.
      const cacheWrite = tokenCount(anthropic.cacheCreationInputTokens);
      this.usage = { input: tokenCount(input), output, cacheRead: tokenCount(cachedInputTokens), cacheWrite };
    } else this.usage = usageFromTotals({ input, output, cacheRead: cachedInputTokens, cacheWrite: 0 });
  }

  #partsOf({ part, metadata }: Draft): ReplyPart[] {
    const opaque = (type: Carried["type"], text: string): ReplyPart => {
      const data: Carried = { type, ...(metadata && { providerOptions: metadata }) };
      const portable = Object.values(metadata ?? {}).some((options) => options?.thoughtSignature);
      return { type: "reasoning", model: this.#model, text, data, ...(portable && { portable }) };
    };
    if (part.type === "reasoning") return [opaque("ai-sdk-reasoning", part.text)];
    if (part.type !== "call" && isBlank(part.text)) return [];
    const said: ReplyPart = part.type === "call" ? part : { type: "text", text: part.text };
    return metadata ? [opaque("ai-sdk-note", ""), said] : [said];
  }
}
