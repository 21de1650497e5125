import type { Readable, Writable } from "node:stream";
import type { Session, SessionOptions } from "@covey/contracts";

export interface ServeOptions {
  /** Called when the client first needs a session. The session must be opened with these options. */
  openSession(options: Pick<SessionOptions, "coordinator" | "onApproval">): Promise<Session>;
  input: Readable;
  /** Nothing else may write to it. */
  output: Writable;
  /** Ends the service, as the end of `input` does. */
  signal?: AbortSignal;
}

/** Serves Covey's delegation tools to one MCP client. Resolves when the client has gone and the session is closed. */
export async function serveMcp(options: ServeOptions): Promise<void> {
  // Loaded on use, since most runs are MCP clients only.
  const { serve } = await import("./server.js");
  await serve(options);
}
