import { readInput, type TypedInput } from "@covey/services";
import type { Chat } from "../chat/chat.js";
import type { CommandHint } from "../input/completion.js";
import { browseAgents } from "./agents.js";
import { startBatch } from "./batch.js";
import { showHelp } from "./help.js";
import { runSessionCommand } from "./session-commands.js";
import { browseTasks } from "./tasks.js";

interface Command extends CommandHint {
  aliases?: readonly string[];
  run(chat: Chat, argument: string): unknown;
}

/** The commands that are about this screen or are made of its dialogs. The session describes the others. */
const UI_COMMANDS: readonly Command[] = [
  {
    name: "help",
    description: "Show the keys and commands",
    run: (chat) => showHelp(chat, allCommands(chat), skillHints(chat)),
  },
  { name: "agents", description: "Browse, create and change profiles", run: browseAgents },
  { name: "tasks", description: "List every child and background command", run: browseTasks },
  { name: "batch", description: "Run a child for each file", argumentHint: "[glob] [prompt]", run: startBatch },
  { name: "copy", description: "Copy the last answer", run: copyAnswer },
  { name: "mouse", description: "Leave the mouse to the terminal, or take it back", run: toggleMouse },
  { name: "detach", description: "Leave, and let the work go on", run: (chat) => chat.context.detach() },
  { name: "exit", aliases: ["quit"], description: "Leave", run: (chat) => chat.context.quit() },
];

/** All but skills, with the most used first. */
function allCommands({ commands }: Chat): Command[] {
  const builtIn = commands.filter(({ source }) => source === "built-in");
  const ofSession = builtIn.map(
    (each): Command => ({ ...each, run: (chat, argument) => runSessionCommand(chat, each.name, argument) }),
  );
  // Plugins' come last, so that none takes a name from the UI.
  const ofPlugins = ofSession.filter((_, index) => builtIn[index]?.plugin);
  return [...UI_COMMANDS.toSpliced(3, 0, ...ofSession.filter((each) => !ofPlugins.includes(each))), ...ofPlugins];
}

/** What a text asks for, if it is not a prompt. A skill's name is a prompt. */
export function findCommand(chat: Chat, text: string): (() => unknown) | undefined {
  const commands = allCommands(chat);
  const skills = chat.client.state.skills.map((name) => ({ name, source: "skill" as const }));
  const own = commands.map((each) => ({ ...each, source: "built-in" as const }));
  const input = readInput(text, [...own, ...chat.commands, ...skills]);
  switch (input.kind) {
    case "shell":
      return () => chat.client.request("shell", { command: input.command });
    case "command":
      return () => commands.find(({ name }) => name === input.name)?.run(chat, input.argument);
    case "unknown":
      // A hook or a plugin may know what to do with it.
      return chat.unknownCommand === text ? undefined : () => refuse(chat, text, input);
    default:
      return undefined;
  }
}

async function refuse(
  chat: Chat,
  text: string,
  { name, near }: Extract<TypedInput, { kind: "unknown" }>,
): Promise<void> {
  const advice = near.length > 0 ? `Did you mean ${near.map((each) => `/${each}`).join(" or ")}?` : "See /help.";
  chat.statusMessage = `There is no command /${name}. ${advice} Enter again sends it as a prompt.`;
  chat.unknownCommand = text;
  chat.composer.load(text);
  // Its file may have been written since the session began.
  await chat.reload();
  if (chat.unknownCommand === text && readInput(text, chat.commands).kind !== "unknown")
    chat.statusMessage = `/${name} is new, and has now been loaded. Enter runs it.`;
}

export function commandHints(chat: Chat): CommandHint[] {
  return [...allCommands(chat), ...skillHints(chat)];
}

function skillHints(chat: Chat): CommandHint[] {
  const taken = new Set(allCommands(chat).flatMap(({ name, aliases = [] }) => [name, ...aliases]));
  return chat.commands.filter(({ name }) => !taken.has(name));
}

function copyAnswer(chat: Chat): void {
  const answer = chat.sessionView.transcript(chat.sessionView.rootId).items.findLast((item) => item.kind === "text");
  if (answer) chat.context.screen.terminal.copy(answer.text);
  chat.statusMessage = answer
    ? "The last answer was sent to the terminal's clipboard."
    : "There is no answer to copy yet.";
}

function toggleMouse(chat: Chat): void {
  const isOurs = chat.context.screen.terminal.toggleMouse();
  chat.statusMessage = isOurs
    ? "The mouse scrolls, and opens agents."
    : "The mouse selects text. Scroll with pgup and pgdn.";
}
