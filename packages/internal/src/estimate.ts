import type { Block, Message, ModelCall, ModelRequest, Prompt } from "@covey/contracts";

/** Prose runs to about four bytes a token and code to about three. Too high is the safer error. */
const BYTES_PER_TOKEN = 3.5;
/** Base64, hashes and long numbers: a run of their characters, if it has a digit, takes far more tokens than words. */
const IS_DENSE = Array.from({ length: 128 }, (_, code) => /[\w+/=-]/.test(String.fromCharCode(code)));
const MIN_DENSE_RUN = 40;
const DENSE_BYTES_PER_TOKEN = 1.4;
const IMAGE_TOKENS = 1600;
const PART_TOKENS = 12;

/** Messages and prompts never change, so each is measured once. */
const measured = new WeakMap<Message | Prompt, number>();

export function estimateText(text: string): number {
  const dense = denseLength(text);
  return Math.ceil((Buffer.byteLength(text) - dense) / BYTES_PER_TOKEN + dense / DENSE_BYTES_PER_TOKEN);
}

/** Looks back from where a run could first be long enough, which skips most of ordinary text. A regex reads it many times. */
function denseLength(text: string): number {
  const isDense = (at: number): boolean => IS_DENSE[text.charCodeAt(at)] === true;
  let total = 0;
  for (let start = 0; start + MIN_DENSE_RUN <= text.length; ) {
    let end = start + MIN_DENSE_RUN;
    let gap = end - 1;
    while (gap >= start && isDense(gap)) gap--;
    if (gap >= start) {
      start = gap + 1;
      continue;
    }
    while (end < text.length && isDense(end)) end++;
    if (/\d/.test(text.slice(start, end))) total += end - start;
    start = end + 1;
  }
  return total;
}

export function estimatePrompt(prompt: Prompt): number {
  const tokens = measured.get(prompt) ?? estimateText(JSON.stringify(prompt));
  measured.set(prompt, tokens);
  return tokens;
}

export function estimateMessages(messages: readonly Message[]): number {
  let total = 0;
  for (const message of messages) total += measured.get(message) ?? measure(message);
  return total;
}

export function estimateRequest({ prompt, messages }: Pick<ModelRequest, "prompt" | "messages">): number {
  return estimatePrompt(prompt) + estimateMessages(messages);
}

/** A call's input. The provider's count of the agent's last request is trusted, and the rest is estimated. */
export function requestSize(call: ModelCall): number {
  const { counted, prompt, messages } = uncountedPart(call);
  return counted + (prompt ? estimatePrompt(prompt) : 0) + estimateMessages(messages);
}

/** The tokens of a call's input that the provider has counted already, and what is left. */
export function uncountedPart({ agent, purpose, request }: ModelCall): {
  counted: number;
  prompt?: Prompt;
  messages: readonly Message[];
} {
  const { contextTokens } = agent.state;
  const { prompt, messages } = request;
  if (contextTokens === 0 || purpose !== "turn") return { counted: 0, prompt, messages };
  return {
    counted: contextTokens,
    messages: messages.slice(messages.findLastIndex(({ role }) => role === "assistant") + 1),
  };
}

function measure(message: Message): number {
  let tokens = 0;
  for (const part of message.parts) {
    tokens += PART_TOKENS;
    if (part.type === "call") tokens += estimateText(JSON.stringify(part.input));
    else if (part.type === "result") for (const block of part.content) tokens += estimateBlock(block);
    else tokens += part.type === "reasoning" ? estimateText(part.text) : estimateBlock(part);
  }
  measured.set(message, tokens);
  return tokens;
}

function estimateBlock(block: Block): number {
  return block.type === "text" ? estimateText(block.text) : IMAGE_TOKENS;
}
