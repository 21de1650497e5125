import { type Configuration, type Diagnostic, definePlugin, type McpServerStatus, type Plugin } from "@covey/contracts";
import { withoutAncestors } from "./client/ancestry.js";
import { Connection, type ConnectionOptions } from "./client/connection.js";
import { type Environment, readLimits } from "./limits.js";
import { toolCatalog } from "./tools/catalog.js";
import { toolLimit } from "./tools/tool-limit.js";

export interface McpOptions {
  /** Holds the time limits, the proxy settings, and the few variables that a stdio server inherits. */
  env: Environment;
}

/** Connects once per session to the configured MCP servers, and offers their tools to every agent in it. */
export function mcpPlugin({ env }: McpOptions): Plugin {
  return definePlugin({
    name: "mcp",
    // A server that is down is only a diagnostic: it does not fail the set-up.
    required: true,
    async setup(host) {
      const report = (diagnostic: Diagnostic): void => host.emit({ type: "diagnostic", diagnostic });
      const limits = readLimits(env, report);
      const connections = await connectAll(host.configuration, { env, limits, report });
      return {
        tools: toolCatalog(connections, limits),
        middleware: [toolLimit()],
        mcpServers: () => connections.map((connection) => connection.status),
        close: () => closeAll(connections),
      };
    },
  });
}

/** Connects to each configured server, notes its state, and disconnects. A failure shows in the state alone. */
export async function probeServers(
  configuration: Configuration,
  { env }: McpOptions,
): Promise<{ servers: McpServerStatus[]; diagnostics: Diagnostic[] }> {
  const diagnostics: Diagnostic[] = [];
  const report = (diagnostic: Diagnostic): void => {
    if (diagnostic.severity !== "error") diagnostics.push(diagnostic);
  };
  const connections = await connectAll(configuration, { env, limits: readLimits(env, report), report });
  const servers = connections.map((connection) => connection.status);
  await closeAll(connections);
  return { servers, diagnostics };
}

async function connectAll(
  configuration: Configuration,
  options: Omit<ConnectionOptions, "cwd">,
): Promise<Connection[]> {
  const connections = withoutAncestors(configuration.mcpServers, options.env).map(
    ([name, config]) => new Connection(name, config, { ...options, cwd: configuration.paths.cwd }),
  );
  await Promise.all(connections.map((connection) => connection.open()));
  return connections;
}

async function closeAll(connections: readonly Connection[]): Promise<void> {
  await Promise.all(connections.map((connection) => connection.close()));
}
