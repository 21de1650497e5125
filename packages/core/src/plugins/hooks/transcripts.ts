import { join } from "node:path";
import type { Agent, Host, LogRecord } from "@covey/contracts";
import { apiMessage, userMessage } from "@covey/internal";

/** Hooks are handed a file of the conversation. It is brought up to date only when one is about to run. */
export class Transcripts {
  readonly #host: Host;
  readonly #written = new WeakMap<Agent, Promise<number>>();

  constructor(host: Host) {
    this.#host = host;
  }

  async pathOf(agent: Agent): Promise<string> {
    const path = join(this.#host.folder, "transcripts", `${agent.id}.jsonl`);
    const before = this.#written.get(agent) ?? Promise.resolve(0);
    // A hook still runs if this fails, and the next one starts the file anew.
    const written = before.then((seq) => this.#extend(agent, path, seq)).catch(() => 0);
    this.#written.set(agent, written);
    await written;
    return path;
  }

  async #extend(agent: Agent, path: string, after: number): Promise<number> {
    if (agent.state.seq === after) return after;
    const records = await this.#host.log(agent.id);
    const text = records.slice(after).map(lineOf).join("");
    const { files } = this.#host.ports;
    await (after === 0 ? files.write(path, text) : files.append(path, text));
    return records.length;
  }
}

function lineOf(record: LogRecord): string {
  const { entry, at } = record;
  const message = entry.type === "mail" && !entry.mail.outcome ? userMessage(entry.mail.content) : apiMessage(record);
  return message ? `${JSON.stringify({ type: message.role, message, timestamp: new Date(at).toISOString() })}\n` : "";
}
