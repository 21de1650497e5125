import type { Delta, Message, ModelReply, ModelRequest, ModelSettings, Prompt, Usage } from "@covey/contracts";
import type { ResponseHeaders } from "../http/send.js";

/** Gathers one reply. Its methods throw a `Refusal` or a `BrokenReply`. */
export interface ReplyReader {
  /** Whether a reply may also come as a JSON list of pieces, each of which then goes to `whole`. */
  readonly takesList?: boolean;
  /** Takes the data of one server-sent event, and says whether it was the last. */
  event(data: string): boolean;
  /** Takes a reply that came as one JSON document. */
  whole(document: object): void;
  finish(): ModelReply;
  /** What has been billed so far, if the server has said. */
  usage(): Usage | undefined;
}

/** How to talk to one model. A request's body is `{...opening, [listField]: [...], ...options}`. */
export interface Protocol {
  listField: string;
  /** Whether cache marks change what is sent. */
  takesMarks: boolean;
  /** The call ids that may be sent as they are. */
  callIds: RegExp;
  /** The fields that carry the prompt, and the items with which it starts the list. */
  opening(prompt: Prompt, marked: boolean): { fields: object; items: object[] };
  /** The one or more items that stand for a legal message. Only its results may depend on the message `before`. */
  items(message: Message, marked: boolean, before: Message | undefined): object[];
  /** The item that must come between two user messages, if they may not follow each other. */
  filler?: object;
  options(request: ModelRequest): object;
  reader(onDelta: (delta: Delta) => void): ReplyReader;
}

/** As Anthropic's and OpenAI's APIs name them. */
export function samplingFields({ temperature, topP }: ModelSettings): { temperature?: number; top_p?: number } {
  return { temperature, top_p: topP };
}

/** What a server said when it refused a call, in an error response or inside a stream. */
export class Refusal extends Error {
  readonly body: unknown;
  readonly status: number | undefined;
  readonly headers: ResponseHeaders;

  constructor(body: unknown, status?: number, headers: Refusal["headers"] = {}) {
    super("The provider refused the call.");
    this.body = body;
    this.status = status;
    this.headers = headers;
  }
}

/** A reply that cannot be used, though another try may do better. The message completes "The reply ...". */
export class BrokenReply extends Error {}

/** An answer that no model API gives, which points to a wrong address. The message says what came. */
export class ForeignReply extends Error {}

export function endedEarly(): BrokenReply {
  return new BrokenReply("ended before it was complete");
}

export function windowFilled(): Refusal {
  return new Refusal({ code: "context_length_exceeded", message: "The window filled before the reply was complete." });
}

export function parseEvent<Event>(data: string): Event {
  try {
    const event = JSON.parse(data);
    if (typeof event === "object" && event !== null) return event;
  } catch {
    // Reported below.
  }
  throw new BrokenReply("held an event that is not a JSON object");
}
