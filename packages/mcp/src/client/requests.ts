// What Covey asks of a server. The schemas are looser than the SDK's, which lose a whole result to one odd block.
import type { Tool } from "@modelcontextprotocol/client";
import { z } from "zod";
import type { Send } from "./link.js";
import type { ServerTool } from "./lists.js";

const resultSchema = z.object({
  content: z.array(z.unknown()).nullish(),
  structuredContent: z.unknown().optional(),
  isError: z.boolean().nullish(),
});
export type ServerResult = z.infer<typeof resultSchema>;

const promptSchema = z.object({ messages: z.array(z.object({ role: z.string(), content: z.unknown() })) });
const taskSchema = z.object({ task: z.object({ taskId: z.string() }) });
const contentsSchema = z.object({ contents: z.array(z.looseObject({})) });

export function callTool(
  { name, inputSchema, execution }: ServerTool,
  input: Record<string, unknown>,
): Send<ServerResult> {
  const params = { name, arguments: input };
  if (execution?.taskSupport === "required") return callAsTask(params);
  return (client, options) => {
    if (client.getProtocolEra() !== "modern")
      return client.request({ method: "tools/call", params }, resultSchema, options);
    // From the input schema, the SDK copies some arguments into headers. Covey checks the output itself.
    return client.callTool(params, { ...options, toolDefinition: { name, inputSchema } as Tool });
  };
}

/** Some tools of the revision 2025-11-25 run only as tasks. To the agent that is one long call. */
function callAsTask(params: object): Send<ServerResult> {
  return async (client, options) => {
    const { task } = await client.request(
      { method: "tools/call", params: { ...params, task: {} } },
      taskSchema,
      options,
    );
    try {
      return await client.request({ method: "tasks/result", params: task }, resultSchema, options);
    } finally {
      if (options.signal?.aborted)
        client.request({ method: "tasks/cancel", params: task }, z.unknown()).catch(() => {});
    }
  };
}

export function getPrompt(name: string, values: Record<string, string>): Send<z.infer<typeof promptSchema>> {
  return (client, options) =>
    client.request({ method: "prompts/get", params: { name, arguments: values } }, promptSchema, options);
}

export function readResource(uri: string): Send<ServerResult> {
  return async (client, options) => {
    const { contents } = await client.request({ method: "resources/read", params: { uri } }, contentsSchema, options);
    return { content: contents.map((resource) => ({ type: "resource", resource: { uri, ...resource } })) };
  };
}
