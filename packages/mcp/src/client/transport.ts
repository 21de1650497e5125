import { CoveyError } from "@covey/contracts";
import type { Transport } from "@modelcontextprotocol/client";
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
  /** Where sign-ins are stored. */
  coveyHome: string;
}

/** An HTTP answer that is not MCP. The status is -1 for a success with a body of another kind. */
export class HttpRefusal extends CoveyError {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

/** The error code of the answer that a transport makes up when the real one can no longer come. */
export const ANSWER_LOST = -32_099;
