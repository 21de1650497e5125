import type { ToolFacts } from "../acts.js";
import { textPattern } from "./text-pattern.js";

export type ScopeKind = "read" | "write" | "command" | "fetch" | "agent" | "skill" | "workflow";

const SCOPE_KINDS: ReadonlyMap<string, ScopeKind> = new Map([
  ["Read", "read"],
  ["Grep", "read"],
  ["Glob", "read"],
  ["Edit", "write"],
  ["Write", "write"],
  ["MultiEdit", "write"],
  ["Bash", "command"],
  ["WebFetch", "fetch"],
  ["Agent", "agent"],
  ["Skill", "skill"],
  ["Workflow", "workflow"],
]);

/** What the parentheses of a rule for this tool speak of, if it takes any. */
export function scopeKindOf(tool: string): ScopeKind | undefined {
  return SCOPE_KINDS.get(tool);
}

/** Tools that come and go with another. */
const COMPANIONS: ReadonlyMap<string, string> = new Map([["AgentSearch", "Agent"]]);

/** The same for a restriction, to which the case of a name makes no difference. */
export function mayNameTool(pattern: string, tool: ToolFacts): boolean {
  if (namesTool(pattern, tool)) return true;
  const [name = "", ...aliases] = [tool.name, ...(tool.aliases ?? [])].map((each) => each.toLowerCase());
  return namesTool(pattern.toLowerCase(), { name, aliases, server: tool.server?.toLowerCase() });
}

/** Whether a rule's tool part, such as `Read`, `mcp__github` or `mcp__*`, names this tool. */
export function namesTool(pattern: string, { name, aliases = [], server }: ToolFacts): boolean {
  if (pattern === name || pattern === COMPANIONS.get(name) || aliases.includes(pattern)) return true;
  if (!pattern.startsWith("mcp__")) return pattern.includes("*") && textPattern(pattern).matches(name);

  const legal = legalName(pattern);
  const wholeServer = legal.replace(/__\*$/, "");
  if (server === undefined ? name.startsWith(`${wholeServer}__`) : wholeServer === `mcp__${legalName(server)}`) {
    return true;
  }
  // A name that was shortened for the provider keeps its whole spelling among the aliases.
  const names = [name, ...aliases].map(legalName);
  return legal.includes("*") ? names.some(textPattern(legal).matches) : names.includes(legal);
}

function legalName(name: string): string {
  return name.replace(/[^\w*-]/g, "_");
}
