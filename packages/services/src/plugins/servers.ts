import { isRecord } from "@covey/internal";
import { textIn } from "../files/json-file.js";
import { withoutCredentials } from "./source.js";

/** The command line or URL of a server in `.mcp.json` form; blank if it has neither. Its `env` may hold keys. */
export function describeServer(server: unknown): string {
  const { command, args = [], url, httpUrl } = isRecord(server) ? server : {};
  return withoutCredentials(command ? [command, args].flat().join(" ") : (textIn(url ?? httpUrl) ?? ""));
}

export function isSwitchedOff(server: unknown): boolean {
  return isRecord(server) && (server.enabled === false || server.disabled === true);
}

/** Why Covey could not connect to it, as far as its form tells. */
export function faultOfServer(server: unknown): string | undefined {
  if (!isRecord(server) || !describeServer(server)) return 'it needs a "command" or a "url"';
  const isSpoken = /^(?:stdio|sse|(?:streamable[-_]?)?http)$/i.test(String(server.type ?? "stdio"));
  return isSpoken ? undefined : `its type is ${JSON.stringify(server.type)}, and Covey speaks stdio, http and sse`;
}
