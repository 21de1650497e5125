// What both ways of sending a request have in common.

/** Never changed once it has been sent. */
export type RequestHeaders = Readonly<Record<string, string>>;
export type ResponseHeaders = Readonly<Record<string, string | string[] | undefined>>;

/** Hears `failed`, or else `response`, any text, and `ended`. It hears nothing once the request is cancelled. */
export interface Receiver {
  /** No response came. `wasReused` if the connection had served a request before. */
  failed(cause: unknown, wasReused: boolean): void;
  response(status: number, headers: ResponseHeaders): void;
  /** `isLast` if the end is known to follow at once. */
  text(text: string, isLast: boolean): void;
  ended(isComplete: boolean): void;
}

/** Gives a function that cancels the request. That closes the connection, unless the whole response has come. */
export type Send = (headers: RequestHeaders, body: readonly Buffer[], receiver: Receiver) => () => void;

export const HEADER_NAME = /^[\w!#$%&'*+.^`|~-]+$/;

/** Ends an attempt to connect, and closes an idle connection. It never ends a call. */
export const SOCKET_TIMEOUT_MS = 30_000;

export function connectTimeout(): Error {
  return Object.assign(new Error("timed out"), { code: "CONNECT_TIMEOUT" });
}

export function lengthOf(body: readonly Buffer[]): number {
  return body.reduce((sum, piece) => sum + piece.length, 0);
}
