import type { Entry, LogRecord } from "@covey/contracts";

export type MailRecord = LogRecord & { entry: Extract<Entry, { type: "mail" }> };

/** Follows one agent's log, to tell the mail that its model has read from the mail that still waits. */
export class Inbox {
  readonly #unread = new Map<string, MailRecord>();

  constructor(records: Iterable<LogRecord> = []) {
    for (const record of records) this.apply(record);
  }

  /** Oldest first. */
  get unread(): MailRecord[] {
    return [...this.#unread.values()];
  }

  /** Takes the log's next record, and gives the mail that it adds to the conversation, in that order. */
  apply(record: LogRecord): MailRecord[] {
    const { entry } = record;
    if (entry.type === "mail") this.#unread.set(entry.mail.id, { ...record, entry });
    // A tool's result carries this mail, so it is no message of its own.
    else if (entry.type === "result" && entry.takes) this.#unread.delete(entry.takes);
    else if (entry.type === "rewound") this.#unread.clear();
    if (entry.type !== "delivered") return [];
    const delivered = entry.only?.flatMap((id) => this.#unread.get(id) ?? []) ?? this.unread;
    for (const { entry } of delivered) this.#unread.delete(entry.mail.id);
    return delivered;
  }
}
