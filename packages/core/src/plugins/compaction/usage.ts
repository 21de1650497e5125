import type { ContextUsage, Host, Message, ModelInfo, Prompt } from "@covey/contracts";
import { estimateMessages, estimatePrompt, estimateText, LISTED_PROMPT } from "@covey/internal";

const KINDS_OF_CALL: [RegExp, string][] = [
  [/^Read$/, "Files read"],
  [/^(Write|Edit|NotebookEdit)$/, "Edits"],
  [/^(Grep|Glob)$/, "Searches"],
  [/^Bash$/, "Commands and their output"],
  [/^Web/, "Web pages"],
  [/^Skill$/, "Skills"],
  [/^(Agent|Task|SendMessage|Land)/, "Children's tasks and answers"],
];

/** What a request may hold, with the rest of the window left for the reply. */
export function roomIn(window: number, { maxOutputTokens }: ModelInfo): number {
  return window - Math.min(maxOutputTokens, window / 6);
}

/** What fills the root's window. The total is the provider's own count, as far as it has given one. */
export async function contextUsage(host: Host, windowOf: (info: ModelInfo) => number): Promise<ContextUsage> {
  const { state, messages } = host.root;
  const info = await host.describeModel(state.spec.model);
  const window = windowOf(info);
  const prompt = host.use(LISTED_PROMPT)?.(host.root, info.contextWindow) ?? state.spec.prompt;
  const sinceReply = messages.slice(messages.findLastIndex(({ role }) => role === "assistant") + 1);
  const used = state.contextTokens
    ? state.contextTokens + estimateMessages(sinceReply)
    : estimatePrompt(prompt) + estimateMessages(messages);

  const sizes = new Map<string, number>();
  for (const [name, tokens] of [...promptParts(prompt, host), ...conversationParts(messages)])
    sizes.set(name, (sizes.get(name) ?? 0) + tokens);
  const estimated = [...sizes.values()].reduce((sum, tokens) => sum + tokens, 0);
  const parts = [...sizes]
    .map(([name, tokens]) => ({ name, tokens: Math.round((tokens * used) / estimated) }))
    .filter(({ tokens }) => tokens > 0)
    .sort((a, b) => b.tokens - a.tokens);
  return { window, used, compactsAt: Math.floor(roomIn(window, info)), parts };
}

function* promptParts({ system, tools }: Prompt, host: Host): Generator<[string, number]> {
  let rest = system;
  for (const { path, text } of host.configuration.instructions) {
    if (!rest.includes(text.trim())) continue;
    rest = rest.replace(text.trim(), "");
    yield [`Instructions: ${path.replace(`${host.configuration.paths.projectRoot}/`, "")}`, estimateText(text)];
  }
  yield ["System prompt", estimateText(rest)];
  const servers = new Map(host.tools().map(({ name, server }) => [name, server]));
  for (const tool of tools) {
    const server = servers.get(tool.name);
    yield [server ? `Tools of the MCP server ${server}` : "Tool descriptions", estimateText(JSON.stringify(tool))];
  }
}

function* conversationParts(messages: readonly Message[]): Generator<[string, number]> {
  const toolOf = new Map<string, string>();
  for (const message of messages) {
    for (const part of message.parts) {
      const tokens = estimateMessages([{ role: message.role, parts: [part] } as Message]);
      if (part.type === "call") toolOf.set(part.id, part.name);
      if (part.type === "call" || part.type === "result") {
        yield [callsName(toolOf.get(part.type === "call" ? part.id : part.callId) ?? ""), tokens];
      } else if (message.role === "assistant") yield [part.type === "reasoning" ? "Reasoning" : "Replies", tokens];
      else if (part.type === "image") yield ["Images", tokens];
      else yield [message.isTask ? "Your prompts" : "Summaries and notices", tokens];
    }
  }
}

function callsName(tool: string): string {
  const server = /^mcp__(.+?)__/.exec(tool)?.[1];
  if (server) return `Calls to the MCP server ${server}`;
  return KINDS_OF_CALL.find(([pattern]) => pattern.test(tool))?.[1] ?? "Other calls";
}
