import { join } from "node:path";
import type { Agent, Host, LogRecord } from "@covey/contracts";
import { apiMessage, Inbox, userMessage } from "@covey/internal";

/** Entries wait in memory until a hook needs them, or until there are this many. */
const MAX_WAITING = 200;

/** One agent's file. The log is read once, and from then on entries come from events. */
interface Transcript {
  /** The last entry that the file holds. Undefined until it has been written whole. */
  seq?: number;
  inbox: Inbox;
  waiting: LogRecord[];
  writing: Promise<void>;
}

/** Hooks are handed a file of the conversation. It is brought up to date when one is about to run. */
export class Transcripts {
  readonly #host: Host;
  readonly #open = new Map<string, Transcript>();
  #isListening = false;

  constructor(host: Host) {
    this.#host = host;
  }

  async pathOf(agent: Agent): Promise<string> {
    if (!this.#isListening) this.#host.on((event) => event.type === "entry" && this.#hear(event));
    this.#isListening = true;
    const transcript = this.#open.get(agent.id) ?? { inbox: new Inbox(), waiting: [], writing: Promise.resolve() };
    this.#open.set(agent.id, transcript);
    if (transcript.seq !== agent.state.seq) await this.#write(agent.id, transcript);
    return this.#path(agent.id);
  }

  #path(agentId: string): string {
    return join(this.#host.folder, "transcripts", `${agentId}.jsonl`);
  }

  #hear(record: LogRecord): void {
    const { agentId, entry } = record;
    const transcript = this.#open.get(agentId);
    if (!transcript) return;
    // An ended child holds no memory.
    if (entry.type === "settled" && agentId !== this.#host.root.id) this.#open.delete(agentId);
    else if (transcript.waiting.push(record) % MAX_WAITING === 0) this.#write(agentId, transcript);
  }

  #write(agentId: string, transcript: Transcript): Promise<void> {
    // A hook still runs if this fails, and the next one starts the file anew.
    transcript.writing = transcript.writing
      .then(() => this.#extend(agentId, transcript))
      .catch(() => void Object.assign(transcript, { seq: undefined, inbox: new Inbox(), waiting: [] }));
    return transcript.writing;
  }

  async #extend(agentId: string, transcript: Transcript): Promise<void> {
    const host = this.#host;
    const { seq, inbox } = transcript;
    await host.flush();
    const records =
      seq === undefined ? await host.log(agentId) : transcript.waiting.splice(0).filter((each) => each.seq > seq);
    const text = records.flatMap((record) => linesOf(record, inbox)).join("");
    if (seq === undefined) await host.ports.files.write(this.#path(agentId), text);
    else if (text) await host.ports.files.append(this.#path(agentId), text);
    transcript.seq = records.at(-1)?.seq ?? seq;
  }
}

/** Mail is shown where the agent read it, not where it arrived. */
function linesOf(record: LogRecord, inbox: Inbox): string[] {
  const read = inbox.apply(record).map(({ entry }) => userMessage(entry.mail.content));
  const timestamp = new Date(record.at).toISOString();
  return [...read, apiMessage(record)].flatMap((message) =>
    message ? `${JSON.stringify({ type: message.role, message, timestamp })}\n` : [],
  );
}
