import { definePlugin, defineTool, z } from "@covey/contracts";
import { call, together } from "@covey/testing";
import { expect, test } from "vitest";
import { IN_FLIGHT } from "../src/plugins/budget/notes.js";
import { open, until } from "./harness.js";

test("what a crash would lose of one model call stays noted when another of the same agent ends", async () => {
  const noted = [];
  const ask = defineTool({
    name: "Ask",
    description: "Asks a model.",
    input: z.object({ text: z.string() }),
    effect: "read",
    async run({ text }, { agent, host, signal }) {
      const messages = [{ role: "user", parts: [{ type: "text", text }] }] as const;
      await host.callModel(agent, { purpose: "test", system: "", messages, maxOutputTokens: 500, signal });
      noted.push(IN_FLIGHT.get(agent));
    },
  });
  const { run, model } = await open({
    plugins: [definePlugin({ name: "asking", tools: [ask] })],
    settings: { maxBudgetUsd: 10 },
    script: {
      root: [together(call("Ask", { text: "[[slow]]" }), call("Ask", { text: "[[quick]]" })), "ok"],
      slow: () => until(() => noted.length === 1, "the quick call").then(() => "done"),
      quick: () => until(() => model.of("slow").length === 1, "the slow call").then(() => "done"),
    },
  });
  await run();
  expect(noted.map((note) => note?.costUsd > 0)).toEqual([true, false]);
});
