import type { RunResult, StreamEvent, TurnStream } from "@covey/contracts";
import { cursorAt, interruptible, onlyAnswerDeltas } from "@covey/internal";
import type { SessionCore } from "../session-core.js";
import { doneEvent, streamEventOf, streamRequestOf } from "./events.js";

/** Begins a turn at once, and keeps its events for a reader. A reader that leaves does not stop the turn. */
export function streamTurn(runtime: SessionCore, begin: () => Promise<RunResult>): TurnStream {
  const { sessionId, ports } = runtime;
  const seqs = new Map([...runtime.agents()].map(({ id, state }) => [id, state.seq]));
  const cursor = cursorAt(ports.store, sessionId, seqs);
  const requests = runtime.approvals.pending().map(streamRequestOf);
  const stored = runtime.flush();
  const queue: StreamEvent[] = [{ type: "start", sessionId, requests, cursor: cursor.place() }];
  let isAnswered = false;
  let isOver = false;
  let wake = (): void => {};

  const filter = onlyAnswerDeltas();
  // Of a reply that is under way, the start that would show it to be thinking was missed.
  let isMidReply = runtime.root.activity === "working";

  const stopListening = runtime.on((heard) => {
    const event = filter(heard);
    if (!event || (event.type === "entry" && cursor.hasPassed(event))) return;
    const place = event.type === "entry" && { cursor: cursor.advance(event) };
    const shown = streamEventOf(event);
    if (!shown || (shown.type === "delta" && isMidReply)) return;
    isMidReply &&= !["message", "tool_result", "reset", "done"].includes(shown.type);
    isAnswered ||= shown.type === "done";
    queue.push({ ...shown, ...place });
    wake();
  });
  const result = begin();
  const end = (last?: StreamEvent): void => {
    stopListening();
    if (last) queue.push(last);
    isOver = true;
    wake();
  };
  result.then(
    (ended) => end(pausedEvent(ended) ?? (isAnswered ? undefined : doneEvent(ended))),
    () => end(),
  );

  const events = interruptible(async function* (left) {
    left.addEventListener("abort", () => end());
    // The first cursor must not be ahead of the store. A failure to store is the result's to tell.
    await stored.catch(() => {});
    while (!isOver || queue.length > 0) {
      if (queue.length > 0) yield* queue.splice(0);
      else await new Promise<void>((resolve) => (wake = resolve));
    }
    if (!left.aborted) await result;
  });
  return Object.assign(events, { result });
}

function pausedEvent({ paused }: RunResult): StreamEvent | undefined {
  return paused && { type: "paused", code: paused.code, requests: (paused.requests ?? []).map(streamRequestOf) };
}
