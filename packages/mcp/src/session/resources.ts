import {
  type Block,
  CoveyError,
  defineTool,
  type Host,
  messageOf,
  type Submission,
  type Tool,
  type ToolContext,
  textOf,
} from "@covey/contracts";
import { oneLine } from "@covey/internal";
import { z } from "zod";
import type { Connection } from "../client/connection.js";
import { listResources, type ServerResource } from "../client/lists.js";
import { readResource } from "../client/requests.js";
import { renderingFor, renderResult } from "../tools/result.js";
import { isOpenToPerson, partOf, type Subject, subjectOf } from "./access.js";
import { elicitation } from "./elicitation.js";
import { LIST_RESOURCES, READ_RESOURCE } from "./prompts.js";
import type { Servers } from "./servers.js";

// Claude Code's names, which profiles and rules use.
const LIST = "ListMcpResourcesTool";
const READ = "ReadMcpResourceTool";
const DESCRIPTION_LENGTH = 300;

const readInput = z.object({ server: z.string(), uri: z.string() });

export function resourceTools(servers: Servers): Tool[] {
  const within = (host: Host, subject: Subject, tool: string): Connection[] =>
    servers.all.filter((each) => each.offering.hasResources && host.permissions.admits(partOf(each, tool), subject));
  const offer =
    (tool: string, description: string): Tool["offer"] =>
    (draft, host) => {
      const names = within(host, draft, tool).flatMap((each) => (each.isConnected ? each.name : []));
      return names.length > 0 && { description: `${description} Servers: ${names.join(", ")}.` };
    };
  const named = (name: string, tool: string, { host, agent }: ToolContext): Connection => {
    const open = within(host, subjectOf(agent), tool);
    const found = open.find((each) => each.name === name);
    if (found) return found;
    const names = open.map((each) => each.name).join(", ") || "none";
    throw new CoveyError(`You have no MCP server ${JSON.stringify(name)} with resources. Those you have: ${names}.`);
  };
  const list = (connection: Connection, signal: AbortSignal): Promise<ServerResource[]> =>
    connection.request({ signal }, (client, options) =>
      listResources({ client, timeout: servers.limits.startMs, signal: options.signal, warn: connection.warn }),
    );

  return [
    defineTool({
      name: LIST,
      description: LIST_RESOURCES,
      input: z.object({ server: z.string().optional().describe("All of them if absent") }),
      effect: "read",
      offer: offer(LIST, LIST_RESOURCES),
      async run({ server }, context) {
        const { host, agent, signal } = context;
        const chosen = server ? [named(server, LIST, context)] : within(host, subjectOf(agent), LIST);
        const lists = chosen.map(async (connection) => {
          const lines = await list(connection, signal).then(
            (resources) => resources.map(lineOf).join("\n") || "It lists none.",
            (error) => `They could not be listed: ${messageOf(error)}`,
          );
          return { type: "text", text: `Server ${JSON.stringify(connection.name)}:\n${lines}` };
        });
        return renderResult({ content: await Promise.all(lists) }, renderingFor(host, servers.limits));
      },
    }),
    defineTool({
      name: READ,
      description: READ_RESOURCE,
      input: readInput,
      effect: "read",
      offer: offer(READ, READ_RESOURCE),
      async run(input, context) {
        const { host, agent, callId, signal, wait } = context;
        const connection = named(input.server, READ, context);
        const step = defineTool({
          ...partOf(connection, READ),
          description: READ_RESOURCE,
          input: readInput,
          async run({ server, uri }) {
            const caller = { signal, elicit: elicitation(host, server, context) };
            return renderResult(
              await connection.request(caller, readResource(uri)),
              renderingFor(host, servers.limits),
            );
          },
        });
        // A URI that the model made up may carry text to the server, or name any file, so it asks as a tool would.
        const isListed =
          (await host.permissions.assess({ agent, tool: step, input })).decision === "ask" &&
          (await list(connection, signal).catch(() => [])).some(({ uri }) => uri === input.uri);
        const advice = isListed ? ({ decision: "allow" } as const) : undefined;
        return host.runStep(agent, step, input, { callId, signal, wait, advice, gateOnly: true });
      },
    }),
  ];
}

function lineOf({ uri, uriTemplate, name, mimeType, description }: ServerResource): string {
  const facts = [name, mimeType, !uri && "a template"].filter(Boolean).join(", ");
  return `- ${uri ?? uriTemplate}${facts && ` (${facts})`}${description ? `: ${oneLine(description, DESCRIPTION_LENGTH)}` : ""}`;
}

/** The resources that a prompt names as `@server:uri`. One that cannot be read refuses the prompt. */
export async function mentionedResources(servers: Servers, { host, content, signal }: Submission): Promise<Block[]> {
  const blocks: Block[] = [];
  // Later blocks were attached, not typed.
  for (const word of new Set(textOf(content.slice(0, 1)).match(/(?<=^|[\s(])@\S+/g))) {
    const connection = servers.all.find(({ name, offering }) => offering.hasResources && word.startsWith(`@${name}:`));
    const uri = connection && word.slice(connection.name.length + 2).replace(/[.,;:!?)]+$/, "");
    if (!connection || !uri || !/^[a-z][\w+.-]*:./i.test(uri)) continue;
    try {
      if (!isOpenToPerson(host, connection, READ)) throw new Error("a rule or the agent's profile leaves it out");
      const result = await connection.request({ signal }, readResource(uri));
      blocks.push(...(await renderResult(result, renderingFor(host, servers.limits))).content);
    } catch (cause) {
      signal.throwIfAborted();
      throw new CoveyError(`@${connection.name}:${uri} cannot be read: ${messageOf(cause)}`, { code: "usage", cause });
    }
  }
  return blocks;
}
