import { readFile } from "node:fs/promises";
import { openai } from "@ai-sdk/openai";
import { Agent } from "@mastra/core/agent";
import { createTool } from "@mastra/core/tools";
import { z } from "zod";

// By default only 10 tool calls, and so only 10 children, run at once.
const settings = { model: openai.chat("gpt-4.1"), defaultOptions: { maxSteps: 100_000, toolCallConcurrency: 100_000 } };

const read = createTool({
  id: "Read",
  description: "Read a file",
  inputSchema: z.object({ file_path: z.string() }),
  execute: ({ file_path }) => readFile(file_path, "utf8"),
});
const worker = new Agent({
  ...settings,
  id: "worker",
  name: "worker",
  description: "Does a task",
  instructions: "Do the task.",
  tools: { Read: read },
});
const root = new Agent({
  ...settings,
  id: "root",
  name: "root",
  instructions: "Delegate the work.",
  agents: { worker },
});

const result = await root.stream(process.argv[2]);
console.log(await result.text);
