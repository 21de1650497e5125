import { createHash } from "node:crypto";

const MAX_LENGTH = 64;
const DIGEST_LENGTH = 8;
/** What is kept of a server's name in a name that must be shortened. */
const SHORT_SERVER_LENGTH = 24;

/**
 * Gives each of a server's tools a name that providers accept and that no other tool has.
 * Names depend on which servers are configured, never on which connected or in what order.
 */
export function toolNamer(
  server: string,
  tools: readonly string[],
  servers: readonly string[],
): (tool: string) => string {
  const prefix = prefixOf(server);
  const otherPrefixes = servers.filter((other) => other !== server).map(prefixOf);
  // If two names become equal once illegal characters are replaced, the one that needed no replacement keeps the plain
  // name.
  const prefixIsOurs = legal(server) === server || !otherPrefixes.includes(prefix);
  const uses = new Map<string, number>();
  for (const tool of tools) uses.set(legal(tool), (uses.get(legal(tool)) ?? 0) + 1);

  return (tool) => {
    const name = prefix + legal(tool);
    const toolIsOurs = legal(tool) === tool || uses.get(legal(tool)) === 1;
    const looksLikeAnothers = otherPrefixes.some((other) => other.length > prefix.length && name.startsWith(other));
    const plain = prefixIsOurs && toolIsOurs && !looksLikeAnothers && name.length <= MAX_LENGTH;
    return plain ? name : digestName(server, tool);
  };
}

/** How a person may write the tool in a rule: with the server's own spelling, or made legal but not shortened. */
export function spellingsOf(server: string, tool: string): string[] {
  return [...new Set([`mcp__${server}__${tool}`, prefixOf(server) + legal(tool)])];
}

export function legal(name: string): string {
  return name.replace(/[^a-zA-Z0-9_-]/gu, "_");
}

/** Cuts `start` so that it fits with a digest of `identity` behind it. */
export function withDigest(start: string, identity: unknown): string {
  const digest = createHash("sha256").update(JSON.stringify(identity)).digest("hex").slice(0, DIGEST_LENGTH);
  return `${start.slice(0, MAX_LENGTH - DIGEST_LENGTH - 1)}_${digest}`;
}

function digestName(server: string, tool: string): string {
  return withDigest(`mcp__${legal(server).slice(0, SHORT_SERVER_LENGTH)}__${legal(tool)}`, [server, tool]);
}

function prefixOf(server: string): string {
  return `mcp__${legal(server)}__`;
}
