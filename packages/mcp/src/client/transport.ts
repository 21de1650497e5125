import type { Transport } from "@modelcontextprotocol/sdk/shared/transport.js";
import type { Environment } from "../limits.js";

/** A transport whose `close` may be called again, and resolves once nothing of the connection is left. */
export interface ServerTransport extends Transport {
  /** Why it closed of itself, if it has. */
  readonly endReason: string | undefined;
  /** The last that the server printed outside the protocol. */
  readonly lastOutput?: string;
  /** Whether the error means that the server no longer knows this session, and so did not act on the request. */
  isExpiry?(error: unknown): boolean;
}

export interface TransportOptions {
  env: Environment;
  cwd: string;
}
