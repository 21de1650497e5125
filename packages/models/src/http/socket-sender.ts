import { ResponseParser } from "./response-parser.js";
import { HEADER_NAME, lengthOf, type Receiver, type RequestHeaders, type Send } from "./send.js";
import { type Connection, SocketPool, type SocketUser } from "./socket-pool.js";

const NOT_IN_VALUE = /[^\t -~\x80-\xff]/;
/** A connection is given up this long before the server says that it will close it. */
const KEEP_ALIVE_MARGIN_MS = 1000;

interface Head {
  /** The request line and the headers, but for the body's length. */
  text: string;
  host: string;
  asksToClose: boolean;
}

/** Sends HTTP/1.1 straight over sockets, one request at a time on each. */
export function socketSender(url: URL, method: string): Send {
  const pool = new SocketPool(url);
  const heads = new WeakMap<RequestHeaders, Head>();
  return (headers, body, receiver) => {
    const head = heads.get(headers) ?? headOf(url, method, headers);
    heads.set(headers, head);
    const request = new SocketRequest(pool, head, body, receiver);
    return () => request.cancel();
  };
}

function headOf(url: URL, method: string, given: RequestHeaders): Head {
  const headers = new Map(Object.entries({ host: url.host, connection: "keep-alive" }));
  if (url.username || url.password) {
    const login = Buffer.from(`${decodeURIComponent(url.username)}:${decodeURIComponent(url.password)}`);
    headers.set("authorization", `Basic ${login.toString("base64")}`);
  }
  for (const [name, value] of Object.entries(given)) {
    if (!HEADER_NAME.test(name) || NOT_IN_VALUE.test(value))
      throw new TypeError(`The header ${JSON.stringify(name)} holds a character that HTTP forbids.`);
    headers.set(name.toLowerCase(), value);
  }
  headers.delete("content-length");
  const lines = [`${method} ${url.pathname}${url.search} HTTP/1.1`, ...Array.from(headers, (pair) => pair.join(": "))];
  return {
    text: `${lines.join("\r\n")}\r\n`,
    host: headers.get("host") ?? "",
    asksToClose: headers.get("connection")?.toLowerCase() === "close",
  };
}

class SocketRequest implements SocketUser {
  readonly #pool: SocketPool;
  readonly #head: Head;
  /** Undefined once it is given back. */
  #connection: Connection | undefined;
  /** Undefined once the request is cancelled. */
  #receiver: Receiver | undefined;
  /** Made when the first byte comes, so that a thousand calls that wait hold little. */
  #parser: ResponseParser | undefined;
  #hasResponded = false;

  constructor(pool: SocketPool, head: Head, body: readonly Buffer[], receiver: Receiver) {
    this.#pool = pool;
    this.#head = head;
    this.#receiver = receiver;
    this.#connection = pool.take(this, head.host);
    const { socket } = this.#connection;
    socket.cork();
    socket.write(`${head.text}${body.length > 0 ? `content-length: ${lengthOf(body)}\r\n` : ""}\r\n`, "latin1");
    for (const piece of body) socket.write(piece);
    socket.uncork();
  }

  cancel(): void {
    this.#receiver = undefined;
    this.#release(0);
  }

  read(bytes: Buffer, length: number): void {
    this.#parser ??= new ResponseParser();
    const parser = this.#parser;
    try {
      parser.feed(bytes, length);
    } catch (error) {
      this.closed(error);
      return;
    }
    if (parser.isComplete) this.#release(this.#idleMs(parser));
    this.#report(parser);
    if (parser.isComplete) this.#receiver?.ended(true);
  }

  closed(error?: unknown): void {
    const parser = this.#parser;
    const wasReused = Boolean(this.#connection?.idleUntil);
    if (!error) parser?.end();
    this.#release(0);
    if (parser?.hasHead) {
      this.#report(parser);
      this.#receiver?.ended(parser.isComplete);
    } else this.#receiver?.failed(error ?? hangUp(), wasReused);
  }

  #report(parser: ResponseParser): void {
    if (parser.hasHead && !this.#hasResponded) {
      this.#hasResponded = true;
      this.#receiver?.response(parser.status, parser.headers);
    }
    const text = parser.takeText();
    if (text) this.#receiver?.text(text, parser.isComplete);
  }

  #idleMs({ keepsAlive, headers }: ResponseParser): number {
    // A server may answer before it has read the whole request.
    if (!keepsAlive || this.#head.asksToClose || this.#connection?.socket.writableLength) return 0;
    const seconds = /\btimeout=(\d+)/.exec(headers["keep-alive"] ?? "")?.[1];
    return seconds ? Number(seconds) * 1000 - KEEP_ALIVE_MARGIN_MS : Infinity;
  }

  #release(idleMs: number): void {
    if (this.#connection) this.#pool.release(this.#connection, idleMs);
    this.#connection = undefined;
  }
}

/** As Node's client reports it. */
function hangUp(): Error {
  return Object.assign(new Error("socket hang up"), { code: "ECONNRESET" });
}
