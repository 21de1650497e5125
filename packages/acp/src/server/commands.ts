// Slash commands. A client sends one as an ordinary prompt, and shows the answer as a message.
import type { AvailableCommand } from "@agentclientprotocol/sdk";
import type { CommandResult, SlashCommand } from "@covey/contracts";
import { escaped, fenced, table } from "./markdown.js";

export const CARRY_ON = "continue";
/** The client opens and switches sessions. */
const LEFT_TO_CLIENT = new Set(["resume", "clear"]);
const MOST_CHOICES = 40;

export function availableCommands(commands: readonly SlashCommand[]): AvailableCommand[] {
  const offered = commands.filter(({ name, source }) => source !== "built-in" || !LEFT_TO_CLIENT.has(name));
  const own = commands.some(({ name }) => name === CARRY_ON) ? [] : [CARRY_ON];
  return [
    ...offered.map(({ name, description, argumentHint: hint }) => ({
      name,
      description,
      ...(hint && { input: { hint } }),
    })),
    ...own.map((name) => ({ name, description: "Carry on what is unfinished" })),
  ];
}

export function unknownCommand({ name, near }: { name: string; near: readonly string[] }): string {
  const advice = near.length > 0 ? ` Did you mean ${near.map((each) => `/${each}`).join(" or ")}?` : "";
  return escaped(`There is no command /${name}.${advice} Send the same again to make it a prompt.`);
}

export function resultText(name: string, result: CommandResult): string {
  const paragraphs = (...parts: (string | false | undefined)[]): string => parts.filter(Boolean).join("\n\n");
  switch (result.kind) {
    case "done":
      return paragraphs(
        lines(result.text),
        result.warning && lines(result.warning),
        result.draft && fenced(result.draft),
      );
    case "nothing":
      return lines(result.text);
    case "report":
      return paragraphs(
        `**${escaped(result.title)}**`,
        result.table && table(result.table),
        result.patch && fenced(result.patch, "diff"),
        result.text && fenced(result.text),
      );
    case "choice": {
      // An empty value means to do nothing, and the bare command may do the opposite.
      const options = result.options.filter(({ value }) => value !== "");
      const rows = options
        .slice(0, MOST_CHOICES)
        .map(({ value, label, detail }) =>
          [`/${name} ${value}`, label !== value && label, detail].filter(Boolean).join("  "),
        );
      const more = options.length - rows.length;
      const text = result.text && lines(result.text);
      return paragraphs(
        `**${escaped(result.title)}**`,
        text,
        "Send one of these:",
        fenced(rows.join("\n")),
        more > 0 && `There are ${more} more.`,
      );
    }
    case "switch":
      return "Use your editor's own controls to start or open a session.";
  }
}

function lines(text: string): string {
  return text.split("\n").map(escaped).join("  \n");
}
