import { type Message, type ToolCall, textOf } from "@covey/contracts";

export type Call = Pick<ToolCall, "name" | "input">;

/** The stand-in's next reply: calls to make, or its answer. */
export type Move = Call[] | string;

/** A call, with what came back. */
export interface Exchange extends Call {
  text: string;
  isError: boolean;
}

export function exchangesOf(messages: readonly Message[]): Exchange[] {
  const calls = new Map<string, Call>();
  const exchanges: Exchange[] = [];
  for (const part of messages.flatMap(({ parts }): Message["parts"][number][] => [...parts])) {
    if (part.type === "call") calls.set(part.id, part);
    if (part.type !== "result") continue;
    const call = calls.get(part.callId);
    if (call) exchanges.push({ name: call.name, input: call.input, text: textOf(part.content), isError: part.isError });
  }
  return exchanges;
}

/** A file's text, from the numbered lines that Read gave. */
export function textRead({ text }: Exchange): string {
  return [...text.matchAll(/^ *\d+\t(.*)$/gm)].map(([, line]) => line).join("\n");
}
