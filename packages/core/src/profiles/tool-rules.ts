import { messageOf } from "@covey/contracts";
import { withinTypos } from "@covey/internal";
import { flawOf, splitRules } from "../authority/index.js";
import type { FieldReader } from "./field-reader.js";
import type { PluginTools } from "./origin.js";
import { BUILT_IN_TOOLS, toolNamed } from "./tool-names.js";

const MAX_RULES = 1000;

/** In `all but Bash`, taking the words for names would grant the very tool that is ruled out. */
const NEGATION = /^(except|excluding|but|no|not|without|never|minus|-)$|^[!-]/i;
const EVERYTHING = /^(\*|all|all tools|inherit)$/i;

/** The rules of a field that grants tools. Undefined if it sets no limit. */
export function grantedRules(
  reader: FieldReader,
  field: string,
  value: unknown,
  plugins: PluginTools,
): string[] | undefined {
  if (typeof value === "string" && EVERYTHING.test(value.trim())) return undefined;
  // Nearly every list is of built-in tools alone.
  const names = typeof value === "string" ? value.split(", ") : [];
  if (names.length > 0 && names.every((name) => BUILT_IN_TOOLS.includes(name))) return [...new Set(names)];
  const entries = entriesOf(reader, field, value);
  if (entries.length === 0 || entries.includes("*")) return undefined;
  const unknown = entries.filter((entry) => !translate(entry, plugins) && !/^none$/i.test(entry));
  if (unknown.length > 0) {
    reader.warn(
      field,
      `Unknown in ${field}, and so not granted: ${unknown.join(", ")}. Check the spelling; an MCP tool is mcp__server__tool.`,
    );
  }
  return checked(
    reader,
    field,
    entries.flatMap((entry) => translate(entry, plugins) ?? []),
  );
}

/** The rules of `disallowedTools`. */
export function deniedRules(reader: FieldReader, plugins: PluginTools): string[] {
  const field = "disallowedTools";
  if (!reader.has(field)) return [];
  const rules = entriesOf(reader, field, reader.value(field)).flatMap((entry, at, entries) => {
    const known = entry === "*" ? [entry] : translate(entry, plugins);
    const name = nameOf(entry);
    const meant =
      toolNamed(name) || name.startsWith("mcp__") || plugins.isPluginTool?.(name)
        ? undefined
        : (toolResembling(name) ?? toolNamed(name + entries[at + 1])?.[0]);
    if (meant) reader.reject(field, `names ${name}, which is no tool. Did you mean ${meant}? Correct or remove it`);
    else if (known) return known;
    else if (!/^[\w*-]+$/.test(name)) reader.reject(field, `holds ${entry}, which is not a rule. Correct or remove it`);
    else if (name !== "NotebookEdit") reader.warn(field, `Unknown in ${field}: ${name}. Check the spelling.`);
    return [entry];
  });
  return checked(reader, field, rules);
}

/** The built-in tool that an unknown name is probably a slip for. Denying the slip would leave the tool allowed. */
export function toolResembling(name: string): string | undefined {
  if (name.includes("*")) return undefined;
  return BUILT_IN_TOOLS.find((tool) => {
    const runTogether = name.startsWith(tool) && BUILT_IN_TOOLS.includes(name.slice(tool.length));
    return runTogether || withinTypos(name.toLowerCase(), tool.toLowerCase(), 1);
  });
}

function entriesOf(reader: FieldReader, field: string, value: unknown): string[] {
  if (value === undefined) return [];
  const items: unknown[] = Array.isArray(value) ? value : [value];
  const refuse = (fault: string): string[] => reader.reject(field, fault) ?? [];
  if (!items.every((item) => typeof item === "string"))
    return refuse("must be a list of tool names, such as Read, Grep");
  if (items.some((item) => !isBalanced(item))) {
    // A flow list cuts `Bash(a, b)` at its comma.
    if (items.length < 2 || !isBalanced(items.join(",")))
      return refuse("has a rule whose brackets do not match. Write it as Tool(pattern)");
    return entriesOf(reader, field, items.join(", "));
  }
  let entries: string[];
  try {
    entries = items.flatMap((item) => splitRules(item)).map((entry) => entry.replace(/^(["'`])(.*)\1$/, "$2"));
  } catch (error) {
    return refuse(`cannot be read: ${messageOf(error)}`);
  }
  if (entries.length > MAX_RULES) return refuse(`has over ${MAX_RULES} entries. Shorten it`);
  if (entries.some((entry) => NEGATION.test(entry) || /^[^(]*:$/.test(entry))) {
    return refuse("holds words that are not tools. List tools in tools, and exceptions in disallowedTools");
  }
  return entries;
}

function isBalanced(text: string): boolean {
  return text.split("(").length === text.split(")").length;
}

function nameOf(rule: string): string {
  return rule.split("(", 1)[0] ?? rule;
}

/** A rule in Covey's names. Undefined if its tool is unknown. */
function translate(rule: string, plugins: PluginTools): string[] | undefined {
  const name = nameOf(rule);
  if (BUILT_IN_TOOLS.includes(name) || /^mcp__[^\s/]+$/.test(name)) return [rule];
  const tools = fromGemini(rule) ?? toolNamed(name)?.map((tool) => tool + rule.slice(name.length));
  if (plugins.isPluginTool?.(name)) return [...(tools ?? []), rule];
  return tools ?? (plugins.keepsUnknownTools && /^(?!none$)[\w-]{1,64}$/i.test(name) ? [rule] : undefined);
}

/** In Gemini CLI a shell rule names a command's first words, and an MCP tool is `mcp_server_tool`. */
function fromGemini(rule: string): string[] | undefined {
  const [, command] = /^(?:run_shell_command|ShellTool)\(([^*]+)\)$/.exec(rule) ?? [];
  if (command) return [`Bash(${command.trim()}:*)`];
  const [, server, tool] = /^mcp_([^_\s*(]+)_([\w.-]+|\*)$/.exec(rule) ?? [];
  if (server) return [`mcp__${server}__${tool}`];
  return rule === "mcp_*" ? ["mcp__*"] : undefined;
}

/** Drops repeats, and rejects the field if a rule is malformed. */
export function checked(reader: FieldReader, field: string, rules: readonly string[]): string[] {
  for (const rule of rules) {
    if (!rule.includes("(")) continue;
    try {
      const flaw = flawOf(rule, field === "disallowedTools");
      if (flaw?.stops) reader.reject(field, `holds ${rule}, which ${flaw.text}`);
      else if (flaw) reader.warn(field, `In ${field}, ${rule} ${flaw.text}${flaw.text.endsWith("?") ? "" : "."}`);
    } catch (error) {
      reader.reject(field, `cannot be read: ${messageOf(error).replace(/\.$/, "")}`);
    }
  }
  return [...new Set(rules)];
}
