const MAX_MCP_NAMES = 40;

/** An agent's tools, for an error that its model reads. Hundreds of MCP tools are only counted. */
export function toolNames(tools: readonly { name: string }[]): string {
  const names = tools.map(({ name }) => name);
  const others = names.filter((name) => !name.startsWith("mcp__"));
  const count = names.length - others.length;
  return (count > MAX_MCP_NAMES ? [...others, `and ${count} MCP tools`] : names).join(", ") || "none";
}
