export function searchDescription(servers: readonly string[]): string {
  return `Finds tools of these MCP servers: ${servers.join(", ")}. Their tools are too many to list, so search before you decide that you lack one. Gives each match's name, description and parameters; run it with ToolCall.`;
}

export const QUERY =
  'A few words for what the tool does, such as "create issue". Or "select:NAME,NAME" for tools whose names you know, or a server\'s name to list its tools.';

export const CALL_DESCRIPTION = "Runs a tool that ToolSearch has found.";

export const HOW_TO_RUN = 'To run one, call ToolCall with {"name": NAME, "arguments": {its parameters}}.';

export function noMatch(counts: string): string {
  return `No tool matches. Try other words, or a server's name to list its tools. The servers: ${counts || "none"}.`;
}

export function otherNames(names: readonly string[], leftOut: number): string {
  const more = leftOut > 0 ? `, and ${leftOut} more` : "";
  return `Also, by name alone (search for select:NAME to see one): ${names.join(", ")}${more}`;
}

export function unknownNames(names: readonly string[]): string {
  return `You have no MCP tool named ${names.map((name) => JSON.stringify(name)).join(" or ")}.`;
}

export function restated(names: readonly string[]): string {
  return `ToolSearch has shown you these tools: ${names.join(", ")}. Search for select:NAME to see one's parameters again.`;
}
