import { reviewTrust, trustProject } from "@covey/bootstrap";
import { type Configuration, CoveyError } from "@covey/contracts";
import { signOut } from "@covey/mcp";
import { addMcpServer, type McpScope, removeMcpServer } from "@covey/services";
import type { Cli } from "../../cli.js";

export interface ScopeFlags {
  scope?: McpScope;
}

/** `covey mcp add`. */
export async function addServer(
  cli: Cli,
  name: string,
  server: object,
  { scope = "local" }: ScopeFlags,
): Promise<void> {
  if (!/^[A-Za-z0-9][\w.-]*$/.test(name))
    throw new CoveyError("A server's name may hold letters, digits, _, - and dots.", { code: "usage" });
  const place = { cwd: cli.cwd, env: cli.env };
  const { paths, awaitingTrust } = await configurationOf(cli);
  const path = await addMcpServer(paths, scope, name, server);
  cli.print(`Added the MCP server ${name} to ${path}.`);

  // What the person typed is their own word. It must not bring trust to anything else in the project.
  const waiting = (await reviewTrust(place)).items.filter(({ trusted }) => !trusted);
  if (awaitingTrust.length === 0 && waiting.length === 1) await trustProject(place);
  else if (waiting.length > 0 && scope !== "user")
    cli.warn(`It starts once this project is trusted, with all else that it asks for. See \`${cli.name} trust\`.`);

  const { mcpServers, diagnostics } = await configurationOf(cli);
  const winner = Object.hasOwn(mcpServers, name) ? mcpServers[name]?.source : undefined;
  if (winner && winner !== path) cli.warn(`warning: the server of that name in ${winner} is used instead.`);
  for (const { message } of diagnostics.filter((each) => each.path === path && each.message.includes(`server ${name}`)))
    cli.warn(`warning: ${message}`);
}

/** `covey mcp remove`. */
export async function removeServer(cli: Cli, name: string, { scope }: ScopeFlags): Promise<void> {
  const before = await configurationOf(cli);
  const used = Object.hasOwn(before.mcpServers, name) ? before.mcpServers[name] : undefined;
  const path = await removeMcpServer(before.paths, name, scope);
  if (!path) {
    const where = used ? ` It comes from ${used.source}.` : ` See \`${cli.name} mcp list\`.`;
    throw new CoveyError(`There is no MCP server "${name}" in ${scope ? `the ${scope} scope` : "any scope"}.${where}`);
  }
  cli.print(`Removed the MCP server ${name} from ${path}.`);
  if (used?.source !== path || used.type === "stdio") return;
  const others = Object.values((await configurationOf(cli)).mcpServers);
  const isShared = others.some((other) => other.type !== "stdio" && other.url === used.url);
  if (!isShared && (await signOut(before, name))) cli.print("Its stored sign-in is deleted.");
}

function configurationOf(cli: Cli): Promise<Configuration> {
  return cli.withCovey({}, async ({ configuration }) => configuration);
}
