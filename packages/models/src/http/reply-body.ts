import { isRecord } from "@covey/internal";
import { createParser } from "eventsource-parser";
import { isBlank, parseJson } from "../wire/json.js";
import { BrokenReply, endedEarly, ForeignReply, Refusal, type ReplyReader } from "../wire/protocol.js";

/** Well above the longest reply that a model can write, even at one event for each token. */
const MAX_CHARACTERS = 96 * 1024 * 1024;
const MAX_CHARACTERS_PER_EVENT = 16 * 1024 * 1024;

/** Sent as data, or as a chat chunk with nothing in it. */
export const KEEP_ALIVE =
  /^\{\s*"type":\s*"(?:ping|keep[-_]?alive)"|"choices":\s*\[\s*(?:\]|\{[^{}]*"delta":\s*\{\s*(?:"(?:role|content)":\s*(?:"assistant"|""|null),?\s*)*\})/;

/** The body of a successful response: server-sent events or one JSON document, whatever its header claims. */
export class ReplyBody {
  /** Whether the reader has had its last event. */
  done = false;
  /** Whether the last piece said something. Comments, pings and an empty event sent again do not. */
  hasNews = false;
  readonly #reader: ReplyReader;
  #lastEvent = "";
  #form: "events" | "document" | undefined;
  #document = "";
  #strayLines = false;
  #size = 0;
  #sizeAtLastEvent = 0;

  readonly #parser = createParser({
    onEvent: ({ event, data }) => {
      this.#sizeAtLastEvent = this.#size;
      if (this.done || !data || event === "ping") return;
      if (event === "error") throw new Refusal(parseJson(data) ?? data);
      this.hasNews ||= data !== this.#lastEvent && !KEEP_ALIVE.test(data);
      this.#lastEvent = data;
      this.done = this.#reader.event(data);
    },
    onError: ({ field, value = "" }) => {
      this.#strayLines = true;
      // llama.cpp reports a failure in a field of this name.
      if (field === "error" && !this.done) throw new Refusal(parseJson(value) ?? value);
    },
  });

  constructor(reader: ReplyReader) {
    this.#reader = reader;
  }

  feed(text: string): void {
    this.hasNews = false;
    if (this.done) return;
    this.#size += text.length;
    if (this.#size > MAX_CHARACTERS || this.#size - this.#sizeAtLastEvent > MAX_CHARACTERS_PER_EVENT) {
      throw new ForeignReply("far more data than a model's reply can hold");
    }
    if (this.#form === "events") this.#parser.feed(text);
    else if (this.#form === "document") this.#document += text;
    else if (!isBlank(text)) this.#begin(text.trimStart());
    if (this.#form === "document" && !isBlank(text)) this.hasNews = true;
  }

  end(): void {
    if (this.done) return;
    if (this.#form === "document") {
      this.#readDocument();
      return;
    }
    // The last event may lack its blank line.
    this.#parser.feed("\n\n");
    if (this.#strayLines && this.#sizeAtLastEvent === 0) throw new ForeignReply("plain text");
  }

  #begin(text: string): void {
    if (text.startsWith("<")) throw new ForeignReply("a web page");
    this.#form = text.startsWith("{") || text.startsWith("[") ? "document" : "events";
    this.feed(text);
  }

  #readDocument(): void {
    const document = parseJson(this.#document);
    if (document === undefined)
      throw this.#document.includes("}\n{") ? new ForeignReply("lines of JSON") : endedEarly();
    for (const piece of this.#reader.takesList ? [document].flat() : [document]) {
      if (!isRecord(piece)) throw new BrokenReply("was not a JSON object");
      if (piece.error || piece.object === "error") throw new Refusal(piece);
      this.#reader.whole(piece);
    }
  }
}
