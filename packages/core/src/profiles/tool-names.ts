import { looseName } from "@covey/internal";

/** Each of Covey's tools, with its names in OpenCode, Gemini CLI, Copilot and older versions of Claude Code. */
const TOOLS: Readonly<Record<string, readonly string[]>> = {
  Read: ["NotebookRead", "read_file", "read_many_files", "read/readFile", "view"],
  Write: ["write_file", "createFile", "edit/createFile"],
  Edit: ["MultiEdit", "patch", "apply_patch", "replace", "edit_file"],
  Glob: ["LS", "list", "list_directory", "list_dir", "fileSearch", "search/fileSearch", "search/listDirectory"],
  Grep: ["search_file_content", "grep_search", "textSearch", "search/textSearch", "usages", "search/usages"],
  Bash: [
    "shell",
    "run_shell_command",
    "ShellTool",
    "runCommands",
    "runInTerminal",
    "execute",
    "execute/runInTerminal",
    "terminal",
  ],
  WebFetch: ["fetch", "web/fetch"],
  WebSearch: ["google_web_search"],
  TodoWrite: ["todo", "todos", "write_todos", "TodoRead"],
  Skill: ["activate_skill", "SlashCommand"],
  AskUserQuestion: ["question", "ask_user"],
  Agent: ["Task", "runSubagent", "agent/runSubagent"],
  AgentSearch: [],
  SendMessage: [],
  Land: [],
  Workflow: [],
  RespondToCoordinator: [],
  TaskOutput: ["BashOutput", "AgentOutputTool"],
  TaskStop: ["KillShell", "KillBash"],
  TaskCreate: [],
  TaskGet: [],
  TaskList: [],
  TaskUpdate: [],
  EnterPlanMode: [],
  ExitPlanMode: [],
};

/** Copilot's names for sets of tools. */
const TOOL_SETS: Readonly<Record<string, readonly string[]>> = {
  codebase: ["Read", "Glob", "Grep"],
  "search/codebase": ["Read", "Glob", "Grep"],
  search: ["Glob", "Grep"],
  editFiles: ["Edit", "Write"],
  "edit/editFiles": ["Edit", "Write"],
  web: ["WebFetch", "WebSearch"],
};

export const BUILT_IN_TOOLS: readonly string[] = Object.keys(TOOLS);

const BY_NAME: ReadonlyMap<string, readonly string[]> = new Map<string, readonly string[]>([
  ...Object.entries(TOOLS).flatMap(([tool, others]) => [tool, ...others].map((name) => [plain(name), [tool]] as const)),
  ...Object.entries(TOOL_SETS).map(([name, tools]) => [plain(name), tools] as const),
]);

function plain(name: string): string {
  return name.toLowerCase().replaceAll("_", "");
}

/** The built-in tools that a name means, in any client's spelling. */
export function toolNamed(name: string): readonly string[] | undefined {
  return BY_NAME.get(plain(name)) ?? BY_NAME.get(looseName(name));
}
