import type { FollowOptions, Ports, StreamEvent } from "@covey/contracts";
import { followSession } from "@covey/core";
import { assertMetadata, type EntrySource, interruptible, pause, RECHECK } from "@covey/internal";
import { type Messages, WATCH_MS } from "./messages.js";

/** How often the store is read though no message has come: one may be lost, and some stores carry none. */
const POLL_MS = { withChannels: 2000, without: 250 };

/** A session's stream, whichever process holds it, and also while none does. */
export function follow(
  { store, clock }: Ports,
  messages: Messages,
  sessionId: string,
  { after, signal, metadata }: FollowOptions,
  closed: AbortSignal,
): AsyncIterableIterator<StreamEvent> {
  return interruptible(async function* (left) {
    assertMetadata(await store.find(sessionId), metadata, sessionId);
    const ended = new AbortController();
    const stop = AbortSignal.any([ended.signal, left, ...(signal ? [signal] : [])]);
    const end = (): void => ended.abort();
    let listener: Parameters<EntrySource["on"]>[0] | undefined;
    let watchedAt = 0;
    const watch = (): void => {
      watchedAt = clock.now();
      messages.send(sessionId, { type: "watch" });
    };
    const cancel = await messages.on(sessionId, (message) => {
      if (message.type === "opened") watch();
      if (message.type === "news") for (const event of [RECHECK, ...message.pieces]) listener?.(event);
    });
    let isRemoved = false;
    const poll = async (): Promise<void> => {
      while (!isRemoved) {
        if (clock.now() - watchedAt > WATCH_MS / 3) {
          watch();
          isRemoved = !(await store.find(sessionId).catch(() => true));
        }
        await pause(clock, store.channels ? POLL_MS.withChannels : POLL_MS.without, stop);
        listener?.(RECHECK);
      }
    };
    const on: EntrySource["on"] = (given) => {
      listener = given;
      return () => {
        listener = undefined;
      };
    };
    closed.addEventListener("abort", end);
    try {
      closed.throwIfAborted();
      poll().then(end, end);
      yield* followSession({ store, sessionId, on }, { after, signal: stop });
      if (isRemoved) assertMetadata(undefined, metadata, sessionId);
    } finally {
      closed.removeEventListener("abort", end);
      end();
      cancel();
    }
  });
}
