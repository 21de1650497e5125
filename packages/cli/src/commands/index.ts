import type { Command } from "commander";
import type { Cli } from "../cli.js";

/** A command's module fills in the `Command` that it is given: its arguments, flags, subcommands and actions. */
interface CommandModule {
  define(command: Command, cli: Cli): void;
}

/** Only the command that is called gets loaded. */
export const COMMANDS = new Map<string, { summary: string; load(): Promise<CommandModule> }>([
  [
    "demo",
    {
      summary: "see a team of agents survey a folder, or edit a project; needs no key",
      load: () => import("./demo.js"),
    },
  ],
  ["login", { summary: "store a model provider's key", load: () => import("./login.js") }],
  ["models", { summary: "list the models that can be used", load: () => import("./models.js") }],
  ["batch", { summary: "run one child for each file or item", load: () => import("./batch.js") }],
  ["workflow", { summary: "list and run scripts that start many agents", load: () => import("./workflow.js") }],
  ["agents", { summary: "list, show, check and edit agent profiles", load: () => import("./agents.js") }],
  ["plugin", { summary: "install and manage plugins and marketplaces", load: () => import("./plugin.js") }],
  ["import", { summary: "bring over a Claude Code or ZCode set-up", load: () => import("./import.js") }],
  ["mcp", { summary: "add, list and sign in to MCP servers, or serve as one", load: () => import("./mcp.js") }],
  ["attach", { summary: "open the terminal UI on a session that is running", load: () => import("./attach.js") }],
  ["acp", { summary: "run in an editor, over the Agent Client Protocol", load: () => import("./acp.js") }],
  [
    "sessions",
    { summary: "list, show, export, diff, undo, rewind and remove sessions", load: () => import("./sessions.js") },
  ],
  ["worktrees", { summary: "review and land isolated children's changes", load: () => import("./worktrees.js") }],
  ["memory", { summary: "list, show and sync agents' memory", load: () => import("./memory.js") }],
  ["trust", { summary: "review and trust this project's settings", load: () => import("./trust.js") }],
  ["permissions", { summary: "explain why a call is allowed or refused", load: () => import("./permissions.js") }],
  ["doctor", { summary: "check the set-up, and say what to mend", load: () => import("./doctor.js") }],
  ["worker", { summary: "run remote children from a Temporal queue", load: () => import("./worker.js") }],
]);
