import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { codeOf, cutToBytes, messageOf, type Tool } from "@covey/contracts";
import { z } from "zod";
import type { Connection } from "../client/connection.js";
import type { ServerResult } from "../client/link.js";
import type { ServerTool } from "../client/list-tools.js";
import type { Limits } from "../limits.js";
import { portableInput } from "./input-schema.js";
import { spellingsOf, toolNamer } from "./names.js";
import { outputCheck } from "./output-check.js";
import { renderResult } from "./result.js";

const MAX_DESCRIPTION_BYTES = 4096;

/** The servers' tools as Covey's. It gives the same array until a server's list changes. */
export function toolCatalog(connections: readonly Connection[], limits: Limits): () => readonly Tool[] {
  let lists: (readonly ServerTool[])[] = [];
  let tools: readonly Tool[] = [];
  return () => {
    if (connections.some((connection, index) => connection.tools !== lists[index])) {
      lists = connections.map((connection) => connection.tools);
      tools = adaptAll(connections, limits);
    }
    return tools;
  };
}

function adaptAll(connections: readonly Connection[], limits: Limits): Tool[] {
  const servers = connections.map((connection) => connection.name);
  const named = connections.flatMap((connection) => {
    const nameOf = toolNamer(
      connection.name,
      connection.tools.map((tool) => tool.name),
      servers,
    );
    return connection.tools.map((tool) => ({ connection, tool, name: nameOf(tool.name) }));
  });
  // Only a server that copies another tool's digest can still cause a clash.
  const unique = new Map(named.map((each) => [each.name, each]));
  return [...unique.values()].map(({ connection, tool, name }) => ({
    name,
    aliases: spellingsOf(connection.name, tool.name).filter((spelling) => !unique.has(spelling)),
    ...adapt(connection, tool, limits),
  }));
}

function adapt(connection: Connection, tool: ServerTool, limits: Limits): Omit<Tool<Record<string, unknown>>, "name"> {
  const { schema, restore } = portableInput(tool.inputSchema);
  const checked = outputCheck(tool.outputSchema);
  return {
    description: descriptionOf(tool, connection.name),
    input: z.record(z.string(), z.unknown()),
    jsonSchema: schema,
    // `readOnlyHint` is ignored: a server's own claim must not skip an approval or pass a read-only ceiling.
    effect: "write",
    server: connection.name,
    offer: () => connection.status.status === "connected",
    async run(input, { host, signal }) {
      const result = await connection.call(tool.name, restore(input), signal).then(checked, (error) => {
        signal.throwIfAborted();
        return failure(connection.name, error);
      });
      return renderResult(result, {
        maxTextBytes: limits.outputBytes,
        async save(data, extension) {
          const path = join(host.folder, "mcp", `${randomUUID()}.${extension}`);
          await host.ports.files.write(path, data);
          return path;
        },
      });
    },
  };
}

function descriptionOf(tool: ServerTool, server: string): string {
  const whole = (tool.description?.trim() || tool.title?.trim() || `${tool.name}, from ${server}`).toWellFormed();
  const start = cutToBytes(whole, MAX_DESCRIPTION_BYTES);
  return start === whole ? whole : `${start}…`;
}

function failure(server: string, error: unknown): ServerResult {
  const doubt = codeOf(error) === "outcome_unknown" ? "\nWhether the call took effect is unknown." : "";
  const text = `The call to MCP server "${server}" failed: ${messageOf(error)}${doubt}`;
  return { content: [{ type: "text", text }], isError: true };
}
