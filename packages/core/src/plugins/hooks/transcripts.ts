import { join } from "node:path";
import type { Agent, Host, LogRecord } from "@covey/contracts";
import { apiMessage, Inbox, userMessage } from "@covey/internal";

/** How many of the log's entries a file holds, and the mail that was unread after them. */
interface Written {
  count: number;
  inbox: Inbox;
}

/** Hooks are handed a file of the conversation. It is brought up to date only when one is about to run. */
export class Transcripts {
  readonly #host: Host;
  readonly #written = new WeakMap<Agent, Promise<Written>>();

  constructor(host: Host) {
    this.#host = host;
  }

  async pathOf(agent: Agent): Promise<string> {
    const path = join(this.#host.folder, "transcripts", `${agent.id}.jsonl`);
    const before = this.#written.get(agent) ?? Promise.resolve(nothingWritten());
    // A hook still runs if this fails, and the next one starts the file anew.
    const written = before.then((so) => this.#extend(agent, path, so)).catch(nothingWritten);
    this.#written.set(agent, written);
    await written;
    return path;
  }

  async #extend(agent: Agent, path: string, written: Written): Promise<Written> {
    const { count, inbox } = written;
    if (agent.state.seq === count) return written;
    const records = await this.#host.log(agent.id);
    const text = records
      .slice(count)
      .flatMap((record) => linesOf(record, inbox))
      .join("");
    const { files } = this.#host.ports;
    await (count === 0 ? files.write(path, text) : files.append(path, text));
    return { count: records.length, inbox };
  }
}

function nothingWritten(): Written {
  return { count: 0, inbox: new Inbox() };
}

/** Mail is shown where the agent read it, not where it arrived. */
function linesOf(record: LogRecord, inbox: Inbox): string[] {
  const read = inbox.apply(record).map(({ entry }) => userMessage(entry.mail.content));
  const timestamp = new Date(record.at).toISOString();
  return [...read, apiMessage(record)].flatMap((message) =>
    message ? `${JSON.stringify({ type: message.role, message, timestamp })}\n` : [],
  );
}
