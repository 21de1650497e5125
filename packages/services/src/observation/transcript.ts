import type { Entry, LogRecord, Mail } from "@covey/contracts";

type Shown = "mail" | "reply" | "result" | "compacted" | "settled" | "rewound";

export interface TranscriptItem {
  /** For mail that was delivered, the number and time of its delivery. */
  seq: number;
  at: number;
  entry: Extract<Entry, { type: Shown }>;
  /** `rewound`: on a branch that was given up. `waiting`: mail that the agent has not yet seen. */
  standing: "current" | "rewound" | "waiting";
}

/**
 * What an agent heard, said and did, in the order in which its model met it. Unlike the conversation that is sent,
 * it keeps what compaction cleared and what a rewind gave up. A fork's begins after what it shares with its parent.
 */
export function transcriptOf(records: readonly LogRecord[]): TranscriptItem[] {
  const items: TranscriptItem[] = [];
  const inbox = new Map<Mail["id"], TranscriptItem>();
  for (const { seq, at, entry } of records) {
    switch (entry.type) {
      case "mail":
        inbox.set(entry.mail.id, { seq, at, entry, standing: "waiting" });
        break;
      case "delivered":
        for (const mail of inbox.values()) items.push({ ...mail, seq, at, standing: "current" });
        inbox.clear();
        break;
      case "result":
        if (entry.takes) inbox.delete(entry.takes);
        items.push({ seq, at, entry, standing: "current" });
        break;
      case "rewound":
        for (const item of items) if (item.seq >= entry.to) item.standing = "rewound";
        inbox.clear();
        items.push({ seq, at, entry, standing: "current" });
        break;
      case "reply":
      case "compacted":
      case "settled":
        items.push({ seq, at, entry, standing: "current" });
        break;
    }
  }
  return [...items, ...inbox.values()];
}
