import type { ServeOptions } from "./server.js";

/** Serves Covey's delegation tools to one MCP client. Resolves when the client has gone and the session is closed. */
export async function serveMcp(options: ServeOptions): Promise<void> {
  // Loaded on use, since most runs are MCP clients only.
  const { serve } = await import("./server.js");
  await serve(options);
}
