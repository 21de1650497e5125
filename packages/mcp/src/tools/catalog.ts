import { type Agent, codeOf, cutToBytes, messageOf, type Tool } from "@covey/contracts";
import { z } from "zod";
import type { Connection } from "../client/connection.js";
import type { ServerTool } from "../client/lists.js";
import { callTool, type ServerResult } from "../client/requests.js";
import type { Limits } from "../limits.js";
import { elicitation } from "../session/elicitation.js";
import { OUTCOME_UNKNOWN, RESTARTED } from "../session/prompts.js";
import type { Servers } from "../session/servers.js";
import { portableInput } from "./input-schema.js";
import { spellingsOf, toolNamer } from "./names.js";
import { outputCheck } from "./output-check.js";
import { renderingFor, renderResult } from "./result.js";

const MAX_DESCRIPTION_BYTES = 4096;

/** The process of each stdio server that an agent last called. */
const lastCalled = new WeakMap<Agent, Map<string, object | undefined>>();

/** The servers' tools as Covey's, and `forResources` if a server has any. It gives the same array until that changes. */
export function toolCatalog(servers: Servers, forResources: readonly Tool[]): () => readonly Tool[] {
  let connections: readonly Connection[] = [];
  let offerings: Connection["offering"][] = [];
  let tools: readonly Tool[] = [];
  return () => {
    if (connections !== servers.all || connections.some(({ offering }, index) => offering !== offerings[index])) {
      connections = servers.all;
      offerings = connections.map(({ offering }) => offering);
      const hasResources = offerings.some((offering) => offering.hasResources);
      tools = [...adaptAll(connections, servers.limits), ...(hasResources ? forResources : [])];
    }
    return tools;
  };
}

function adaptAll(connections: readonly Connection[], limits: Limits): Tool[] {
  const servers = connections.map((connection) => connection.name);
  const named = connections.flatMap((connection) => {
    const nameOf = toolNamer(
      connection.name,
      connection.offering.tools.map((tool) => tool.name),
      servers,
    );
    return connection.offering.tools.map((tool) => ({ connection, tool, name: nameOf(tool.name) }));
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
    offer: () => connection.isConnected,
    async run(input, context) {
      const { agent, host, signal } = context;
      const caller = { signal, elicit: elicitation(host, connection.name, context) };
      let isNewProcess = false;
      const result = await connection
        .request(caller, (client, options) => {
          isNewProcess ||= meetsNewProcess(agent, connection);
          return callTool(tool, restore(input))(client, options);
        })
        .then(checked, (error) => {
          signal.throwIfAborted();
          return failure(connection.name, error);
        });
      const output = await renderResult(result, renderingFor(host, limits));
      return isNewProcess ? { ...output, content: [...output.content, { type: "text", text: RESTARTED }] } : output;
    },
  };
}

function meetsNewProcess(agent: Agent, { name, process }: Connection): boolean {
  const called = lastCalled.get(agent) ?? new Map<string, object | undefined>();
  const before = called.get(name);
  lastCalled.set(agent, called.set(name, process));
  return before !== undefined && before !== process;
}

function descriptionOf(tool: ServerTool, server: string): string {
  const whole = (tool.description?.trim() || tool.title?.trim() || `${tool.name}, from ${server}`).toWellFormed();
  const start = cutToBytes(whole, MAX_DESCRIPTION_BYTES);
  return start === whole ? whole : `${start}…`;
}

function failure(server: string, error: unknown): ServerResult {
  const doubt = codeOf(error) === "outcome_unknown" ? `\n${OUTCOME_UNKNOWN}` : "";
  const text = `The call to MCP server "${server}" failed: ${messageOf(error)}${doubt}`;
  return { content: [{ type: "text", text }], isError: true };
}
