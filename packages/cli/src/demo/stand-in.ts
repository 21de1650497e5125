import { definePlugin, type Message, type Plugin, type Provider, type ReplyPart, textOf } from "@covey/contracts";
import { type Exchange, exchangesOf, type Move } from "./exchanges.js";
import { leadSurvey } from "./lead.js";
import { surveyPart } from "./surveyor.js";

export const STAND_IN_MODEL = "demo/rule-based-stand-in";

const BYTES_PER_TOKEN = 4;
const ONLY_SURVEYS = "I am a rule-based stand-in, not a model, and surveying this folder is all that I can do.";

/** Takes a model's place in the demo. It sees what a model would see, and answers by fixed rules. */
export function standInPlugin(): Plugin {
  const provider: Provider = {
    name: "demo",
    describe: () => ({ contextWindow: Number.MAX_SAFE_INTEGER, maxOutputTokens: 100_000, cost: () => 0 }),
    async stream({ prompt, messages }, { onActivity }) {
      onActivity();
      const isRoot = prompt.tools.some(({ name }) => name === "Agent");
      const parts = partsOf(nextMove(isRoot, messages), messages.length);
      const usage = { input: tokensIn([prompt, messages]), output: tokensIn(parts), cacheRead: 0, cacheWrite: 0 };
      return { parts, stop: "end", usage };
    },
  };
  return definePlugin({ name: "demo", providers: [provider] });
}

function nextMove(isRoot: boolean, messages: readonly Message[]): Move {
  const hasAnswered = messages.some(
    ({ role, parts }) => role === "assistant" && parts.every(({ type }) => type === "text"),
  );
  if (hasAnswered) return ONLY_SURVEYS;
  const exchanges: Exchange[] = exchangesOf(messages);
  return isRoot ? leadSurvey(exchanges) : surveyPart(textOf(messages[0]?.parts ?? []), exchanges);
}

function partsOf(move: Move, serial: number): ReplyPart[] {
  if (typeof move === "string") return [{ type: "text", text: move }];
  return move.map((call, index) => ({ type: "call", id: `call_${serial}_${index}`, ...call }));
}

function tokensIn(value: unknown): number {
  return Math.ceil(Buffer.byteLength(JSON.stringify(value)) / BYTES_PER_TOKEN);
}
