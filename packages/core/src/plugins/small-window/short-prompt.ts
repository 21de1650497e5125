// Makes a prompt's short form from the prompt alone, so that it works for any stored agent whatever model it was made for.
import type { Prompt, ToolSpec } from "@covey/contracts";
import { oneLine } from "@covey/internal";
import { cutNotes, SHORT_SKILLS, SHORT_TOOLS, SPARE_TOOLS, shortMemory } from "./prompts.js";
import { sectionsOf } from "./sections.js";

/** Of a first request's 2,000 tokens, the rest is for the task and for the server's chat template. */
const PROMPT_TOKENS = 1780;
/** What a protocol and a template put around each tool. */
const TOOL_TOKENS = 14;
/** However much the user's profile and tools take, the project's text keeps this much. */
const LEAST_ROOM = 250;
const STATUS_TOKENS = 80;
const LINE_LENGTHS = [200, 100, 60, 0];
const MAX_NAMED_TYPES = 12;
const FOREIGN_DESCRIPTION_LENGTH = 80;

export type ShortRoles = readonly (readonly [full: string, short: string])[];

interface ShortPrompt {
  prompt: Prompt;
  /** What the user wrote or installed, and the model is not shown in full. */
  cuts: string[];
  /** It is still over its size, because of what may not be cut. */
  isOver: boolean;
}

/** Text that can be cut to a number of tokens, and then says so. */
interface Elastic {
  name: string;
  whole: string;
  /** It gets no more than this, even if there is room. */
  most?: number;
  within(tokens: number): string;
}

export function shortPrompt({ system, tools }: Prompt, shortRoles: ShortRoles): ShortPrompt {
  const { role, memory, environment, gitStatus, instructions, date, skills, rest } = sectionsOf(system);
  const shortRole = shortRoles.reduce((text, [full, short]) => text.replace(full, short), role);
  const types = typesIn(tools.find(({ name }) => name === "Agent")?.description ?? "");
  const elastic = {
    types: listing("the list of agent types", "", types.map(firstSentence)),
    memory: clipped("the memory's index", memory?.index ?? "", cutNotes.file("MEMORY.md")),
    status: { ...clipped("the git status", gitStatus, cutNotes.status), most: STATUS_TOKENS },
    instructions: instructionFiles(instructions),
    skills: listing("the list of skills", SHORT_SKILLS, skills),
  };
  const parts = Object.values(elastic);
  const systemWith = (textOf: (part: Elastic) => string): string =>
    [
      shortRole,
      memory && `${shortMemory(memory.folder)}\n${textOf(elastic.memory)}`,
      `${environment}\n${textOf(elastic.status)}`,
      textOf(elastic.instructions),
      date,
      textOf(elastic.skills),
      rest,
    ]
      .flatMap((section) => section?.trim() || [])
      .join("\n\n");

  const wanted = sum(parts.map(wantOf));
  const { offered, room, cuts } = fitTools(tools, PROMPT_TOKENS - tokensIn(systemWith(() => "")), wanted);
  const texts = share(parts, Math.max(room, LEAST_ROOM));
  const textOf = (part: Elastic): string => texts.get(part) ?? "";
  const withTypes = (tool: ToolSpec): ToolSpec =>
    tool.name === "Agent" ? { ...tool, description: `${tool.description}\n${textOf(elastic.types)}` } : tool;
  return {
    prompt: Object.freeze({ system: systemWith(textOf), tools: offered.map(withTypes) }),
    cuts: [...parts.filter((part) => textOf(part) !== part.whole).map(({ name }) => name), ...cuts],
    isOver: room < LEAST_ROOM && sum([...texts.values()].map(tokensIn)) > room,
  };
}

/** Shortens Covey's tools; then, while `wanted` tokens are not left over, others' tools; and then drops the spare ones. */
function fitTools(
  tools: readonly ToolSpec[],
  tokens: number,
  wanted: number,
): { offered: ToolSpec[]; room: number; cuts: string[] } {
  // The rules of a script do not fit. The person can still start a saved one.
  let offered = tools.filter(({ name }) => name !== "Workflow").map(shortTool);
  const room = (): number => tokens - sum(offered.map((tool) => TOOL_TOKENS + tokensIn(JSON.stringify(tool), 3.2)));
  const cuts: string[] = [];
  if (room() < wanted && offered.some(isForeign)) {
    offered = offered.map((tool) => (isForeign(tool) ? shortForeignTool(tool) : tool));
    cuts.push("the descriptions of plugins' and MCP servers' tools");
  }
  for (const spare of SPARE_TOOLS) {
    if (room() >= wanted || !offered.some(({ name }) => name === spare)) continue;
    offered = offered.filter(({ name }) => name !== spare);
    cuts.push(`the tool ${spare}`);
  }
  return { offered, room: room(), cuts };
}

/** The schema of a typed result is part of the task. */
function isForeign({ name }: ToolSpec): boolean {
  return !Object.hasOwn(SHORT_TOOLS, name) && name !== "submit_result";
}

function shortTool(tool: ToolSpec): ToolSpec {
  const short = Object.hasOwn(SHORT_TOOLS, tool.name) && SHORT_TOOLS[tool.name];
  if (!short) return tool;
  const [description, ...optional] = short;
  const { properties = {}, required } = tool.inputSchema as { properties?: object; required?: string[] };
  const shown = Object.entries(properties).filter(([key]) => required?.includes(key) || optional.includes(key));
  const schema = { ...tool.inputSchema, properties: { ...Object.fromEntries(shown), ...typeChoice(tool) } };
  const bounds = ["pattern", "minLength", "minimum", "maximum", "minItems", "maxItems", "default"];
  return { name: tool.name, description, inputSchema: withoutKeywords(["description", ...bounds], schema) };
}

/** A small model asks for "Explorer", unless its server holds it to a list. */
function typeChoice({ name, description }: ToolSpec): object | undefined {
  const types = name === "Agent" ? typesIn(description).map((line) => line.slice(2).split(": ", 1)[0]) : [];
  if (types.length === 0 || types.length > MAX_NAMED_TYPES) return undefined;
  return { subagent_type: { type: "string", enum: types } };
}

function typesIn(agentDescription: string): string[] {
  return agentDescription.match(/^- .*/gm) ?? [];
}

function shortForeignTool({ name, description, inputSchema }: ToolSpec): ToolSpec {
  return {
    name,
    description: oneLine(firstSentence(description), FOREIGN_DESCRIPTION_LENGTH),
    inputSchema: withoutKeywords(["description", "title", "examples", "$schema"], inputSchema),
  };
}

/** A JSON Schema without these keywords. A parameter of the same name stays, and so do literal values. */
function withoutKeywords(keywords: readonly string[], schema: object): Record<string, unknown> {
  const inner = (value: unknown): unknown =>
    Array.isArray(value) ? value.map(inner) : value instanceof Object ? withoutKeywords(keywords, value) : value;
  const entries = Object.entries(schema).filter(([key]) => !keywords.includes(key));
  return Object.fromEntries(
    entries.map(([key, value]) => {
      if (["enum", "const", "default"].includes(key)) return [key, value];
      if (!["properties", "$defs", "definitions"].includes(key)) return [key, inner(value)];
      return [key, Object.fromEntries(Object.entries(value ?? {}).map(([name, each]) => [name, inner(each)]))];
    }),
  );
}

/** Each part gets an equal share of the room, and what a short one leaves goes to the longer ones. */
function share(parts: readonly Elastic[], room: number): Map<Elastic, string> {
  const sized = parts.map((part) => ({ part, size: wantOf(part) })).sort((a, b) => a.size - b.size);
  const texts = new Map<Elastic, string>();
  let left = room;
  for (const { part, size } of sized) {
    const tokens = Math.min(size, Math.max(0, left) / (sized.length - texts.size));
    const text = tokensIn(part.whole) <= tokens ? part.whole : part.within(tokens);
    texts.set(part, text);
    left -= tokensIn(text);
  }
  return texts;
}

function wantOf({ whole, most = Number.POSITIVE_INFINITY }: Elastic): number {
  return Math.min(tokensIn(whole), most);
}

function clipped(name: string, whole: string, note: string): Elastic {
  const within = (tokens: number): string => {
    const room = tokens - tokensIn(note) - 1;
    let start = whole.slice(0, Math.max(0, room) * 4);
    while (start && tokensIn(start) > room) start = start.slice(0, Math.floor(start.length * 0.9));
    const lineEnd = start.lastIndexOf("\n");
    return `${(lineEnd > start.length / 2 ? start.slice(0, lineEnd) : start).toWellFormed()}\n${note}`.trim();
  };
  return { name, whole, within: (tokens) => whole && within(tokens) };
}

function instructionFiles(files: readonly { path: string; text: string }[]): Elastic {
  const parts = files.map(({ path, text }) =>
    clipped(path, `# Instructions from ${path}\n${text}`, cutNotes.file(path)),
  );
  const within = (tokens: number): string => {
    // The last files are the nearest to the work. With too many even to name, the first are only counted.
    for (let from = 0; ; from++) {
      const texts = share(parts.slice(from), tokens - (from > 0 ? tokensIn(cutNotes.files(from)) : 0) - parts.length);
      const kept = parts.flatMap((part) => texts.get(part) ?? []);
      const text = [...(from > 0 ? [cutNotes.files(from)] : []), ...kept].join("\n\n");
      if (tokensIn(text) <= tokens || from >= parts.length - 1) return text;
    }
  };
  return {
    name: files.map(({ path }) => path).join(", "),
    whole: parts.map(({ whole }) => whole).join("\n\n"),
    within,
  };
}

/** Lines of the form `- name: description`. Descriptions shrink to nothing before a name is left out. */
function listing(name: string, heading: string, lines: readonly string[]): Elastic {
  const joined = (shown: readonly string[]): string => (lines.length > 0 ? [heading, ...shown].join("\n").trim() : "");
  const cutTo = (length: number): string[] =>
    lines.map((line) => {
      const [label = "", ...words] = line.split(": ");
      return length > 0 && words.length > 0 ? `${label}: ${oneLine(words.join(": "), length)}` : label;
    });
  const within = (tokens: number): string => {
    const fitting = LINE_LENGTHS.map((length) => joined(cutTo(length))).find((text) => tokensIn(text) <= tokens);
    if (fitting !== undefined) return fitting;
    let left = tokens - tokensIn(joined([cutNotes.list(lines.length)]));
    const shown = cutTo(0).filter((line) => {
      left -= tokensIn(`${line}\n`);
      return left >= 0;
    });
    return joined([...shown, cutNotes.list(lines.length - shown.length)]);
  };
  return { name, whole: joined(lines), within };
}

function firstSentence(text: string): string {
  return text.split(/(?<=[a-z)]{2}\.)\s| \(Tools: /, 1)[0] ?? "";
}

/**
 * An estimate that errs upwards for small vocabularies, which spend a token on each digit, sign or foreign byte.
 * JSON's signs merge, so for it `bytesPerToken` alone is near enough.
 */
function tokensIn(text: string, bytesPerToken?: number): number {
  if (bytesPerToken) return Math.ceil(Buffer.byteLength(text) / bytesPerToken);
  const pieces = text.match(/[A-Za-z][a-z]{0,5}|[^ ]| {2,}/g)?.length ?? 0;
  return Math.ceil(Math.max(pieces + Buffer.byteLength(text) - text.length, (JSON.stringify(text).length - 2) / 4));
}

function sum(numbers: readonly number[]): number {
  return numbers.reduce((total, each) => total + each, 0);
}
