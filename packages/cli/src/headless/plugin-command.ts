import { type Block, type CommandResult, type RunResult, type SessionClient, textOf } from "@covey/contracts";
import { formatTable } from "../table.js";

/** The built-in commands that a session of many prompts needs, and that ask nothing back. */
const STREAMED = ["compact", "context", "cost", "mcp"];

/** Runs a prompt that calls a plugin's slash command, or in a stream one of those. Gives nothing for any other prompt. */
export async function runPluginCommand(
  client: SessionClient,
  prompt: string | Block[],
  isStreamed: boolean,
): Promise<RunResult | undefined> {
  const [, name = "", argument] = /^\/(\S+)\s*(.*)$/s.exec(typeof prompt === "string" ? prompt : textOf(prompt)) ?? [];
  const commands = await client.request("commands", {});
  const runnable = commands.filter(
    (each) => each.plugin || (isStreamed && each.source === "built-in" && STREAMED.includes(each.name)),
  );
  if (!runnable.some((each) => [each.name, ...(each.aliases ?? [])].includes(name))) return undefined;
  const startedAt = Date.now();
  const result = await client.request("command", { name, argument });
  return {
    status: "completed",
    text: linesOf(result, name).filter(Boolean).join("\n"),
    ...(result.kind === "done" && result.warning && { warnings: [result.warning] }),
    turns: 0,
    durationMs: Date.now() - startedAt,
    denials: [],
    totals: client.state.totals,
  };
}

function linesOf(result: CommandResult, name: string): (string | undefined)[] {
  switch (result.kind) {
    case "report":
      return [result.title, result.table && formatTable(result.table), result.text];
    case "choice":
      return [
        result.title,
        result.text,
        formatTable(result.options.map(({ label, value }) => [`/${name} ${value}`, label])),
      ];
    case "done":
      return [result.text, result.draft];
    default:
      return ["text" in result ? result.text : undefined];
  }
}
