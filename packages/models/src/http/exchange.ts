import type { IncomingMessage, OutgoingHttpHeaders } from "node:http";
import { messageOf, type StreamOptions } from "@covey/contracts";
import { parseJson } from "../wire/json.js";
import { BrokenReply, Refusal, type ReplyReader } from "../wire/protocol.js";
import { ReplyBody } from "./reply-body.js";
import type { Route } from "./route.js";

const MAX_ERROR_CHARACTERS = 64 * 1024;
/** How long to wait for a response to end once all that matters is known. */
const LINGER_MS = { reply: 250, error: 2000 };

/** A failure of the connection before any response came. Its cause is the system's error. */
export class ConnectionFailure extends Error {}

interface Exchange extends Pick<StreamOptions, "signal" | "onActivity"> {
  route: Route;
  headers: OutgoingHttpHeaders;
  body: readonly Buffer[];
  reader: ReplyReader;
  /** Gets each piece of a successful response before the reader, and hears if more is then to come. */
  tee?: { take(text: string): void; pass(): void };
}

/** How a response is taken in. `succeed` and `fail` end the exchange; the first call wins. */
interface Ending {
  succeed(): void;
  fail(error: unknown): void;
  /** Runs `then` unless the exchange ends within `ms`. */
  linger(ms: number, then: () => void): void;
}

/** Posts a request and feeds the response to `reader`. Any outcome but a complete response closes the socket. */
export function exchange({ route, headers, body, reader, signal, onActivity, tee }: Exchange): Promise<void> {
  signal.throwIfAborted();
  const request = route.post(headers);
  for (const piece of body) request.write(piece);
  request.end();

  return new Promise((resolve, reject) => {
    let response: IncomingMessage | undefined;
    let timer: NodeJS.Timeout | undefined;
    const close = (): void => {
      clearTimeout(timer);
      signal.removeEventListener("abort", abort);
      if (!response?.complete) request.destroy();
    };
    const ending: Ending = {
      succeed() {
        resolve();
        close();
      },
      fail(error) {
        reject(error);
        close();
      },
      linger(ms, then) {
        timer ??= setTimeout(then, ms);
      },
    };
    const abort = (): void => ending.fail(signal.reason);
    signal.addEventListener("abort", abort);

    request.on("timeout", () => {
      if (request.socket?.connecting)
        request.destroy(Object.assign(new Error("timed out"), { code: "CONNECT_TIMEOUT" }));
    });
    request.on("error", (cause) => {
      // Once there is a response, its own `close` tells how it ended.
      if (!response) ending.fail(new ConnectionFailure(messageOf(cause), { cause }));
    });
    request.on("response", (incoming) => {
      response = incoming.setEncoding("utf8");
      const status = incoming.statusCode ?? 0;
      if (status >= 200 && status < 300) readReply(incoming, new ReplyBody(reader), { onActivity, tee }, ending);
      else readRefusal(incoming, ending);
    });
  });
}

function readReply(
  response: IncomingMessage,
  body: ReplyBody,
  { onActivity, tee }: Pick<Exchange, "onActivity" | "tee">,
  ending: Ending,
): void {
  let failed = false;
  const guarded = (step: () => void): void => {
    if (failed) return;
    try {
      step();
    } catch (error) {
      failed = true;
      ending.fail(error);
    }
  };
  response.on("data", (text: string) =>
    guarded(() => {
      tee?.take(text);
      body.feed(text);
      onActivity(body.hasNews ? undefined : "keep-alive");
      // Waiting for the end lets the socket serve the next call.
      if (!body.done) tee?.pass();
      else if (!response.complete) ending.linger(LINGER_MS.reply, ending.succeed);
    }),
  );
  response.on("close", () =>
    guarded(() => {
      if (!body.done && !response.complete) throw new BrokenReply("broke off: the connection was lost");
      body.end();
      ending.succeed();
    }),
  );
  guarded(onActivity);
}

function readRefusal(response: IncomingMessage, ending: Ending): void {
  let text = "";
  const refuse = (): void => ending.fail(new Refusal(parseJson(text) ?? text, response.statusCode, response.headers));
  ending.linger(LINGER_MS.error, refuse);
  response.on("close", refuse);
  response.on("data", (more: string) => {
    if (text.length > MAX_ERROR_CHARACTERS) refuse();
    else text += more;
  });
}
