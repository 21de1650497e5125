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
  /** Of the pool's protocol. Version 2 did not say. */
  version?: number;
  id: string;
  /** Where workers poll for children. */
  queue: string;
  /** The run's manifest, as an encoded message. */
  order: string;
}

export interface Pong {
  worker: string;
  version: number;
}

export interface Activities {
  coveyWork(input: RunInput): Promise<void>;
  coveyAnswer(): Promise<Pong>;
}

/** Temporal gives the child to a worker, and to another whenever that one dies or drains. Workers limit the attempts. */
export async function coveyRun(input: RunInput): Promise<void> {
  const { coveyWork } = proxyActivities<Activities>({
    taskQueue: input.queue,
    startToCloseTimeout: "30 days",
    heartbeatTimeout: "15 seconds",
    retry: { initialInterval: "200 ms", maximumInterval: "5 seconds" },
  });
  await coveyWork(input);
}

/** Ends as soon as a worker that takes children is there, even if it has no room for one now. */
export async function coveyPing(): Promise<Pong> {
  const retry = { initialInterval: "200 ms", maximumInterval: "1 second" } as const;
  return proxyActivities<Activities>({ startToCloseTimeout: "5 seconds", retry }).coveyAnswer();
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
/** Stores bytes that a message will refer to, and that no page holds. Gives their index. */
export const attachUpdate = defineUpdate<number, [bytes: Uint8Array]>("attach");
export const attachmentQuery = defineQuery<Uint8Array, [index: number]>("attachment");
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
  const attachments: Uint8Array[] = [];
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
  function attach(bytes: Uint8Array): number {
    count();
    return attachments.push(bytes) - 1;
  }
  async function wait(cursor: Cursor): Promise<Page> {
    count();
    await condition(() => isFull || log.findLastIndex(({ writer }) => writer !== cursor.reader) >= cursor.from);
    return page(cursor);
  }

  setHandler(appendUpdate, append, { validator: refuseIfFull });
  setHandler(waitUpdate, wait, { validator: refuseIfFull });
  setHandler(attachUpdate, attach, { validator: refuseIfFull });
  setHandler(readQuery, page);
  setHandler(attachmentQuery, (index) => attachments[index] as Uint8Array);
  // Temporal keeps an ended workflow only for its retention period, which may be a day. A parent may be away longer.
  await condition(() => false);
}

/** Its result is a chunk of a snapshot, which the server then gives out with no help from a worker. */
export async function coveyBytes(bytes: Uint8Array): Promise<Uint8Array> {
  return bytes;
}
