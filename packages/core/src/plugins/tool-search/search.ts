import type { Prompt, ToolSpec } from "@covey/contracts";
import { estimateText, plural, searchTerm, searchWords } from "@covey/internal";
import type MiniSearch from "minisearch";
import { HOW_TO_RUN, noMatch, otherNames, unknownNames } from "./prompts.js";
import { isMcpTool, serverOf } from "./short-list.js";

const MAX_QUERY_LENGTH = 2000;
const MAX_OTHER_MATCHES = 20;

/** Siblings share a prompt, and so an index. */
const indexes = new WeakMap<Prompt, Promise<MiniSearch>>();

interface Search {
  prompt: Prompt;
  query: string;
  /** How many matches to describe. */
  limit: number;
  /** The answer's size. Its first match is described whole, however long that is. */
  tokens: number;
  isUsable(tool: ToolSpec): boolean;
}

/** The text for the model, and the names of the tools that it describes. */
export async function searchTools(search: Search): Promise<{ text: string; shown: string[] }> {
  const { prompt, limit, tokens } = search;
  const query = search.query.trim().slice(0, MAX_QUERY_LENGTH);
  const tools = prompt.tools.filter((tool) => isMcpTool(tool) && search.isUsable(tool));
  const named = (name: string): ToolSpec[] =>
    tools.filter((tool) => tool.name === name || tool.name.endsWith(`__${name}`));

  const selected = /^select:(.*)/is.exec(query)?.[1]?.match(/[^\s,"']+/g);
  if (selected) {
    const unknown = selected.filter((name) => named(name).length === 0);
    const { text, shown } = describe([...new Set(selected.flatMap(named))], selected.length, tokens, tools);
    return { text: unknown.length > 0 ? `${unknownNames(unknown)}\n\n${text}` : text, shown };
  }
  const server = query.replace(/^mcp__|__\*?$/g, "").toLowerCase();
  const listed = tools.filter((tool) => !query || serverOf(tool).toLowerCase() === server);
  if (listed.length > 0) return describe(listed, listed.length > limit ? 0 : limit, tokens, tools);

  const usable = new Set(tools);
  const ranked = (await rank(prompt, query)).filter((tool) => usable.has(tool));
  const matches = [...new Set([...named(query), ...ranked])];
  return describe(matches.slice(0, limit + MAX_OTHER_MATCHES), limit, tokens, tools);
}

function describe(
  matches: readonly ToolSpec[],
  limit: number,
  tokens: number,
  all: readonly ToolSpec[],
): { text: string; shown: string[] } {
  if (matches.length === 0) return { text: noMatch(countsOf(all)), shown: [] };
  const paragraphs: string[] = [];
  let left = tokens;
  for (const { name, description, inputSchema } of matches.slice(0, limit)) {
    const text = `## ${name}\n${description}\nParameters: ${JSON.stringify(inputSchema)}`;
    if (paragraphs.length > 0 && estimateText(text) > left) break;
    left -= estimateText(text);
    paragraphs.push(text);
  }
  const names = matches.map(({ name }) => name);
  const shown = names.splice(0, paragraphs.length);
  const fitting = names.filter((name, at) => {
    left -= estimateText(`${name}, `);
    return left >= 0 || at === 0;
  });
  if (fitting.length > 0) paragraphs.push(otherNames(fitting, names.length - fitting.length));
  return { text: [...paragraphs, HOW_TO_RUN].join("\n\n"), shown };
}

function countsOf(tools: readonly ToolSpec[]): string {
  const counts = new Map<string, number>();
  for (const server of tools.map(serverOf)) counts.set(server, (counts.get(server) ?? 0) + 1);
  return [...counts].map(([server, count]) => `${server} (${plural(count, "tool")})`).join(", ");
}

async function rank(prompt: Prompt, query: string): Promise<ToolSpec[]> {
  const index = indexes.get(prompt) ?? buildIndex(prompt);
  indexes.set(prompt, index);
  return (await index).search(query).flatMap(({ id }) => prompt.tools[id] ?? []);
}

async function buildIndex({ tools }: Prompt): Promise<MiniSearch> {
  const { default: MiniSearch } = await import("minisearch");
  const index = new MiniSearch({
    fields: ["name", "description", "parameters"],
    // Both `getIssue` and `GitHub` must be found, whole or by a part.
    tokenize: (text) =>
      searchWords(text).flatMap((word) => [...new Set([word, ...word.split(/(?<=\p{Ll})(?=\p{Lu})/u)])]),
    processTerm: searchTerm,
    searchOptions: {
      boost: { name: 3, parameters: 0.3 },
      prefix: (term) => term.length > 3,
      fuzzy: (term) => (term.length > 5 ? 1 : false),
    },
  });
  tools.forEach((tool, id) => {
    if (!isMcpTool(tool)) return;
    const parameters = Object.keys(tool.inputSchema.properties ?? {}).join(" ");
    index.add({ id, name: tool.name.slice("mcp__".length), description: tool.description, parameters });
  });
  return index;
}
