import type { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { ErrorCode, McpError } from "@modelcontextprotocol/sdk/types.js";
import { z } from "zod";

const MAX_PAGES = 1000;

// Looser than the SDK's `listTools`, which loses a whole page to one odd tool.
const pageSchema = z.object({ tools: z.array(z.unknown()), nextCursor: z.string().nullish() });
const toolSchema = z.object({
  name: z.string().min(1),
  title: z.string().optional().catch(undefined),
  description: z.string().optional().catch(undefined),
  inputSchema: z.unknown().optional(),
  outputSchema: z.record(z.string(), z.unknown()).optional().catch(undefined),
  execution: z.object({ taskSupport: z.string().optional() }).optional().catch(undefined),
});

/** A tool as its server describes it. */
export type ServerTool = z.infer<typeof toolSchema>;

/** Every page of a server's tools, sorted by name so that the prompt is the same from run to run. */
export async function listTools(
  client: Client,
  timeout: number,
  warn: (problem: string) => void,
): Promise<ServerTool[]> {
  const listed = await listPages(client, timeout, warn).catch((error) => {
    if (error instanceof McpError && error.code === ErrorCode.MethodNotFound) return [];
    if (client.transport && !client.getServerCapabilities()?.tools) return [];
    throw error;
  });
  const named = listed.flatMap((tool) => toolSchema.safeParse(tool).data ?? []);
  if (named.length < listed.length)
    warn(`lists ${listed.length - named.length} tool(s) with no name; they are left out.`);
  return [...new Map(named.map((tool) => [tool.name, tool])).values()]
    .filter((tool) => tool.execution?.taskSupport !== "required")
    .sort((a, b) => (a.name < b.name ? -1 : 1));
}

async function listPages(client: Client, timeout: number, warn: (problem: string) => void): Promise<unknown[]> {
  const pages: unknown[][] = [];
  const seen = new Set<string>();
  let params: { cursor: string } | undefined;
  while (true) {
    const { tools, nextCursor } = await client.request({ method: "tools/list", params }, pageSchema, { timeout });
    pages.push(tools);
    if (!nextCursor) return pages.flat();
    if (seen.has(nextCursor) || pages.length === MAX_PAGES) {
      warn(`has a tool list that never ends; its first ${pages.length} pages are used.`);
      return pages.flat();
    }
    seen.add(nextCursor);
    params = { cursor: nextCursor };
  }
}
