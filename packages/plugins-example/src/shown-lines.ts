import { type Agent, z } from "@covey/contracts";
import type { FileChange } from "./diff.js";

// Notes lie in the agent's log, so what it was shown is still known after a crash.
const noteName = (path: string): string => `code-review:shown:${path}`;
const numbersSchema = z.array(z.number()).catch([]);

export function shownLines(agent: Agent, path: string): number[] {
  return numbersSchema.parse(agent.state.notes.get(noteName(path)));
}

export function noteShown(agent: Agent, { path, lines }: FileChange): Promise<void> {
  const numbers = lines.flatMap(({ number }) => number ?? []);
  return agent.note(noteName(path), [...new Set([...shownLines(agent, path), ...numbers])]);
}
