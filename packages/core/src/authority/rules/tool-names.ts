import type { ToolFacts } from "../acts.js";
import { textPattern } from "./text-pattern.js";

/** Tools that come and go with another. */
const COMPANIONS: ReadonlyMap<string, string> = new Map([["AgentSearch", "Agent"]]);

/** Whether a rule's tool part, such as `Read`, `mcp__github` or `mcp__*`, names this tool. */
export function namesTool(pattern: string, { name, server }: ToolFacts): boolean {
  if (pattern === name || pattern === COMPANIONS.get(name)) return true;
  if (!pattern.startsWith("mcp__")) return pattern.includes("*") && textPattern(pattern).matches(name);
  const legal = legalName(pattern);
  const wholeServer = legal.replace(/__\*$/, "");
  if (server === undefined ? name.startsWith(`${wholeServer}__`) : wholeServer === `mcp__${legalName(server)}`) {
    return true;
  }
  return legal.includes("*") ? textPattern(legal).matches(name) : legal === name;
}

function legalName(name: string): string {
  return name.replace(/[^\w*-]/g, "_");
}
