import type { ServerResponse } from "node:http";
import { codeOf, type StreamEvent } from "@covey/contracts";

/** Proxies close a connection that is silent for long. */
const KEEP_ALIVE_MS = 15_000;
const KEEP_ALIVE = ": keep-alive\n\n";
const HEADERS = {
  "content-type": "text/event-stream; charset=utf-8",
  "cache-control": "no-cache, no-transform",
  "x-accel-buffering": "no",
};
/** It tells an `EventSource` not to reconnect. */
const NO_CONTENT = 204;

/**
 * Sends a stream as server-sent events: each is JSON in `data`, with its cursor as `id`. It rejects, having sent nothing,
 * if the stream fails before its first event. A later failure is sent as `done`, with its code alone.
 * A client that leaves ends the reading, and not the run.
 *
 * Given Node's response, it writes to that and resolves when it has ended. Otherwise it gives a web `Response`.
 */
export function serverSentEvents(events: AsyncIterable<StreamEvent>): Promise<Response>;
export function serverSentEvents(events: AsyncIterable<StreamEvent>, response: ServerResponse): Promise<void>;
export async function serverSentEvents(
  events: AsyncIterable<StreamEvent>,
  response?: ServerResponse,
): Promise<unknown> {
  const iterator = events[Symbol.asyncIterator]();
  const first = await iterator.next();
  const body = first.done ? null : bodyOf(first.value, iterator);
  if (!response) return new Response(body, body ? { headers: HEADERS } : { status: NO_CONTENT });
  if (!body) return void response.writeHead(NO_CONTENT).end();
  const [{ Readable }, { pipeline }] = await Promise.all([import("node:stream"), import("node:stream/promises")]);
  // It fails only when the client has gone.
  await pipeline(Readable.fromWeb(body), response.writeHead(200, HEADERS)).catch(() => {});
}

function bodyOf(first: StreamEvent, rest: AsyncIterator<StreamEvent>): ReadableStream<Uint8Array> {
  const encoder = new TextEncoder();
  let isCancelled = false;
  let timer: NodeJS.Timeout | undefined;
  return new ReadableStream({
    start: (controller) => controller.enqueue(encoder.encode(frameOf(first))),
    async pull(controller) {
      const send = (text: string): void => controller.enqueue(encoder.encode(text));
      timer = setInterval(send, KEEP_ALIVE_MS, KEEP_ALIVE).unref();
      const next = await rest.next().catch((error: unknown) => ({ done: true as const, error }));
      clearInterval(timer);
      if (isCancelled) return;
      if ("error" in next)
        send(frameOf({ type: "done", status: "failed", text: "", code: codeOf(next.error) ?? "error" }));
      if (next.done) controller.close();
      else send(frameOf(next.value));
    },
    async cancel() {
      isCancelled = true;
      clearInterval(timer);
      await rest.return?.();
    },
  });
}

function frameOf(event: StreamEvent): string {
  return `${event.cursor ? `id: ${event.cursor}\n` : ""}data: ${JSON.stringify(event)}\n\n`;
}
