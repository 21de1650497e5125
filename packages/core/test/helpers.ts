// Small things that the tests of core, bootstrap and the command all use.
import { setTimeout as sleep } from "node:timers/promises";
import { call, type Reply, type ScriptedRequest } from "@covey/testing";

export const PATIENCE_MS = 90_000;

/** The text of a profile. `fields` is more frontmatter. */
export function profile(name: string, fields = "", body = `You are ${name}.`): string {
  return `---\nname: ${name}\ndescription: The ${name} agent\n${fields}\n---\n${body}\n`;
}

export function read(file_path = "README.md"): Reply {
  return call("Read", { file_path });
}

export function range(length: number): number[] {
  return Array.from({ length }, (_, index) => index);
}

/** How many times `needle` occurs. */
export function count(text: string, needle: string): number {
  return text.split(needle).length - 1;
}

export async function until(condition: () => unknown, what: string): Promise<void> {
  for (const end = Date.now() + PATIENCE_MS; ; ) {
    const askedAt = Date.now();
    if (await condition()) return;
    if (Date.now() > end) throw new Error(`Timed out waiting for ${what}.`);
    // A condition that starts a process must leave time for the work that it waits for.
    await sleep(Math.min(Math.max(10, Date.now() - askedAt), 500));
  }
}

/** A step that gives `reply` only once the condition holds. */
export function once(condition: () => unknown, reply: string | Reply | ((request: ScriptedRequest) => string | Reply)) {
  return async (request: ScriptedRequest): Promise<string | Reply> => {
    await until(condition, "the script's condition");
    return typeof reply === "function" ? reply(request) : reply;
  };
}

/** A step that takes `steps` turns of about `tokens` each, and then answers END. */
export function wordy(steps: number, tokens: number): () => string | Reply {
  let step = 0;
  return () =>
    step++ < steps
      ? { ...call("Read", { file_path: "README.md", limit: step }), text: `STEP${step}. ${"abc ".repeat(tokens)}` }
      : "END";
}

/** The share of the uncached price that these requests' input cost. */
export function billedShare(requests: readonly Pick<ScriptedRequest, "usage">[]): number {
  const sum = (read: number, write: number): number =>
    requests.reduce((total, { usage }) => total + usage.input + read * usage.cacheRead + write * usage.cacheWrite, 0);
  return sum(0.1, 1.25) / sum(1, 1);
}

/** In dollars, at the scripted models' list prices. */
export function costOf(requests: readonly Pick<ScriptedRequest, "usage">[]): number {
  const each = requests.map(
    ({ usage }) => 3 * usage.input + 3.75 * usage.cacheWrite + 0.3 * usage.cacheRead + 15 * usage.output,
  );
  return each.reduce((sum, cost) => sum + cost, 0) / 1e6;
}
