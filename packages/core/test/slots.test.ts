// The limit on children at work, where a child has let go of its slot and must take one again.
import { definePlugin, defineTool, type Middleware, z } from "@covey/contracts";
import { call, delegate, together } from "@covey/testing";
import { expect, test } from "vitest";
import { play } from "./harness.js";

const ONE = { subagents: { maxConcurrent: 1 } };
const BOTH = [together(delegate("a"), delegate("b"))];

/** Middleware that counts the children that are inside it at once. */
function counting(layer: "model" | "run"): { middleware: Middleware; most(): number } {
  let [inside, most] = [0, 0];
  async function around<Input extends { agent: { depth: number } }, Output>(
    input: Input,
    next: (input: Input) => Promise<Output>,
  ): Promise<Output> {
    if (input.agent.depth === 0) return next(input);
    most = Math.max(most, ++inside);
    return next(input).finally(() => inside--);
  }
  return { middleware: { name: "count", [layer]: around }, most: () => most };
}

test("a queued child's run middleware does not begin until it has a slot", async () => {
  const { middleware, most } = counting("run");
  const plugins = [definePlugin({ name: "probe", middleware: [middleware] })];
  await play({ root: BOTH, "*": { text: "done", delayMs: 100 } }, { plugins, settings: ONE });
  expect(most()).toBe(1);
});

test("a child whose tool gave up waiting takes a slot before it calls its model", async () => {
  const { middleware, most } = counting("model");
  const impatient = defineTool({
    name: "Impatient",
    description: "Waits for what never comes, but not for long.",
    input: z.object({}),
    effect: "read",
    run: (_, { wait, host }) =>
      Promise.race([
        wait(new Promise<string>(() => {})),
        new Promise<string>((end) => host.ports.clock.after(10, () => end("late"))),
      ]),
  });
  const plugins = [definePlugin({ name: "probe", tools: [impatient], middleware: [middleware] })];
  const script = { root: BOTH, a: [call("Impatient", {}), "done"], b: { text: "done", delayMs: 100 } };
  const run = await play(script, { plugins, settings: ONE, session: { permissionMode: "bypassPermissions" } });
  expect(run.resultsOf("a")[0]?.text).toBe("late");
  expect(most()).toBe(1);
});
