import type { Skill } from "@covey/contracts";
import type { Chat } from "../chat/chat.js";
import type { CommandHint } from "../input/completion.js";
import { browseAgents } from "./agents.js";
import { startBatch } from "./batch.js";
import { showHelp } from "./help.js";
import { chooseModel } from "./model.js";
import { showCost, showServers } from "./reports.js";
import { clearSession, resumeSession, rewindSession } from "./sessions.js";
import { browseTasks } from "./tasks.js";

interface Command extends CommandHint {
  aliases?: readonly string[];
  run(chat: Chat, argument: string): unknown;
}

const COMMANDS: readonly Command[] = [
  { name: "help", description: "Show the keys and commands", run: (chat) => showHelp(chat, COMMANDS) },
  { name: "agents", description: "Browse, create and change profiles", run: browseAgents },
  { name: "tasks", description: "List every child and background command", run: browseTasks },
  { name: "model", description: "Change the model", argumentHint: "[provider/model]", run: chooseModel },
  { name: "cost", description: "Show tokens and cost, by kind of agent", run: showCost },
  { name: "resume", description: "Switch to an earlier session", argumentHint: "[id]", run: resumeSession },
  { name: "rewind", description: "Go back to before one of your prompts", run: rewindSession },
  { name: "batch", description: "Run a child for each file", argumentHint: "[glob] [prompt]", run: startBatch },
  { name: "clear", aliases: ["new"], description: "Start a new session", run: clearSession },
  { name: "mcp", description: "Show the MCP servers", run: showServers },
  { name: "copy", description: "Copy the last answer", run: copyAnswer },
  { name: "mouse", description: "Leave the mouse to the terminal, or take it back", run: toggleMouse },
  { name: "exit", aliases: ["quit"], description: "Leave", run: (chat) => chat.setting.quit() },
];

/** The UI's own command that a text calls. Any other text is the session's, which knows the skills. */
export function findCommand(text: string): ((chat: Chat) => unknown) | undefined {
  const [, typed = "", argument = ""] = /^\/(\S+)\s*(.*)$/s.exec(text) ?? [];
  const command = COMMANDS.find(({ name, aliases }) => name === typed || aliases?.includes(typed));
  return command && ((chat) => command.run(chat, argument));
}

export function commandHints(skills: readonly Skill[]): CommandHint[] {
  return [
    ...COMMANDS,
    ...skills.filter(({ name, userInvocable }) => userInvocable !== false && !findCommand(`/${name}`)),
  ];
}

function copyAnswer(chat: Chat): void {
  const answer = chat.watch.transcript(chat.watch.rootId).items.findLast((item) => item.kind === "text");
  if (answer) chat.setting.screen.terminal.copy(answer.text);
  chat.flash = answer ? "The last answer was sent to the terminal's clipboard." : "There is no answer to copy yet.";
}

function toggleMouse(chat: Chat): void {
  const isOurs = chat.setting.screen.terminal.toggleMouse();
  chat.flash = isOurs ? "The mouse scrolls, and opens agents." : "The mouse selects text. Scroll with pgup and pgdn.";
}
