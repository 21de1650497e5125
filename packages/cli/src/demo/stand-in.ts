import { definePlugin, type Message, type Plugin, type Provider, type ReplyPart, textOf } from "@covey/contracts";
import { type Exchange, exchangesOf, type Move } from "./exchanges.js";

export const STAND_IN_MODEL = "demo/rule-based-stand-in";

const BYTES_PER_TOKEN = 4;

export interface Rules {
  root(exchanges: readonly Exchange[]): Move;
  /** `news` and `exchanges` begin after its last answer. With no move, it can do no more. */
  child(task: string, news: string, exchanges: readonly Exchange[]): Move | undefined;
  /** All that it can do, such as "surveying this folder". */
  limit: string;
}

/** Takes a model's place in the demo. It sees what a model would see, and answers by fixed rules. */
export function standInPlugin(rules: Rules): Plugin {
  const provider: Provider = {
    name: "demo",
    describe: () => ({ contextWindow: Number.MAX_SAFE_INTEGER, maxOutputTokens: 100_000, cost: () => 0 }),
    async stream({ prompt, messages }, { onActivity }) {
      onActivity();
      const isRoot = prompt.tools.some(({ name }) => name === "Agent");
      const parts = partsOf(nextMove(rules, isRoot, messages), messages.length);
      const usage = { input: tokensIn([prompt, messages]), output: tokensIn(parts), cacheRead: 0, cacheWrite: 0 };
      return { parts, stop: "end", usage };
    },
  };
  return definePlugin({ name: "demo", providers: [provider] });
}

function nextMove({ root, child, limit }: Rules, isRoot: boolean, messages: readonly Message[]): Move {
  const answer = messages.findLastIndex(
    ({ role, parts }) => role === "assistant" && parts.every(({ type }) => type === "text"),
  );
  const [task = "", news = ""] = [messages[0], answer < 0 ? undefined : messages[answer + 1]].map((message) =>
    textOf(message?.parts ?? []),
  );
  const exchanges = exchangesOf(messages.slice(answer + 1));
  const move = !isRoot ? child(task, news, exchanges) : answer < 0 ? root(exchanges) : undefined;
  return move ?? `I am a rule-based stand-in, not a model, and ${limit} is all that I can do.`;
}

function partsOf(move: Move, serial: number): ReplyPart[] {
  if (typeof move === "string") return [{ type: "text", text: move }];
  return move.map((call, index) => ({ type: "call", id: `call_${serial}_${index}`, ...call }));
}

function tokensIn(value: unknown): number {
  return Math.ceil(Buffer.byteLength(JSON.stringify(value)) / BYTES_PER_TOKEN);
}
