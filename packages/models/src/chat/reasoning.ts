import type { ReplyPart } from "@covey/contracts";
import { isRecord } from "@covey/internal";
import type { JsonObject } from "../wire/json.js";

/** What a chat server wants back, kept as the `data` of a reasoning part. */
export interface ChatReasoning {
  type: "chat";
  /** The field in which the part's text came. Mistral's is `content`, as parts of the type `thinking`. */
  field?: "reasoning_content" | "reasoning" | "content";
  /** OpenRouter's `reasoning_details`. */
  details?: JsonObject[];
  /** Gemini's `extra_content`, for each call in order. */
  callExtras?: unknown[];
}

/** The reasoning in a message that this model made. */
export function ownReasoning(
  parts: readonly ReplyPart[],
  model: string | undefined,
): (ChatReasoning & { text: string }) | undefined {
  for (const part of parts) {
    if (part.type === "reasoning" && part.model === model && isChatReasoning(part.data)) {
      return { ...part.data, text: part.text };
    }
  }
  return undefined;
}

function isChatReasoning(data: unknown): data is ChatReasoning {
  return isRecord(data) && data.type === "chat";
}

/** Adds a streamed piece to `details`. Text comes in fragments, and must go back whole with its signature. */
export function addDetail(details: JsonObject[], piece: JsonObject): void {
  const last = details.at(-1);
  const field = piece.type === "reasoning.text" ? "text" : piece.type === "reasoning.summary" && "summary";
  if (!field || !last || last.type !== piece.type || last.index !== piece.index || last.signature) {
    details.push({ ...piece });
    return;
  }
  const joined = `${last[field] ?? ""}${piece[field] ?? ""}`;
  for (const [key, value] of Object.entries(piece)) last[key] = value || (last[key] ?? value);
  last[field] = joined;
}
