import type { Configuration, McpServerConfig, McpServerStatus } from "@covey/contracts";
import { formatDiagnostic } from "@covey/internal";
import { probeServers } from "@covey/mcp";
import type { Cli } from "../../cli.js";
import type { ConfigurationFlags } from "../../flags.js";
import { formatTable } from "../../table.js";

export interface ListFlags extends ConfigurationFlags {
  json?: boolean;
}

type Row = McpServerStatus & Partial<Pick<McpServerConfig, "type" | "source">>;

const ABOUT_A_SERVER = /\bMCP server\b|mcpServers|\.mcp\.json$/;

/** `covey mcp list`. */
export async function listServers(cli: Cli, configuration: Configuration, { json }: ListFlags): Promise<void> {
  const probe = await probeServers(configuration, { env: cli.env });
  const servers = probe.servers.map((server): Row => {
    const config = configuration.mcpServers[server.name];
    return { ...server, type: config?.type, source: config?.source };
  });
  const awaitingTrust = configuration.awaitingTrust.filter((claim) => ABOUT_A_SERVER.test(claim));
  const diagnostics = [
    ...configuration.diagnostics.filter(({ path, message }) => ABOUT_A_SERVER.test(`${message} ${path}`)),
    ...probe.diagnostics,
  ];
  if (json) return cli.printJson({ servers, awaitingTrust, diagnostics }, 2);

  const paragraphs = [...describeServers(servers), ...describeWaiting(awaitingTrust, cli.name)];
  cli.print(
    paragraphs.join("\n\n") ||
      `There are no MCP servers. Add one with \`${cli.name} mcp add\`, in .mcp.json, or with --mcp-config FILE.`,
  );
  for (const diagnostic of diagnostics) cli.warn(formatDiagnostic(diagnostic));
}

function describeServers(servers: readonly Row[]): string[] {
  if (servers.length === 0) return [];
  const table = formatTable([
    ["SERVER", "STATE", "TOOLS", "TYPE", "SOURCE"],
    ...servers.map(({ name, status, tools, type = "", source = "" }) => [name, status, String(tools), type, source]),
  ]);
  const errors = servers.flatMap(({ name, error }) => (error ? `${name}: ${error.replaceAll("\n", "\n  ")}` : []));
  return [table, ...errors];
}

function describeWaiting(claims: readonly string[], command: string): string[] {
  if (claims.length === 0) return [];
  return [[`These start only after \`${command} trust\`, or with --trust:`, ...claims].join("\n  ")];
}
