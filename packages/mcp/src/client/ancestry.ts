import type { McpServerConfig } from "@covey/contracts";
import type { Environment } from "../limits.js";

const ANCESTORS = "COVEY_MCP_ANCESTORS";

/**
 * Leaves out any stdio server that started this process, and passes the list of such servers on in the environment. A
 * project's `.mcp.json` may list `covey mcp serve` for other clients; that Covey reads the same file, and would
 * otherwise start itself without end.
 */
export function withoutAncestors(
  servers: Readonly<Record<string, McpServerConfig>>,
  env: Environment,
): [string, McpServerConfig][] {
  const ancestors = env[ANCESTORS]?.split(",") ?? [];
  return Object.entries(servers).flatMap(([name, config]): [string, McpServerConfig][] => {
    if (config.type !== "stdio") return [[name, config]];
    const token = encodeURIComponent(name.toWellFormed());
    if (ancestors.includes(token)) return [];
    return [[name, { ...config, env: { ...config.env, [ANCESTORS]: [...ancestors, token].join(",") } }]];
  });
}
