// This file runs in Temporal's sandbox, and may import nothing else of the package.
// What it holds has been through the codec, so whoever runs these workflows needs no key.
import {
  ApplicationFailure,
  condition,
  defineQuery,
  defineUpdate,
  proxyActivities,
  setHandler,
  workflowInfo,
} from "@temporalio/workflow";

export type StorageName = "temporal" | "postgres";

export interface RunInput {
  id: string;
  /** Where workers poll for children. */
  queue: string;
  storage: StorageName;
  /** The run's manifest, as an encoded message. */
  order: string;
}

export interface Activities {
  coveyWork(input: RunInput): Promise<void>;
  coveyAnswer(): Promise<void>;
}

/** Temporal gives the child to a worker, and to another whenever that one dies or drains. */
export async function coveyRun(input: RunInput): Promise<void> {
  const { coveyWork } = proxyActivities<Activities>({
    taskQueue: input.queue,
    startToCloseTimeout: "30 days",
    heartbeatTimeout: "15 seconds",
    retry: { initialInterval: "200 ms", maximumInterval: "5 seconds", maximumAttempts: 50 },
  });
  await coveyWork(input);
}

/** Ends as soon as a worker that takes children is there, even if it has no room for one now. */
export async function coveyPing(): Promise<void> {
  const retry = { initialInterval: "200 ms", maximumInterval: "1 second" } as const;
  await proxyActivities<Activities>({ startToCloseTimeout: "5 seconds", retry }).coveyAnswer();
}

export interface Cursor {
  reader: string;
  from: number;
}

export interface Page {
  /** Null stands for one that the reader itself appended. */
  messages: (string | null)[];
  /** Whether the log is full, and ends with these. */
  isLast: boolean;
}

/** Gives the message's position. */
export const appendUpdate = defineUpdate<number, [writer: string, message: string]>("append");
/** Answers once there is a message from someone else, or the log is full. */
export const waitUpdate = defineUpdate<Page, [Cursor]>("wait");
export const readQuery = defineQuery<Page, [Cursor]>("read");
/** The type of the failure with which a full log refuses an update. */
export const LOG_FULL = "LogFull";

/** Half of the 2,000 that Temporal allows a workflow, for a server that suggests no end sooner. */
const MAX_UPDATES = 1000;
const MAX_HISTORY_BYTES = 8_000_000;
const PAGE_CHARS = 200_000;

/**
 * One part of a run's messages. A new worker needs them all, and continue-as-new could carry only 2 MB. So a full log
 * stays to answer queries, which add nothing to its history, and the next part is another workflow.
 */
export async function coveyLog(...first: string[]): Promise<void> {
  const log = first.map((message) => ({ writer: "", message }));
  let updates = 0;
  let isFull = false;

  function count(): void {
    const { continueAsNewSuggested, historySize } = workflowInfo();
    isFull ||= ++updates >= MAX_UPDATES || historySize > MAX_HISTORY_BYTES || continueAsNewSuggested;
  }
  function refuseIfFull(..._input: unknown[]): void {
    if (isFull) throw ApplicationFailure.nonRetryable("This log is full.", LOG_FULL);
  }
  function page({ reader, from }: Cursor): Page {
    const messages: Page["messages"] = [];
    let size = 0;
    for (const { writer, message } of log.slice(from)) {
      if (size > PAGE_CHARS) return { messages, isLast: false };
      messages.push(writer === reader ? null : message);
      if (writer !== reader) size += message.length;
    }
    return { messages, isLast: isFull };
  }
  function append(writer: string, message: string): number {
    count();
    return log.push({ writer, message }) - 1;
  }
  async function wait(cursor: Cursor): Promise<Page> {
    count();
    await condition(() => isFull || log.findLastIndex(({ writer }) => writer !== cursor.reader) >= cursor.from);
    return page(cursor);
  }

  setHandler(appendUpdate, append, { validator: refuseIfFull });
  setHandler(waitUpdate, wait, { validator: refuseIfFull });
  setHandler(readQuery, page);
  await untilDeleted();
}

export const bytesQuery = defineQuery<Uint8Array>("bytes");

/** Holds a piece of bulk data, for a pool that has no other storage. */
export async function coveyChunk(bytes: Uint8Array): Promise<void> {
  setHandler(bytesQuery, () => bytes);
  await untilDeleted();
}

/** Temporal keeps an ended workflow only for its retention period, which may be a day, and a parent may be away longer. */
function untilDeleted(): Promise<void> {
  return condition(() => false);
}
