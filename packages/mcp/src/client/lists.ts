import { type Client, ProtocolError, ProtocolErrorCode } from "@modelcontextprotocol/client";
import { z } from "zod";

const MAX_PAGES = 1000;

// Looser than the SDK's lists, which lose a whole page to one odd item.
const pageSchema = z.looseObject({ nextCursor: z.string().nullish() });
const label = z.string().optional().catch(undefined);
const toolSchema = z.object({
  name: z.string().min(1),
  title: label,
  description: label,
  inputSchema: z.unknown().optional(),
  outputSchema: z.record(z.string(), z.unknown()).optional().catch(undefined),
  execution: z.object({ taskSupport: z.string().optional() }).optional().catch(undefined),
});
const promptSchema = z.object({
  name: z.string().min(1),
  title: label,
  description: label,
  arguments: z.array(z.object({ name: z.string(), required: z.boolean().nullish() })).catch([]),
});
const resourceSchema = z.object({ uri: label, uriTemplate: label, name: label, description: label, mimeType: label });

/** As its server describes it. */
export type ServerTool = z.infer<typeof toolSchema>;
export type ServerPrompt = z.infer<typeof promptSchema>;
/** A resource, or a template of some. */
export type ServerResource = z.infer<typeof resourceSchema>;

export interface Listing {
  client: Client;
  timeout: number;
  signal?: AbortSignal;
  warn(problem: string): void;
}

/** Every page of a server's tools, sorted by name so that the prompt is the same from run to run. */
export async function listTools(listing: Listing): Promise<ServerTool[]> {
  const { client, warn } = listing;
  const listed = await listPages(listing, "tools/list", "tools").catch((error) => {
    if (client.transport && !client.getServerCapabilities()?.tools) return [];
    throw error;
  });
  const named = listed.flatMap((tool) => toolSchema.safeParse(tool).data ?? []);
  if (named.length < listed.length)
    warn(`lists ${listed.length - named.length} tool(s) with no name; they are left out.`);
  return byName(named);
}

export async function listPrompts(listing: Listing): Promise<ServerPrompt[]> {
  if (!listing.client.getServerCapabilities()?.prompts) return [];
  const listed = await listPages(listing, "prompts/list", "prompts");
  return byName(listed.flatMap((prompt) => promptSchema.safeParse(prompt).data ?? []));
}

export async function listResources(listing: Listing): Promise<ServerResource[]> {
  const lists = await Promise.all([
    listPages(listing, "resources/list", "resources"),
    // Servers that have no templates refuse this in many ways.
    listPages(listing, "resources/templates/list", "resourceTemplates").catch(() => []),
  ]);
  return lists
    .flat()
    .flatMap((resource) => resourceSchema.safeParse(resource).data ?? [])
    .filter(({ uri, uriTemplate }) => uri ?? uriTemplate);
}

function byName<Item extends { name: string }>(items: readonly Item[]): Item[] {
  return [...new Map(items.map((item) => [item.name, item])).values()].sort((a, b) => (a.name < b.name ? -1 : 1));
}

async function listPages({ client, timeout, signal, warn }: Listing, method: string, key: string): Promise<unknown[]> {
  const pages: unknown[][] = [];
  const seen = new Set<string>();
  let params: { cursor: string } | undefined;
  while (true) {
    const page = await client.request({ method, params }, pageSchema, { timeout, signal }).catch((error) => {
      if (error instanceof ProtocolError && error.code === ProtocolErrorCode.MethodNotFound) return undefined;
      throw error;
    });
    // Go's servers write an empty list as null.
    pages.push(z.array(z.unknown()).parse(page?.[key] ?? []));
    const cursor = page?.nextCursor;
    if (!cursor) return pages.flat();
    if (seen.has(cursor) || pages.length === MAX_PAGES) {
      warn(`has a list of ${key} that never ends; its first ${pages.length} pages are used.`);
      return pages.flat();
    }
    seen.add(cursor);
    params = { cursor };
  }
}
