// Servers' prompts, as slash commands.
import { type Block, CoveyError, type Host, type McpPrompt, messageOf, type Submission } from "@covey/contracts";
import { HOOKS } from "@covey/internal";
import type { Connection } from "../client/connection.js";
import type { ServerPrompt } from "../client/lists.js";
import { getPrompt } from "../client/requests.js";
import { legal } from "../tools/names.js";
import { renderingFor, renderResult } from "../tools/result.js";
import { isOpenToPerson } from "./access.js";
import { argumentHint, promptArguments } from "./arguments.js";
import type { Servers } from "./servers.js";

const COMMAND = /^\s*\/(mcp__\S+)\s*(.*)$/s;

interface Command {
  name: string;
  connection: Connection;
  prompt: ServerPrompt;
}

function commandsOf(servers: Servers, host: Host): Command[] {
  const wordOf = (text: string): string => text.replace(/[\s/]/g, "_");
  return servers.all.flatMap((connection) =>
    connection.offering.prompts
      .filter((prompt) => isOpenToPerson(host, connection, wordOf(prompt.name)))
      .map((prompt) => ({ name: `mcp__${legal(connection.name)}__${wordOf(prompt.name)}`, connection, prompt })),
  );
}

export function listCommands(servers: Servers, host: Host): McpPrompt[] {
  return commandsOf(servers, host).map(({ name, connection, prompt }) => ({
    name,
    description: prompt.description ?? prompt.title ?? `A prompt of ${connection.name}`,
    argumentHint: argumentHint(prompt) || undefined,
  }));
}

/** What stands for a leading `/mcp__server__prompt arguments`, if the prompt has one. */
export async function expandCommand(servers: Servers, submission: Submission): Promise<Block[] | undefined> {
  const { host, content, signal } = submission;
  const [first, ...attached] = content;
  const [, typed, words = ""] = (first?.type === "text" && COMMAND.exec(first.text)) || [];
  if (typed === undefined) return undefined;
  const commands = commandsOf(servers, host);
  const command = commands.find(({ name }) => name === typed) ?? commands.find(({ name }) => legal(name) === typed);
  if (!command) throw new CoveyError(unknownCommand(typed, commands, servers), { code: "usage" });

  const { name, connection, prompt } = command;
  const values = promptArguments(prompt, name, words);
  const fields = {
    expansion_type: "mcp_prompt",
    command_name: name,
    command_args: words.trim(),
    command_source: "mcp",
    prompt: `/${typed} ${words}`.trim(),
  };
  const occasion = { agent: host.root, subjects: [name], fields, signal };
  const { block, context } = (await host.use(HOOKS)?.fire("UserPromptExpansion", occasion)) ?? {};
  if (block) throw new CoveyError(`A hook refused /${name}: ${block}`, { code: "hook" });
  const { messages } = await connection.request({ signal }, getPrompt(prompt.name, values)).catch((cause) => {
    signal.throwIfAborted();
    throw new CoveyError(`/${name} failed: ${messageOf(cause)}`, { cause });
  });
  if (messages.length === 0) throw new CoveyError(`/${name} gave no message.`);
  // A prompt is one message from the person, so an exchange is quoted with its speakers.
  const isExchange = messages.some(({ role }) => role !== "user");
  const parts = messages.flatMap(({ role, content: part }) =>
    isExchange ? [{ type: "text", text: `[${role}]` }, part].flat() : part,
  );
  if (prompt.arguments.length === 0 && words.trim()) parts.push({ type: "text", text: words.trim() });
  const rendered = await renderResult({ content: parts }, renderingFor(host, servers.limits));
  return [...rendered.content, ...attached, ...(context ? [{ type: "text" as const, text: context }] : [])];
}

function unknownCommand(typed: string, commands: readonly Command[], servers: Servers): string {
  const down = servers.all.find((each) => !each.isConnected && typed.startsWith(`mcp__${legal(each.name)}__`));
  if (down) return `/${typed} cannot run, since MCP server "${down.name}" is not connected: ${down.status.error}`;
  const names = commands.slice(0, 20).map(({ name }) => `/${name}`);
  return `There is no command /${typed}. The MCP prompts: ${names.join(", ") || "none"}.`;
}
