import { ResponseParser } from "./response-parser.js";
import { lengthOf, type Receiver, type Send } from "./send.js";
import { type Connection, SocketPool, type SocketUser } from "./socket-pool.js";

const HEADER_NAME = /^[\w!#$%&'*+.^`|~-]+$/;
const NOT_IN_VALUE = /[^\t -~\x80-\xff]/;
/** A connection is given up this long before the server says that it will close it. */
const KEEP_ALIVE_MARGIN_MS = 1000;

/** Sends HTTP/1.1 straight over sockets, one request at a time on each. */
export function socketSender(url: URL, method: string): Send {
  const pool = new SocketPool(url);
  const requestLine = `${method} ${url.pathname}${url.search} HTTP/1.1\r\n`;
  const defaults: [string, string][] = [
    ["host", url.host],
    ["connection", "keep-alive"],
  ];
  if (url.username || url.password) {
    const login = Buffer.from(`${decodeURIComponent(url.username)}:${decodeURIComponent(url.password)}`);
    defaults.push(["authorization", `Basic ${login.toString("base64")}`]);
  }

  return (given, body, receiver) => {
    const headers = new Map(defaults);
    for (const name in given) headers.set(name.toLowerCase(), given[name] ?? "");
    if (body.length > 0) headers.set("content-length", String(lengthOf(body)));
    let head = requestLine;
    headers.forEach((value, name) => {
      if (!HEADER_NAME.test(name) || NOT_IN_VALUE.test(value))
        throw new TypeError(`The header ${JSON.stringify(name)} holds a character that HTTP forbids.`);
      head += `${name}: ${value}\r\n`;
    });
    const request = new SocketRequest(pool, headers, receiver);
    request.write(`${head}\r\n`, body);
    return () => request.cancel();
  };
}

class SocketRequest implements SocketUser {
  readonly #pool: SocketPool;
  readonly #parser = new ResponseParser();
  readonly #asksToClose: boolean;
  /** Undefined once it is given back. */
  #connection: Connection | undefined;
  /** Undefined once the request is cancelled. */
  #receiver: Receiver | undefined;
  #hasResponded = false;

  constructor(pool: SocketPool, headers: ReadonlyMap<string, string>, receiver: Receiver) {
    this.#pool = pool;
    this.#receiver = receiver;
    this.#asksToClose = headers.get("connection")?.toLowerCase() === "close";
    this.#connection = pool.take(this, headers.get("host") ?? "");
  }

  write(head: string, body: readonly Buffer[]): void {
    const socket = this.#connection?.socket;
    socket?.cork();
    socket?.write(head, "latin1");
    for (const piece of body) socket?.write(piece);
    socket?.uncork();
  }

  cancel(): void {
    this.#receiver = undefined;
    this.#release(0);
  }

  read(bytes: Buffer, length: number): void {
    try {
      this.#parser.feed(bytes, length);
    } catch (error) {
      this.closed(error);
      return;
    }
    const { isComplete } = this.#parser;
    if (isComplete) this.#release(this.#idleMs());
    this.#report();
    if (isComplete) this.#receiver?.ended(true);
  }

  closed(error?: unknown): void {
    if (!error) this.#parser.end();
    this.#release(0);
    this.#report();
    if (this.#hasResponded) this.#receiver?.ended(this.#parser.isComplete);
    else this.#receiver?.failed(error ?? Object.assign(new Error("socket hang up"), { code: "ECONNRESET" }));
  }

  #report(): void {
    const parser = this.#parser;
    if (parser.hasHead && !this.#hasResponded) {
      this.#hasResponded = true;
      this.#receiver?.response(parser.status, parser.headers);
    }
    const text = parser.takeText();
    if (text) this.#receiver?.text(text, parser.isComplete);
  }

  #idleMs(): number {
    // A server may answer before it has read the whole request.
    if (!this.#parser.keepsAlive || this.#asksToClose || this.#connection?.socket.writableLength) return 0;
    const seconds = /\btimeout=(\d+)/.exec(this.#parser.headers["keep-alive"] ?? "")?.[1];
    return seconds ? Number(seconds) * 1000 - KEEP_ALIVE_MARGIN_MS : Infinity;
  }

  #release(idleMs: number): void {
    if (this.#connection) this.#pool.release(this.#connection, idleMs);
    this.#connection = undefined;
  }
}
