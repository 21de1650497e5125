import { readFile } from "node:fs/promises";
import { ChatOpenAICompletions } from "@langchain/openai";
import { createDeepAgent } from "deepagents";
import { tool } from "langchain";
import { z } from "zod";

// Not `streaming: true`: with invoke(), that downloads a tokenizer. The "messages" mode below makes every agent stream.
const model = new ChatOpenAICompletions({ model: "gpt-4.1" });

const read = tool(({ file_path }) => readFile(file_path, "utf8"), {
  name: "Read",
  description: "Read a file",
  schema: z.object({ file_path: z.string() }),
});
const worker = { name: "worker", description: "Does a task", systemPrompt: "Do the task.", tools: [read] };
const root = createDeepAgent({ model, systemPrompt: "Delegate the work.", subagents: [worker] });

const input = { messages: [{ role: "user", content: process.argv[2] }] };
let state;
for await (const [mode, value] of await root.stream(input, { streamMode: ["messages", "values"] }))
  if (mode === "values") state = value;
console.log(state.messages.at(-1).text);
