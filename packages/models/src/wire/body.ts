import type { Message, ModelRequest, Prompt } from "@covey/contracts";
import type { ImageLimits } from "./images.js";
import { toJson } from "./json.js";
import { legalConversation } from "./legal-conversation.js";
import type { Protocol } from "./protocol.js";

const MAX_MARKS = 4;

interface Opening {
  bytes: Buffer;
  hasItems: boolean;
}

/** Writes the request bodies of one model. Prompts and messages never change, so each is serialised once. */
export class BodyWriter {
  readonly #protocol: Protocol;
  readonly #overrides: object;
  readonly #openings = new WeakMap<Prompt, Opening>();
  readonly #markedOpenings = new WeakMap<Prompt, Opening>();
  readonly #messages = new WeakMap<Message, Buffer>();

  /** `overrides` go over the protocol's own options. */
  constructor(protocol: Protocol, overrides: object = {}) {
    this.#overrides = overrides;
    this.#protocol = protocol;
  }

  /** The body in two pieces, the first of which is shared by all requests with this prompt. */
  write(request: ModelRequest, images: ImageLimits): [Buffer, Buffer] {
    const { messages, positions } = legalConversation(request.messages, images, this.#protocol.callIds);
    const marks = this.#protocol.takesMarks ? (request.cacheMarks ?? []).slice(0, MAX_MARKS) : [];
    const marked = marks.map((mark) => (mark === "prompt" ? undefined : positions[mark]));
    const opening = this.#opening(request.prompt, marks.includes("prompt"));
    const { filler } = this.#protocol;
    const pieces: Buffer[] = [];
    for (const [at, message] of messages.entries()) {
      const before = messages[at - 1];
      if (filler && message.role === "user" && before?.role === "user") pieces.push(Buffer.from(`,${toJson(filler)}`));
      // A mark moves on with each turn, so a marked form is not worth keeping.
      pieces.push(marked.includes(at) ? this.#encode(message, true, before) : this.#plain(message, before));
    }
    pieces.push(Buffer.from(`],${toJson({ ...this.#protocol.options(request), ...this.#overrides }).slice(1)}`));
    const rest = Buffer.concat(pieces);
    return [opening.bytes, opening.hasItems ? rest : rest.subarray(1)];
  }

  #opening(prompt: Prompt, marked: boolean): Opening {
    const cache = marked ? this.#markedOpenings : this.#openings;
    let opening = cache.get(prompt);
    if (!opening) {
      const { fields, items } = this.#protocol.opening(prompt, marked);
      const unclosed = toJson({ ...fields, [this.#protocol.listField]: items }).slice(0, -"]}".length);
      opening = { bytes: Buffer.from(unclosed), hasItems: items.length > 0 };
      cache.set(prompt, opening);
    }
    return opening;
  }

  #plain(message: Message, before: Message | undefined): Buffer {
    let bytes = this.#messages.get(message);
    if (!bytes) {
      bytes = this.#encode(message, false, before);
      this.#messages.set(message, bytes);
    }
    return bytes;
  }

  /** The message's items, each after a comma. */
  #encode(message: Message, marked: boolean, before: Message | undefined): Buffer {
    const text = `,${toJson(this.#protocol.items(message, marked, before)).slice(1, -1)}`;
    // Not from the shared pool, where one long-lived message would keep its short-lived neighbours in memory.
    const bytes = Buffer.allocUnsafeSlow(Buffer.byteLength(text));
    bytes.write(text);
    return bytes;
  }
}
