import type { Block, Message, ModelCall, ModelRequest, Prompt } from "@covey/contracts";

/** Prose runs to about four bytes a token and code to about three. Too high is the safer error. */
const BYTES_PER_TOKEN = 3.5;
const IMAGE_TOKENS = 1600;
const PART_TOKENS = 12;

/** Messages and prompts never change, so each is measured once. */
const measured = new WeakMap<Message | Prompt, number>();

export function estimateText(text: string): number {
  return Math.ceil(Buffer.byteLength(text) / BYTES_PER_TOKEN);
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

/** A call's input. The provider's count of the agent's last request is trusted; the rest is estimated, times `margin`. */
export function requestSize({ agent, purpose, request }: ModelCall, margin = 1): number {
  const { contextTokens } = agent.state;
  if (contextTokens === 0 || purpose !== "turn") return margin * estimateRequest(request);
  const { messages } = request;
  return (
    contextTokens +
    margin * estimateMessages(messages.slice(messages.findLastIndex(({ role }) => role === "assistant") + 1))
  );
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
