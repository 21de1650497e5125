import type { Entry, LogRecord } from "@covey/contracts";
import { Inbox } from "@covey/internal";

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
  const inbox = new Inbox();
  for (const record of records) {
    const { seq, at, entry } = record;
    for (const mail of inbox.apply(record)) items.push({ seq, at, entry: mail.entry, standing: "current" });
    if (entry.type === "rewound") for (const item of items) if (item.seq >= entry.to) item.standing = "rewound";
    switch (entry.type) {
      case "reply":
      case "result":
      case "compacted":
      case "settled":
      case "rewound":
        items.push({ seq, at, entry, standing: "current" });
    }
  }
  return [...items, ...inbox.unread.map(({ seq, at, entry }) => ({ seq, at, entry, standing: "waiting" as const }))];
}
