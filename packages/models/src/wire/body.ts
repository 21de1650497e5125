import type { Message, ModelRequest, Prompt } from "@covey/contracts";
import type { ImageLimits } from "./images.js";
import { toJson } from "./json.js";
import { legalConversation } from "./legal-conversation.js";
import type { Protocol } from "./protocol.js";
import { keepAfter, piecesOf, type Stretch } from "./stretches.js";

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
  readonly #messages = new WeakMap<Message, Stretch>();

  /** `overrides` go over the protocol's own options. */
  constructor(protocol: Protocol, overrides: object = {}) {
    this.#overrides = overrides;
    this.#protocol = protocol;
  }

  /** The body in pieces, the first of which is shared by all requests with this prompt. */
  write(request: ModelRequest, images: ImageLimits): Buffer[] {
    const { messages, positions } = legalConversation(request.messages, images, this.#protocol.callIds);
    const marks = this.#protocol.takesMarks ? (request.cacheMarks ?? []).slice(0, MAX_MARKS) : [];
    const marked = marks.map((mark) => (mark === "prompt" ? undefined : positions[mark]));
    const opening = this.#opening(request.prompt, marks.includes("prompt"));
    const { filler } = this.#protocol;
    const parts: (Stretch | string)[] = [];
    let before: Message | undefined;
    let kept: Stretch | undefined;
    messages.forEach((message, at) => {
      if (filler && message.role === "user" && before?.role === "user") parts.push(`,${toJson(filler)}`);
      kept = this.#messages.get(message) ?? this.#keep(message, before, kept);
      // A mark moves on with each turn, so a marked form is not worth keeping.
      parts.push(marked.includes(at) ? this.#encode(message, true, before) : kept);
      before = message;
    });
    parts.push(`],${toJson({ ...this.#protocol.options(request), ...this.#overrides }).slice(1)}`);
    const rest = piecesOf(parts).map((piece, at) => (at === 0 && !opening.hasItems ? piece.subarray(1) : piece));
    return [opening.bytes, ...rest];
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

  #keep(message: Message, before: Message | undefined, previous: Stretch | undefined): Stretch {
    const stretch = keepAfter(previous, this.#encode(message, false, before));
    this.#messages.set(message, stretch);
    return stretch;
  }

  /** The message's items, each after a comma. */
  #encode(message: Message, marked: boolean, before: Message | undefined): string {
    return `,${toJson(this.#protocol.items(message, marked, before)).slice(1, -1)}`;
  }
}
