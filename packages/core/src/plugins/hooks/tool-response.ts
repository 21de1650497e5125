// A result as the object that Claude Code gives its hooks, and back.
import { type Block, type HookedCall, type ToolOutput, textOf, totalTokens } from "@covey/contracts";
import { apiUsage, detailsOf, userMessage } from "@covey/internal";
import { editResponse, fileText, readResponse, writeResponse } from "./file-responses.js";

type Input = Record<string, unknown>;

/** What a response needs from before the call. */
export interface Earlier {
  file?: string | null;
  todos?: unknown;
  startedAt?: number;
}

interface Result {
  call: HookedCall;
  /** With absolute paths. */
  input: Input;
  output: ToolOutput;
  text: string;
  earlier: Earlier;
  durationMs: number;
}

export async function lookBefore(call: HookedCall): Promise<Earlier> {
  const { tool, agent } = call;
  if (tool.name === "Write" || tool.name === "Edit") return { file: await fileText(call) };
  return tool.name === "TodoWrite" ? { todos: agent.state.notes.get("todos") } : {};
}

const parsed = ({ text }: Result): unknown => JSON.parse(text);

const RESPONSES: Readonly<Record<string, (result: Result) => unknown>> = {
  Read: ({ call, input, output }) => readResponse(call, input, output),
  Write: ({ input, text, earlier }) => writeResponse(input, text, earlier.file),
  Edit: ({ call, input, earlier }) => editResponse(call, input, earlier.file),
  Bash: bash,
  Glob({ text, durationMs }) {
    const filenames = listed(text, "No files match.");
    return { durationMs, numFiles: filenames.length, filenames, truncated: text.includes("there are more.") };
  },
  Grep: grep,
  WebFetch: ({ input, text, output, durationMs }) => ({
    url: input.url,
    result: text,
    durationMs,
    ...detailsOf(output),
  }),
  WebSearch({ call, input, text, durationMs }) {
    const content = [...text.matchAll(/^\d+\. (.*)\n(\S+)$/gm)].map(([, title, url]) => ({ title, url }));
    const results = [{ tool_use_id: call.callId, content }, text];
    return { query: input.query, results, durationSeconds: durationMs / 1000 };
  },
  TodoWrite: ({ input, earlier }) => ({ oldTodos: earlier.todos ?? [], newTodos: input.todos }),
  Agent: agent,
  Skill: ({ input }) => ({ success: true, commandName: input.skill }),
  AskUserQuestion: ({ input, text }) => ({
    questions: input.questions,
    answers: Object.fromEntries([...text.matchAll(/^(.*)\n-> (.*)$/gm)].map(([, asked, answer]) => [asked, answer])),
  }),
  ExitPlanMode: ({ input }) => ({ plan: input.plan, isAgent: false }),
  TaskStop: ({ call, input, text }) => ({
    message: text,
    task_id: input.task_id,
    task_type: call.host.agent(String(input.task_id)) ? "local_agent" : "local_bash",
  }),
  TaskCreate: parsed,
  TaskGet: parsed,
  TaskList: parsed,
  TaskUpdate: parsed,
};

export async function toolResponse(result: Omit<Result, "text">): Promise<unknown> {
  const { call, output } = result;
  const { content } = userMessage(output.content);
  if (call.tool.server !== undefined) return content;
  try {
    const respond = Object.hasOwn(RESPONSES, call.tool.name) ? RESPONSES[call.tool.name] : undefined;
    return (await respond?.({ ...result, text: textOf(output.content) })) ?? { content };
  } catch {
    // A plugin has changed the result, or has a tool of the same name.
    return { content };
  }
}

/** The shell joins the two streams, so all is in `stdout`. */
function bash({ input, text }: Result): object {
  const backgroundTaskId = input.run_in_background ? /^task_id: (\S+)$/m.exec(text)?.[1] : undefined;
  const persistedOutputPath = /was cut here\. The whole is in (.+)\]$/m.exec(text)?.[1];
  const stdout = backgroundTaskId || text === "[No output.]" ? "" : text;
  return { stdout, stderr: "", interrupted: false, isImage: false, backgroundTaskId, persistedOutputPath };
}

/** The lines of a search, without the remarks that follow them. */
function listed(text: string, none: string): string[] {
  const [found = ""] = text.split("\n\n");
  return found === none || found.startsWith("The offset is past the end") ? [] : found.split("\n");
}

function grep({ input, text }: Result): object {
  const mode = input.output_mode ?? "files_with_matches";
  const lines = listed(text, "No matches.");
  if (mode === "files_with_matches") return { mode, numFiles: lines.length, filenames: lines };
  const content = lines.join("\n");
  if (mode === "content") return { mode, numFiles: 0, filenames: [], content, numLines: lines.length };
  const numMatches = lines.reduce((sum, line) => sum + Number(line.slice(line.lastIndexOf(":") + 1)), 0);
  return { mode, numFiles: lines.length, filenames: [], content, numMatches };
}

function agent({ call, input, text }: Result): object | undefined {
  const child = call.agent.children.findLast(({ state }) => state.spec.callId === call.callId);
  if (!child) return undefined;
  const { spec, outcome, usage, toolUses, elapsedMs } = child.state;
  const common = { agentId: child.id, prompt: input.prompt };
  if (text.startsWith("status: async_launched")) {
    const outputFile = /^outputFile: (.*)$/m.exec(text)?.[1];
    return { status: "async_launched", ...common, description: spec.description, outputFile };
  }
  return {
    status: "completed",
    ...common,
    agentType: spec.type,
    content: [{ type: "text", text: outcome?.text ?? text }],
    totalToolUseCount: toolUses,
    totalDurationMs: Math.round(elapsedMs),
    totalTokens: totalTokens(usage),
    usage: { ...apiUsage(usage), server_tool_use: null, service_tier: null, cache_creation: null },
    ...outcome?.facts,
  };
}

/** What a model is shown of a hook's `updatedToolOutput`, which is often the response that the hook got, changed. */
export function updatedContent(value: unknown): Block[] {
  const text = (said: string): Block[] => [{ type: "text", text: said || "[No output.]" }];
  if (typeof value === "string") return text(value);
  const { stdout, stderr, file, content, result, filePath } = Object(value) as Input;
  if (typeof stdout === "string") return text([stdout, stderr].filter(Boolean).join("\n"));
  const blocks: unknown = Array.isArray(value) ? value : content;
  if (Array.isArray(blocks) && blocks.every((block) => typeof block?.text === "string"))
    return text(blocks.map((block) => block.text).join("\n"));
  const inner = [Object(file).content, filePath ? undefined : content, result].find((each) => typeof each === "string");
  return text(inner ?? JSON.stringify(value));
}
