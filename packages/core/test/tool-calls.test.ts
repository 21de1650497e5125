import { definePlugin, defineTool, z } from "@covey/contracts";
import { call } from "@covey/testing";
import { expect, test } from "vitest";
import { BYPASS, open, play } from "./harness.js";

const tool = (name: string, answer: string, aliases: string[] = []) =>
  defineTool({ name, aliases, description: "Answers.", input: z.object({}), run: async () => answer });

test("a later tool's alias does not take the calls of an earlier tool of that name", async () => {
  const plugins = [
    definePlugin({ name: "first", tools: [tool("Ask", "FIRST")] }),
    definePlugin({ name: "second", tools: [tool("Other", "SECOND", ["Ask"])] }),
  ];
  const run = await play({ root: [call("Ask", {})] }, { plugins, ...BYPASS });
  expect(run.resultsOf("root")[0]?.text).toBe("FIRST");
});

test("a long output that cannot be kept in a file is still the result of its call", async () => {
  const plugins = [definePlugin({ name: "long", tools: [tool("Long", `START${"x".repeat(500_000)}`)] })];
  const { run, model, ports } = await open({ script: { root: [call("Long", {})] }, plugins, ...BYPASS });
  ports.files.write = () => Promise.reject(new Error("The disk is full."));
  await run();
  expect(model.resultsOf("root")[0]?.text).toMatch(/^STARTx+\n\[Cut\.\]$/);
});
