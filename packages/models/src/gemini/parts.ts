import type { ReplyPart } from "@covey/contracts";
import { isRecord } from "@covey/internal";

/** Google's documented stand-in for the signature of a call that Gemini did not make. */
export const UNSIGNED = "skip_thought_signature_validator";

/** A part of a message, in either direction. */
export interface GeminiPart {
  text?: string;
  thought?: boolean;
  thoughtSignature?: string;
  inlineData?: { mimeType: string; data: string };
  functionCall?: { id?: string; name?: string; args?: unknown };
  functionResponse?: { id?: string; name: string; response: object; parts?: GeminiPart[] };
}

/** The `data` of a reasoning part that holds a signature: of its own thought, or of the text or call after it. */
export interface Signature {
  type: "gemini";
  on: "reasoning" | "text" | "call";
  signature: string;
}

/** The signature that a part holds, if this model made it. */
export function signatureIn(part: ReplyPart | undefined, model: string): Signature | undefined {
  return part?.type === "reasoning" && part.model === model && isSignature(part.data) ? part.data : undefined;
}

function isSignature(data: unknown): data is Signature {
  return isRecord(data) && data.type === "gemini";
}
