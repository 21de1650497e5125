import type { RequestHeaders, Send } from "./send.js";

const MAX_CHARACTERS = 16 * 1024 * 1024;

/** Sends a request whose response is of use only when it is all there. */
export function wholeResponse(
  send: Send,
  headers: RequestHeaders,
  body: readonly Buffer[],
  signal: AbortSignal,
): Promise<{ status: number; text: string }> {
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    const whole = { status: 0, text: "" };
    const settle = (error?: unknown): void => {
      signal.removeEventListener("abort", abort);
      cancel();
      if (error) reject(error);
      else resolve(whole);
    };
    const abort = (): void => settle(new Error("aborted"));
    const cancel = send(headers, body, {
      failed: settle,
      response(status) {
        whole.status = status;
      },
      text(text) {
        whole.text += text;
        if (whole.text.length > MAX_CHARACTERS) settle(new Error("its answer has no end"));
      },
      ended: (isComplete) => settle(isComplete ? undefined : new Error("its answer broke off")),
    });
    signal.addEventListener("abort", abort);
  });
}
