import { readFile } from "node:fs/promises";
import { Agent, run, setOpenAIAPI, setTracingDisabled, tool } from "@openai/agents";
import { z } from "zod";

setOpenAIAPI("chat_completions");
setTracingDisabled(true);
const model = "gpt-4.1";
const maxTurns = 100_000;

const read = tool({
  name: "Read",
  description: "Read a file",
  parameters: z.object({ file_path: z.string() }),
  execute: ({ file_path }) => readFile(file_path, "utf8"),
});
const worker = new Agent({ name: "worker", instructions: "Do the task.", model, tools: [read] });
// A child streams only when something listens to it.
const delegate = worker.asTool({
  toolName: "Agent",
  toolDescription: "Delegate a task",
  runOptions: { maxTurns },
  onStream() {},
});
const root = new Agent({ name: "root", instructions: "Delegate the work.", model, tools: [delegate] });

const result = await run(root, process.argv[2], { stream: true, maxTurns });
for await (const _ of result);
await result.completed;
console.log(result.finalOutput);
