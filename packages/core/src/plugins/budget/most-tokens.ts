// An upper bound, where compaction needs a likely figure. Base64, digits and rare scripts can take a token a byte.
import type { Block, Message, ModelCall, Prompt } from "@covey/contracts";
import { uncountedPart } from "@covey/internal";

/** The largest images on the newest models. */
const IMAGE_TOKENS = 4800;
const PART_TOKENS = 12;
/** The last reply was counted as output. Sent back as input, each part of it has an id or a signature too. */
const RESENT_PART_TOKENS = 64;
/** A short word that stands alone, with the space before it. Even a made-up one takes no more than a token for two bytes. */
const WORD = / ?\b[A-Za-z][a-z]{1,11}\b/g;

const measured = new WeakMap<Message | Prompt, number>();

export function mostInputTokens(call: ModelCall): number {
  const { counted, prompt, messages } = uncountedPart(call);
  const sizes = messages.map((message) => once(message, () => mostInMessage(message)));
  const resent = call.request.messages.findLast(({ role }) => role === "assistant")?.parts.length ?? 0;
  return sizes.reduce(
    (sum, size) => sum + size,
    counted + (prompt ? once(prompt, () => mostInText(JSON.stringify(prompt))) : resent * RESENT_PART_TOKENS),
  );
}

export function mostInText(text: string): number {
  const inWords = text.length - text.replace(WORD, "").length;
  return Buffer.byteLength(text) - Math.floor(inWords / 2);
}

function mostInMessage({ parts }: Message): number {
  const mostInBlock = (block: Block): number => (block.type === "text" ? mostInText(block.text) : IMAGE_TOKENS);
  let tokens = 0;
  for (const part of parts) {
    tokens += PART_TOKENS;
    if (part.type === "call") tokens += mostInText(JSON.stringify(part.input));
    else if (part.type === "result") for (const block of part.content) tokens += mostInBlock(block);
    else tokens += part.type === "reasoning" ? mostInText(part.text) : mostInBlock(part);
  }
  return tokens;
}

function once(key: Message | Prompt, measure: () => number): number {
  const tokens = measured.get(key) ?? measure();
  measured.set(key, tokens);
  return tokens;
}
