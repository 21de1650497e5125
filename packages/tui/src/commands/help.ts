import { oneLine } from "@covey/internal";
import type { Chat } from "../chat/chat.js";
import type { CommandHint } from "../input/completion.js";
import { ACCENT, BOLD, type Line, span } from "../text/line.js";
import { table } from "../text/table.js";

const DESCRIPTION_LENGTH = 120;
const KEYS = [
  ["enter", "Send. While the agent works, this steers it"],
  ["ctrl+j, \\ enter", "New line"],
  ["↑ ↓, ctrl+r", "Go through earlier prompts, or search them"],
  ["@, /", "Complete a file, or a command"],
  ["!", "Run a shell command yourself. The agent sees what it prints"],
  ["paste a path", "Send that image with your prompt"],
  ["esc", "Interrupt the turn"],
  ["shift+tab", "Change the permission mode"],
  ["tab", "Go to the agents: enter opens, m messages, x stops, b backgrounds"],
  ["tab, then d", "Show what the chosen child changed"],
  ["tab, then l, L", "Land its changes, or those of all completed children"],
  ["tab, then u", "Undo its changes to your files"],
  ["tab, then X", "Discard its worktree"],
  ["ctrl+b", "Move every foreground child to the background"],
  ["pgup, pgdn", "Scroll"],
  ["ctrl+o", "Show long output whole, or fold it"],
  ["ctrl+t", "Hide or show the sidebar"],
  ["ctrl+g", "Edit the draft in $EDITOR"],
  ["ctrl+z", "Suspend"],
  ["ctrl+c", "Clear the draft, or interrupt. Twice: leave"],
];

export function showHelp(chat: Chat, commands: readonly CommandHint[], skills: readonly CommandHint[]): Promise<void> {
  const section = (heading: string, rows: readonly string[][], width: number): Line[] =>
    table(
      [[span(heading, BOLD)], []],
      rows.map(([name = "", text = ""]) => [[span(name, ACCENT)], [span(text)]]),
      width,
    );
  const named = (hints: readonly CommandHint[]): string[][] =>
    hints.map(({ name, description }) => [`/${name}`, oneLine(description, DESCRIPTION_LENGTH)]);
  return chat.dialogs.show({
    title: "Help",
    body: (width) => [
      ...section("Commands", named(commands), width),
      [],
      ...section("Keys", KEYS, width),
      ...(skills.length > 0 ? [[], ...section("Skills", named(skills), width)] : []),
    ],
  });
}
