import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { BACKGROUND_CONTEXT } from "@earendil-works/chord/context";
import { openAICompletionsApi } from "@earendil-works/pi-ai/api/openai-completions.lazy";
import { createModels, createProvider } from "@earendil-works/pi-ai/models";
import {
  AssistantEntry,
  configure,
  createRegistry,
  defineExtension,
  defineTool,
  Harness,
} from "@earendil-works/pi-durable";
import { openNodeSqliteStorage } from "@earendil-works/pi-durable/storage/sqlite/node";
import { obj, str } from "@earendil-works/pi-schema";

// Its own OpenAI provider speaks the Responses API, and every contestant is to speak chat completions.
const models = createModels();
models.setProvider(
  createProvider({
    id: "openai",
    auth: { apiKey: { name: "OpenAI", resolve: async () => ({ auth: { apiKey: process.env.OPENAI_API_KEY } }) } },
    api: openAICompletionsApi(),
    models: [
      {
        id: "gpt-4.1",
        name: "GPT-4.1",
        api: "openai-completions",
        provider: "openai",
        baseUrl: process.env.OPENAI_BASE_URL,
        reasoning: false,
        input: ["text"],
        cost: { input: 2, output: 8, cacheRead: 0.5, cacheWrite: 0 },
        contextWindow: 1_047_576,
        maxTokens: 32_768,
      },
    ],
  }),
);

const output = (text) => ({ output: [{ type: "text", text }] });

async function answerOf(submission, reader, context) {
  const { answer } = await submission.wait(context);
  const entry = await reader.commit((tx) => tx.entry(AssistantEntry, answer), context);
  return entry.model[0].content.map((part) => part.text ?? "").join("");
}

const read = defineTool({
  name: "Read",
  description: "Read a file",
  parameters: obj({ file_path: str() }),
  replay: "safe",
  execute: async ({ file_path }) => output(await readFile(file_path, "utf8")),
});

// A child is a conversation that the call owns, as in the package's own guide to sub-agents.
const delegate = defineTool({
  name: "Agent",
  description: "Delegate a task",
  parameters: obj({ prompt: str() }),
  replay: "safe",
  async execute({ prompt }, api, context) {
    const id = await api.commit(async (tx) => {
      const [existing] = (await tx.scanConversations({ ownerTaskId: api.taskId }, 1)).items;
      if (existing) return existing.id;
      const created = await tx.createConversation({ ownership: { kind: "task", taskId: api.taskId } });
      await configure(tx, created.id, { instructions: "Do the task.", tools: [read] });
      return created.id;
    }, context);
    const child = await api.conversation(id, context);
    const submission = await child.submit({ type: "input", content: prompt, requestId: `task:${api.taskId}` }, context);
    return output(await answerOf(submission, api, context));
  },
});

const registry = createRegistry();
registry.install(defineExtension({ name: "fan-out", tools: [read, delegate] }));

// Like Covey's store, this is SQLite with a write-ahead log and `synchronous = NORMAL`.
const storage = await openNodeSqliteStorage(join(process.env.HOME, "session.sqlite"));
const context = BACKGROUND_CONTEXT;
const harness = await Harness.open(storage, { models, registry, settings: { toolExecution: "parallel" } }, context);
const model = { provider: "openai", modelId: "gpt-4.1" };
const root = await harness.root(context, { agent: { model, instructions: "Delegate the work.", tools: [delegate] } });

console.log(await answerOf(await root.submit({ type: "input", content: process.argv[2] }, context), root, context));
await harness.close(context);
