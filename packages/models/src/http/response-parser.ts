import { StringDecoder } from "node:string_decoder";

/** Of the lines between two pieces of the body, or before the first. */
const MAX_HEAD_BYTES = 64 * 1024;
const LINE_FEED = 10;
const VERSION = "HTTP/1.";
const STATUS_LINE = /^HTTP\/1\.([01]) ([1-9]\d\d)(?: .*)?\r\n$/;
const HEADER_LINE = /^([\w!#$%&'*+.^`|~-]+):([\t -~\x80-\xff]*)\r\n$/;
const CHUNK_LINE = /^0*([\da-f]{1,12})(?:;.*)?\r\n$/i;
const BLANK_LINE = "\r\n";

/** What a server sent is not HTTP/1.1. Its code starts as those of Node's parser do. */
export class MalformedResponse extends Error {
  readonly code = "HPE_INVALID";
}

type LineKind = "status" | "header" | "chunk size" | "chunk end" | "trailer";

/** Reads one HTTP/1.1 response (RFC 9112) whose body is UTF-8. It keeps no reference to the bytes that it is given. */
export class ResponseParser {
  status = 0;
  /** By name in lower case. Of a repeated header, the first counts. */
  headers: Record<string, string> = {};
  hasHead = false;
  /** Whether the connection may carry another request, once this response is complete. */
  keepsAlive = true;
  #next: LineKind | "chunk" | "body" | "nothing" = "status";
  /** Of the chunk or body. A body that ends with the connection has no limit. */
  #bytesLeft = Infinity;
  #line = "";
  #headBytes = 0;
  #text = "";
  readonly #decoder = new StringDecoder("utf8");

  get isComplete(): boolean {
    return this.#next === "nothing";
  }

  /** The text of the body that has come since this was last called. */
  takeText(): string {
    const text = this.#text;
    this.#text = "";
    return text;
  }

  /** Reads the first `length` bytes. */
  feed(bytes: Buffer, length: number): void {
    let at = 0;
    while (at < length && !this.isComplete) {
      const isData = this.#next === "chunk" || this.#next === "body";
      at = isData ? this.#readData(bytes, at, length) : this.#readLine(bytes, at, length);
    }
    // These would be taken for the start of the next response.
    if (at < length) this.keepsAlive = false;
  }

  /** The server has closed the connection in good order. */
  end(): void {
    if (this.#next === "body" && this.#bytesLeft === Infinity) this.#complete();
  }

  #readData(bytes: Buffer, from: number, length: number): number {
    const to = Math.min(length, from + this.#bytesLeft);
    this.#text += this.#decoder.write(bytes.subarray(from, to));
    this.#headBytes = 0;
    this.#bytesLeft -= to - from;
    if (this.#bytesLeft > 0) return to;
    if (this.#next === "chunk") this.#next = "chunk end";
    else this.#complete();
    return to;
  }

  #readLine(bytes: Buffer, from: number, length: number): number {
    let to = from;
    while (to < length && bytes[to++] !== LINE_FEED);
    this.#headBytes += to - from;
    if (this.#headBytes > MAX_HEAD_BYTES) throw new MalformedResponse("The response's headers are too long.");
    const line = this.#line + bytes.toString("latin1", from, to);
    const isWhole = bytes[to - 1] === LINE_FEED;
    this.#line = isWhole ? "" : line;
    // Another protocol may never send a line feed.
    const isFine = isWhole ? this.#takeLine(line) : this.#next !== "status" || mayStartResponse(line);
    if (!isFine) throw new MalformedResponse(`The response has a malformed ${this.#next} line.`);
    return to;
  }

  #takeLine(line: string): boolean {
    const isBlank = line === BLANK_LINE;
    switch (this.#next) {
      case "status":
        return isBlank || this.#takeStatus(line);
      case "header":
        return isBlank ? this.#endHead() : this.#takeHeader(line);
      case "chunk size":
        this.#bytesLeft = Number.parseInt(CHUNK_LINE.exec(line)?.[1] ?? "", 16);
        if (Number.isNaN(this.#bytesLeft)) return false;
        this.#next = this.#bytesLeft > 0 ? "chunk" : "trailer";
        return true;
      case "chunk end":
        if (isBlank) this.#next = "chunk size";
        return isBlank;
      default:
        if (isBlank) this.#complete();
        return isBlank || HEADER_LINE.test(line);
    }
  }

  #takeStatus(line: string): boolean {
    const match = STATUS_LINE.exec(line);
    if (!match) return false;
    this.status = Number(match[2]);
    this.keepsAlive = match[1] === "1";
    this.headers = {};
    this.#next = "header";
    return true;
  }

  #takeHeader(line: string): boolean {
    const match = HEADER_LINE.exec(line);
    if (!match) return false;
    const name = (match[1] ?? "").toLowerCase();
    const value = (match[2] ?? "").trim();
    if (name === "connection" && /\bclose\b/i.test(value)) this.keepsAlive = false;
    if (!Object.hasOwn(this.headers, name)) this.headers[name] = value;
    else if (name === "transfer-encoding") this.headers[name] += `, ${value}`;
    else if (name === "content-length") return false;
    return true;
  }

  #endHead(): boolean {
    if (this.status < 200) {
      // The real response follows, unless the server has switched to another protocol.
      this.#next = "status";
      return this.status !== 101;
    }
    const { "content-length": length, "transfer-encoding": coding } = this.headers;
    if (length !== undefined && (coding !== undefined || !/^\d{1,15}$/.test(length))) return false;
    this.hasHead = true;
    this.#bytesLeft = length === undefined ? Infinity : Number(length);
    if (this.status === 204 || this.status === 304 || this.#bytesLeft === 0) this.#complete();
    else if (coding !== undefined && /(?:^|[\s,])chunked$/i.test(coding)) this.#next = "chunk size";
    else {
      this.#next = "body";
      this.keepsAlive &&= length !== undefined;
    }
    return true;
  }

  #complete(): void {
    this.#text += this.#decoder.end();
    this.#next = "nothing";
  }
}

function mayStartResponse(start: string): boolean {
  return start === "\r" || VERSION.startsWith(start.slice(0, VERSION.length));
}
