// JSON-RPC with a program. The SDK's own connection would print a program's faults to Covey's terminal, and go on.
import { z } from "@covey/contracts";
import { parseJson } from "../json.js";

const METHOD_NOT_FOUND = -32601;

const messageSchema = z.object({
  jsonrpc: z.literal("2.0"),
  id: z.union([z.string(), z.number()]).nullish(),
  method: z.string().optional(),
  params: z.unknown().optional(),
  result: z.unknown().optional(),
  error: z.object({ code: z.number().optional(), message: z.string(), data: z.unknown().optional() }).nullish(),
});

export class RpcError extends Error {
  readonly code: number | undefined;

  constructor({ code, message, data }: { code?: number; message: string; data?: unknown }) {
    super(data === undefined ? message : `${message}: ${JSON.stringify(data)}`);
    this.code = code;
  }
}

interface Peer {
  write(text: string): void;
  onNotification(method: string, params: unknown): void;
  /** Gives undefined for a method that is not offered. */
  onRequest(method: string, params: unknown): Promise<object> | undefined;
}

export class Connection {
  readonly #peer: Peer;
  readonly #waiting = new Map<unknown, { resolve(result: unknown): void; reject(error: Error): void }>();
  #serial = 0;

  constructor(peer: Peer) {
    this.#peer = peer;
  }

  request(method: string, params: object): Promise<unknown> {
    const id = this.#serial++;
    this.#send({ id, method, params });
    return new Promise((resolve, reject) => this.#waiting.set(id, { resolve, reject }));
  }

  /** Fails the requests that have no answer yet. One whose answer came just before the program's end keeps it. */
  abandon(reason: Error): void {
    for (const { reject } of this.#waiting.values()) reject(reason);
    this.#waiting.clear();
  }

  notify(method: string, params: object): void {
    this.#send({ method, params });
  }

  /** Says whether the line was a message. */
  take(line: string): boolean {
    const { data } = messageSchema.safeParse(parseJson(line));
    if (!data) return false;
    const { id, method, params, result, error } = data;
    if (method === undefined) {
      if (error) this.#waiting.get(id)?.reject(new RpcError(error));
      else this.#waiting.get(id)?.resolve(result);
      this.#waiting.delete(id);
    } else if (id === undefined || id === null) this.#peer.onNotification(method, params);
    else {
      const answer = this.#peer.onRequest(method, params);
      if (answer) answer.then((value) => this.#send({ id, result: value }));
      else this.#send({ id, error: { code: METHOD_NOT_FOUND, message: "Method not found" } });
    }
    return true;
  }

  #send(message: object): void {
    this.#peer.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
  }
}
