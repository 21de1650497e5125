import { CoveyError, PERMISSION_MODES, type PermissionMode } from "@covey/contracts";
import { type Command, InvalidArgumentError, Option } from "commander";

/** The flags that change what is found and allowed. */
export interface ConfigurationFlags {
  trust?: boolean;
  agents?: string;
  pluginDir?: string[];
  mcpConfig?: string[];
  allowedTools?: string[];
  disallowedTools?: string[];
  addDir?: string[];
  subagentModel?: string;
  maxBudgetUsd?: number;
  maxConcurrentAgents?: number;
}

export interface RunFlags extends ConfigurationFlags {
  model?: string;
  permissionMode?: PermissionMode;
}

export interface SessionFlags extends RunFlags {
  drop?: string[];
  print?: boolean;
  outputFormat: "text" | "json" | "stream-json";
  inputFormat?: "text" | "stream-json";
  includePartialMessages?: boolean;
  verbose?: boolean;
  maxTurns?: number;
  sessionId?: string;
  resume?: string;
  continue?: boolean;
  agent?: string;
  coordinator?: boolean;
  waitForLimits?: boolean;
  init?: boolean;
  initOnly?: boolean;
  maintenance?: boolean;
  detach?: boolean;
}

export const DETACH_FLAG = [
  "--detach",
  "print the session's id and return; the work goes on in the background",
] as const;

/** For any command that looks at profiles, plugins or servers. */
export function addSourceFlags(command: Command): Command {
  return command
    .option("--agents <json>", "define profiles: {name: {description, prompt, tools}}")
    .option("--plugin-dir <folder>", "load a plugin from a folder (repeatable)", collect)
    .option("--mcp-config <file>", "load MCP servers from a file (repeatable)", collect)
    .option("--trust", "trust this project's hooks, servers and allow rules for this run");
}

export function addPermissionFlags(command: Command): Command {
  return command
    .addOption(new Option("--permission-mode <mode>", "what runs unasked").choices(PERMISSION_MODES))
    .option("--allowed-tools, --allowedTools <rules...>", "allow without asking, such as Edit 'Bash(npm test)'")
    .option("--disallowed-tools, --disallowedTools <rules...>", "deny, to every agent");
}

/** For any command that runs agents. Includes the source flags. */
export function addRunFlags(command: Command): Command {
  command
    .option("--model <model>", "provider/model, with $level for reasoning", notBlank)
    .option("--subagent-model <model>", "the model of every child but a fork", notBlank);
  addPermissionFlags(command)
    .option("--add-dir <folders...>", "add folders to the workspace")
    .option("--max-budget-usd <dollars>", "the most that the whole tree may spend", positiveNumber)
    .option("--max-concurrent-agents <count>", "children at work at once", positiveInteger);
  return addSourceFlags(command);
}

export type OutputFlags = Pick<SessionFlags, "outputFormat" | "includePartialMessages" | "verbose">;

/** `when` starts the help of each flag that applies only then. */
export function addOutputFlags(command: Command, when = ""): Command {
  const formats = ["text", "json", "stream-json"];
  return command
    .addOption(
      new Option("--output-format <format>", `${when}how the result is printed`).choices(formats).default("text"),
    )
    .option("--include-partial-messages", "with stream-json, also print text as it arrives")
    .option("--verbose", `${when}report children and totals on standard error even without a terminal`);
}

export function assertOutputFlags({ includePartialMessages, outputFormat }: OutputFlags): void {
  if (includePartialMessages && outputFormat !== "stream-json")
    throw usageError("--include-partial-messages needs --output-format stream-json.");
}

export function addSessionFlags(command: Command): Command {
  addOutputFlags(
    command.option("-p, --print", "run the task without the terminal UI, and print the result"),
    "with -p, ",
  )
    .addOption(
      new Option(
        "--input-format <format>",
        "with -p, stream-json takes prompts from standard input until it ends",
      ).choices(["text", "stream-json"]),
    )
    .option(...DETACH_FLAG)
    .option("--wait-for-limits", "with -p, wait for a usage limit to reset, and then go on");
  return addRunFlags(command)
    .option("--max-turns <count>", "the root's model calls for one prompt", positiveInteger)
    .option("--agent <name>", "the profile that the root uses", notBlank)
    .option("--init", "first run the Setup hooks for init")
    .option("--maintenance", "first run the Setup hooks for maintenance")
    .addOption(
      new Option("--init-only", "run the Setup and SessionStart hooks, and exit").conflicts([
        "resume",
        "continue",
        "sessionId",
      ]),
    )
    .option("--coordinator", "the root only delegates")
    .addOption(
      new Option("--session-id <uuid>", "the id of the new session").argParser(uuid).conflicts(["resume", "continue"]),
    )
    .addOption(new Option("-r, --resume <id>", "carry on a stored session").argParser(notBlank).conflicts("continue"))
    .option("-c, --continue", "carry on this folder's latest session")
    .addOption(dropOption());
}

export function dropOption(): Option {
  return new Option("--drop <names...>", "go on without a flag or a guard that the session was started with");
}

export function positiveInteger(text: string): number {
  if (/^0*[1-9]\d{0,14}$/.test(text)) return Number(text);
  throw new InvalidArgumentError("It must be a whole number above 0.");
}

function positiveNumber(text: string): number {
  if (/^(\d+\.?\d*|\.\d+)(e-?\d+)?$/.test(text) && Number(text) > 0 && Number.isFinite(Number(text)))
    return Number(text);
  throw new InvalidArgumentError("It must be a number above 0, such as 2.50.");
}

export function uuid(text: string): string {
  if (/^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i.test(text)) return text.toLowerCase();
  throw new InvalidArgumentError("It must be a UUID.");
}

export function notBlank(text: string): string {
  if (text.trim()) return text.trim();
  throw new InvalidArgumentError("It must not be empty.");
}

/** For a flag that may be repeated. */
export function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

/** The command was called wrongly, which exits with 2. */
export function usageError(message: string): CoveyError {
  return new CoveyError(message, { code: "usage" });
}
