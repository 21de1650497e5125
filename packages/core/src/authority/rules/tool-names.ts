import type { ToolFacts } from "../acts.js";
import { textPattern } from "./text-pattern.js";

/** Tools that come and go with another. */
const COMPANIONS: ReadonlyMap<string, string> = new Map([["AgentSearch", "Agent"]]);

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
