// What a model with a small window is told in place of the full texts. Every word here is paid for out of 2,000 tokens.

/** A description, and the optional parameters that are still shown. Those left out work as before. */
export const SHORT_TOOLS: Readonly<Record<string, readonly [description: string, ...optional: string[]]>> = {
  Read: ["Reads a file.", "offset", "limit"],
  Write: ["Writes a whole file."],
  Edit: ["Replaces unique text in a file that you have Read."],
  Glob: ["Finds files by name, as *.ts."],
  Grep: ["Searches files for a regex.", "path", "output_mode"],
  Bash: ["Runs a shell command.", "run_in_background"],
  WebFetch: ["Reads a web page."],
  WebSearch: ["Searches the web."],
  TodoWrite: ["Sets your to-do list."],
  Skill: ["Loads a skill.", "args"],
  Agent: ["Gives a task to a child, which knows only prompt. Types:", "subagent_type", "run_in_background"],
  AgentSearch: ["Finds agent types."],
  ToolSearch: ["Finds MCP tools, which are not listed, by keywords."],
  ToolCall: ["Runs a tool that ToolSearch found."],
  SendMessage: ["Messages your child."],
  RespondToCoordinator: ["Messages your parent while you work."],
  TaskOutput: ["Waits for a background task."],
  TaskStop: ["Stops a background task."],
  Land: ["Merges the changes of children that had worktrees.", "check"],
  AskUserQuestion: ["Asks the user to choose."],
  EnterPlanMode: ["Starts planning."],
  ExitPlanMode: ["Asks the user to approve a plan."],
  escalate: ["Asks your parent for a decision."],
};

/** These give way, in this order, when the project's own text needs the room. */
export const SPARE_TOOLS = ["EnterPlanMode", "TodoWrite", "AskUserQuestion"];

export const SHORT_SKILLS = "Skills, to load with Skill when one fits:";

export function shortMemory(folder: string): string {
  return `Your lasting memory is in ${folder}: a Markdown file for each fact, and a line for it in MEMORY.md. Save no secrets.`;
}

export const cutNotes = {
  file: (path: string) => `[Cut. Read ${path} for the rest.]`,
  files: (count: number) => `[${count} more files of instructions are left out.]`,
  status: "[Cut. Run git status for the rest.]",
  list: (count: number) => `[${count} more. A wrong name lists those like it.]`,
};
