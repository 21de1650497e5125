import { type Agent, defineNote, z } from "@covey/contracts";
import type { FileChange } from "./diff.js";

// Notes lie in the agent's log, so what it was shown is still known after a crash.
// `mirror` lets a reviewer on a remote worker set it too.
export const SHOWN = defineNote("code-review:shown", z.array(z.number()), { mirror: true });

export function shownLines(agent: Agent, path: string): number[] {
  return SHOWN.at(path).get(agent) ?? [];
}

export function noteShown(agent: Agent, { path, lines }: FileChange): Promise<void> {
  const numbers = lines.flatMap(({ number }) => number ?? []);
  return SHOWN.at(path).set(agent, [...new Set([...shownLines(agent, path), ...numbers])]);
}
