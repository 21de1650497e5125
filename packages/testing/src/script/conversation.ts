import type { ToolSpec } from "@covey/contracts";

export interface ResultView {
  type: "result";
  id: string;
  text: string;
  /** Only Anthropic's protocol and the in-process model carry this flag; elsewhere it is false. */
  isError: boolean;
  images: number;
}

export type Part =
  | { type: "text"; text: string }
  | { type: "image" }
  | { type: "reasoning"; text: string; signature: string }
  | { type: "call"; id: string; name: string; input: unknown }
  | ResultView;

export interface Turn {
  role: "user" | "assistant";
  parts: Part[];
}

/** A request, with the differences between protocols taken out. */
export interface Conversation {
  model: string;
  system: string;
  tools: ToolSpec[];
  turns: Turn[];
  maxOutputTokens: number | undefined;
}

/** Consecutive messages of one role count as one turn, as they do for the providers. */
export function mergeTurns(messages: readonly Turn[]): Turn[] {
  const turns: Turn[] = [];
  for (const { role, parts } of messages) {
    const last = turns.at(-1);
    if (last?.role === role) last.parts.push(...parts);
    else turns.push({ role, parts: [...parts] });
  }
  return turns;
}

export function partsOf<Type extends Part["type"]>(
  turn: Turn | undefined,
  type: Type,
): Extract<Part, { type: Type }>[] {
  return (turn?.parts ?? []).filter((part): part is Extract<Part, { type: Type }> => part.type === type);
}

/** The text and tool results of the user's turns. */
export function textSentIn(turns: readonly Turn[]): string {
  return turns
    .flatMap((turn) => (turn.role === "user" ? turn.parts : []))
    .flatMap((part) => ("text" in part ? [part.text] : []))
    .join("\n");
}

/** Finds whose conversation this is, and how far it has come, from the last marker in text sent as the user. */
export function locate(turns: readonly Turn[]): { agent: string; step: number } {
  let step = 0;
  for (const turn of turns.toReversed()) {
    if (turn.role === "assistant") {
      step++;
      continue;
    }
    const markers = partsOf(turn, "text").flatMap(({ text }) => [...text.matchAll(/\[\[([\w-]+)\]\]/g)]);
    const agent = markers.at(-1)?.[1];
    if (agent) return { agent, step };
  }
  return { agent: "unmarked", step };
}
