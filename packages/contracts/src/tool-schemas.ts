// The inputs of the built-in tools, with Claude Code's parameter names.
import { z } from "zod";
import { questionsSchema } from "./approvals.js";

const filePath = z.string().min(1).describe("Absolute, or relative to the working folder");
/** Not a pattern: llama.cpp refuses a request whose schemas hold one that it cannot turn into a grammar. */
const words = z.string().refine((text) => text.trim() !== "", "must not be blank");
const count = z.number().int().min(0);

export const toolInputs = {
  Read: z.object({
    file_path: filePath,
    offset: count.optional().describe("The line to start at, counting from 1"),
    limit: count.optional().describe("How many lines to read"),
  }),
  Write: z.object({ file_path: filePath, content: z.string() }),
  Edit: z.object({
    file_path: filePath,
    old_string: z.string().describe("The exact text to replace"),
    new_string: z.string(),
    replace_all: z.boolean().optional().describe("Replace every occurrence"),
  }),
  Glob: z.object({
    pattern: z.string().min(1).describe("Such as src/**/*.ts"),
    path: z.string().optional().describe("The folder to search; the working folder if omitted"),
  }),
  Grep: z.object({
    pattern: z.string().describe("A ripgrep regular expression"),
    path: z.string().optional().describe("The file or folder to search; the working folder if omitted"),
    glob: z.string().optional().describe("Only files that match, such as *.{ts,tsx}"),
    type: z.string().optional().describe("Only files of a ripgrep type, such as py"),
    output_mode: z.enum(["files_with_matches", "content", "count"]).optional().describe("Default files_with_matches"),
    "-A": count.optional().describe("Lines after each match"),
    "-B": count.optional().describe("Lines before each match"),
    "-C": count.optional().describe("Lines around each match"),
    context: count.optional().describe("The same as -C"),
    "-n": z.boolean().optional().describe("Show line numbers; default true"),
    "-i": z.boolean().optional().describe("Ignore case"),
    "-o": z.boolean().optional().describe("Show only the matching text"),
    multiline: z.boolean().optional().describe("Let a match span lines"),
    head_limit: count.optional().describe("At most this many lines; default 250, 0 for all"),
    offset: count.optional().describe("Skip this many lines first"),
  }),
  Bash: z.object({
    command: z.string().min(1),
    description: z.string().optional().describe("What the command does, in a few words"),
    timeout: z.number().positive().max(600_000).optional().describe("Milliseconds; default 120000"),
    run_in_background: z.boolean().optional().describe("Return at once; you are notified when it ends"),
    dangerouslyDisableSandbox: z.boolean().optional().describe("Ask the user to run it outside the sandbox"),
  }),
  WebFetch: z.object({ url: z.string(), prompt: z.string().describe("What you want from the page") }),
  WebSearch: z.object({
    query: z.string().min(1),
    allowed_domains: z.array(z.string()).optional(),
    blocked_domains: z.array(z.string()).optional(),
  }),
  TodoWrite: z.object({
    todos: z.array(
      z.object({
        content: z.string().min(1),
        activeForm: z.string().describe("The same, as shown while in progress: Running tests"),
        status: z.enum(["pending", "in_progress", "completed"]),
      }),
    ),
  }),
  Skill: z.object({ skill: z.string().min(1), args: z.string().optional() }),
  AskUserQuestion: z.object({ questions: questionsSchema }),
  Agent: z.object({
    description: z.string().describe("The task in three to five words"),
    prompt: words.describe("The whole task, with all that the agent must know"),
    subagent_type: z.string().optional().describe("Which kind of agent"),
    run_in_background: z.boolean().optional().describe("Return at once; you are notified when it ends"),
    name: z.string().optional().describe("A name to address it by in SendMessage"),
    isolation: z.enum(["worktree", "remote"]).optional().describe("Work on a separate copy of the repository"),
    check: z.string().optional().describe("A command that must pass before it may finish, such as its tests"),
    writes: z
      .array(z.string())
      .optional()
      .describe(
        "Globs: the only paths that it may change. With no worktree, add the folders that its check writes to, such as caches. Omit for no limit",
      ),
    model: z.string().optional().describe("One of the user's modelAliases"),
  }),
  AgentSearch: z.object({ query: z.string().min(1).describe("Words that describe the task") }),
  SendMessage: z.object({
    to: z.string().min(1).describe("The agent's id or name"),
    message: words,
  }),
  RespondToCoordinator: z.object({ message: words }),
  TaskOutput: z.object({
    task_id: z.string().min(1),
    block: z.boolean().optional().describe("Wait for the task to end; default true"),
    timeout: z.number().min(0).max(600_000).optional().describe("Milliseconds to wait; default 30000"),
  }),
  TaskStop: z.object({ task_id: z.string().min(1) }),
};

export type ToolInput<Name extends keyof typeof toolInputs> = z.infer<(typeof toolInputs)[Name]>;
