import { deleteWorkflows, idsUnder, query, startOnce } from "../executions.js";
import type { Server } from "../server.js";
import { bytesQuery } from "../workflows.js";
import type { Storage } from "./storage.js";

/** A workflow for each chunk, so that a small pool needs nothing but the server. */
export class WorkflowStorage implements Storage {
  readonly #server: Server;
  /** These may be too new for the server's list. */
  readonly #known = new Set<string>();

  constructor(server: Server) {
    this.#server = server;
  }

  put(name: string, bytes: Buffer, signal: AbortSignal): Promise<void> {
    this.#known.add(name);
    return startOnce(this.#server, "coveyChunk", name, [bytes], signal);
  }

  async get(name: string, signal: AbortSignal): Promise<Buffer> {
    this.#known.add(name);
    return Buffer.from(await query(this.#server, name, signal, (workflow) => workflow.query(bytesQuery)));
  }

  async remove(prefix: string, isAllSeen: boolean, signal: AbortSignal): Promise<void> {
    const known = new Set([...this.#known].filter((name) => name.startsWith(prefix)));
    for (const name of known) this.#known.delete(name);
    await deleteWorkflows(this.#server, known, signal);
    // A server allows only a few searches a second.
    if (isAllSeen) return;
    const others = (await idsUnder(this.#server, prefix, signal)).filter((name) => !known.has(name));
    await deleteWorkflows(this.#server, others, signal);
  }
}
