import type { IncomingHttpHeaders } from "node:http";
import type { Conversation } from "../script/conversation.js";
import type { Answer } from "../script/player.js";
import type { CacheBlock } from "../script/prompt-cache.js";

export interface Failure {
  status: number;
  message: string;
  code?: string | undefined;
}

/** One request, read in its protocol, and the means to answer it. */
export interface Exchange {
  conversation: Conversation;
  /** What this protocol refuses, beyond what all do. */
  faults: string[];
  /** The request in the order in which it is cached. */
  cacheBlocks: CacheBlock[];
  /** The server-sent events of an answer, if the request asked for a stream. */
  stream: ((answer: Answer) => string[]) | undefined;
  whole(answer: Answer): unknown;
}

export interface Wire {
  name: "anthropic" | "chat" | "responses" | "gemini";
  /** Throws a `ZodError` for a body of the wrong shape. */
  read(body: unknown, headers: IncomingHttpHeaders): Exchange;
  errorBody(failure: Failure): unknown;
  overflow(tokens: number, limit: number): Failure;
  /** The event that ends a stream which the provider could not finish. */
  overloadEvent: string;
}

export function serverEvent(data: unknown, name?: string): string {
  return `${name ? `event: ${name}\n` : ""}data: ${JSON.stringify(data)}\n\n`;
}

/** Splits text into the deltas of a stream. */
export function pieces(text: string): string[] {
  const characters = [...text];
  const size = Math.max(24, Math.ceil(characters.length / 16));
  return Array.from({ length: Math.ceil(characters.length / size) }, (_, index) =>
    characters.slice(index * size, (index + 1) * size).join(""),
  );
}

/** A call's arguments as an object, or as they are if they are not JSON. */
export function parseArguments(json: string): unknown {
  try {
    return JSON.parse(json);
  } catch {
    return json;
  }
}
