// What a model is sent in place of a long list of MCP tools. It depends on the stored prompt alone, so it is the same at
// every step, in a fork and after a resume, and the provider's cache holds.
import type { Prompt, ToolSpec } from "@covey/contracts";
import { estimateText, jsonSchemaOf } from "@covey/internal";
import { z } from "zod";
import { CALL_DESCRIPTION, QUERY, searchDescription } from "./prompts.js";

export const TOOL_SEARCH = "ToolSearch";
export const TOOL_CALL = "ToolCall";

export const searchInput = z.object({
  query: z.string().describe(QUERY),
  max_results: z.number().optional().describe("5 if absent"),
});

const CALL_SPEC: ToolSpec = {
  name: TOOL_CALL,
  description: CALL_DESCRIPTION,
  inputSchema: {
    type: "object",
    properties: {
      name: { type: "string" },
      arguments: { type: "object", additionalProperties: true, description: "As that tool's parameters say" },
    },
    required: ["name", "arguments"],
  },
};

const sizes = new WeakMap<Prompt, number>();
const shortLists = new WeakMap<Prompt, Map<string | undefined, Prompt>>();

/** By its name, so that the answer stays the same while its server is down. */
export function isMcpTool({ name }: { name: string }): boolean {
  return name.startsWith("mcp__");
}

export function serverOf({ name }: { name: string }): string {
  return /^mcp__(.+?)__/.exec(name)?.[1] ?? name;
}

export function mcpTokens(prompt: Prompt): number {
  let tokens = sizes.get(prompt);
  if (tokens === undefined) {
    const tools = prompt.tools.filter(isMcpTool);
    tokens = tools.length === 0 ? 0 : estimateText(JSON.stringify(tools));
    sizes.set(prompt, tokens);
  }
  return tokens;
}

/** `kept` names a tool that stays listed, since the agent's `toolChoice` forces it. */
export function withSearch(prompt: Prompt, kept: string | undefined): Prompt {
  const made = shortLists.get(prompt) ?? new Map<string | undefined, Prompt>();
  const short = made.get(kept) ?? shorten(prompt, kept);
  shortLists.set(prompt, made.set(kept, short));
  return short;
}

export function hasSearch({ tools }: Prompt): boolean {
  return tools.at(-1)?.name === TOOL_CALL && tools.at(-2)?.name === TOOL_SEARCH;
}

function shorten({ system, tools }: Prompt, kept: string | undefined): Prompt {
  const servers = [...new Set(tools.filter(isMcpTool).map(serverOf))].sort();
  const search = { name: TOOL_SEARCH, description: searchDescription(servers), inputSchema: jsonSchemaOf(searchInput) };
  const listed = tools.filter((tool) => !isMcpTool(tool) || tool.name === kept);
  return Object.freeze({ system, tools: [...listed, search, CALL_SPEC] });
}
