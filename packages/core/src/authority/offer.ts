import type { AgentSpec, Ceiling, Configuration } from "@covey/contracts";
import { parseRule, toolOf } from "@covey/internal";
import type { ToolFacts } from "./acts.js";
import { mayNameTool, namesTool } from "./rules/tool-names.js";

/** What an agent with a memory folder gets for that folder, whatever its ceiling. */
export const MEMORY_TOOLS: ReadonlySet<string> = new Set(["Read", "Write", "Edit"]);

/** Whether an agent could ever use the tool, so that its model may be shown it. */
export function isOfferable(
  tool: ToolFacts,
  spec: Pick<AgentSpec, "ceiling" | "memoryFolder">,
  depth: number,
  configuration: Configuration,
): boolean {
  if (tool.scope === "report") return true;
  if (configuration.rules.some(({ behavior, rule }) => behavior === "deny" && removes(rule, tool))) return false;
  if (spec.memoryFolder !== undefined && MEMORY_TOOLS.has(tool.name)) return true;
  return whyWithheld(tool, spec.ceiling, depth, configuration.mcpServers) === undefined;
}

/** Why the tool lies beyond the ceiling whatever its input, if it does. */
export function whyWithheld(
  tool: ToolFacts,
  ceiling: Ceiling,
  depth: number,
  servers: Configuration["mcpServers"],
): string | undefined {
  const { server } = tool;
  if (depth > 0 && (tool.scope === "root" || (server !== undefined && servers[server]?.rootOnly))) {
    return "only the root agent may use it";
  }
  if (server !== undefined && ceiling.mcpServers?.includes(server) === false) {
    return `the MCP server ${server} is not among this agent's`;
  }
  if (ceiling.readOnly && (tool.effect ?? "write") === "write" && tool.name !== "Bash")
    return "this agent is read-only";
  const listed =
    tool.scope === "offer" || ceiling.allow.every((list) => list.some((rule) => namesTool(toolOf(rule), tool)));
  if (listed && !ceiling.deny.some((rule) => removes(rule, tool))) return undefined;
  return "this agent's profile, or one above it, leaves the tool out";
}

function removes(rule: string, tool: ToolFacts): boolean {
  return mayNameTool(toolOf(rule), tool) && parseRule(rule).specifier === undefined;
}
