import { readFile } from "node:fs/promises";
import { openai } from "@ai-sdk/openai";
import { isStepCount, ToolLoopAgent, tool } from "ai";
import { z } from "zod";

const settings = { model: openai.chat("gpt-4.1"), stopWhen: isStepCount(100_000) };
const run = async (agent, prompt, abortSignal) => (await agent.stream({ prompt, abortSignal })).text;

const read = tool({
  description: "Read a file",
  inputSchema: z.object({ file_path: z.string() }),
  execute: ({ file_path }) => readFile(file_path, "utf8"),
});
const worker = new ToolLoopAgent({ ...settings, instructions: "Do the task.", tools: { Read: read } });
const delegate = tool({
  description: "Delegate a task",
  inputSchema: z.object({ prompt: z.string() }),
  execute: ({ prompt }, { abortSignal }) => run(worker, prompt, abortSignal),
});
const root = new ToolLoopAgent({ ...settings, instructions: "Delegate the work.", tools: { Agent: delegate } });

console.log(await run(root, process.argv[2]));
