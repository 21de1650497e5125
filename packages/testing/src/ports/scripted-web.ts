import type { Web, WebRequest } from "@covey/contracts";
import { unlessAborted } from "@covey/internal";

/** A string is the text of a page with status 200. */
export type Page = string | { status?: number; headers?: Readonly<Record<string, string>>; body?: string | Uint8Array };

/** Pages by URL, or a function of the request. Others are a 404. */
export type WebScript =
  | Readonly<Record<string, Page>>
  | ((request: Pick<WebRequest, "url" | "headers" | "body">) => Page | undefined | Promise<Page | undefined>);

export interface ScriptedWeb extends Web {
  readonly requests: readonly WebRequest[];
}

/** A web that opens no socket. */
export function scriptedWeb(script: WebScript = {}): ScriptedWeb {
  const requests: WebRequest[] = [];
  return {
    requests,
    async request(request) {
      request.signal.throwIfAborted();
      requests.push(request);
      const { status, headers, body } = await unlessAborted(pageFor(script, request), request.signal);
      return { status, headers, body: body.subarray(0, request.maxBytes), truncated: body.length > request.maxBytes };
    },
  };
}

export async function pageFor(
  script: WebScript,
  request: Pick<WebRequest, "url" | "headers" | "body">,
): Promise<{ status: number; headers: Record<string, string>; body: Uint8Array }> {
  const found = (typeof script === "function" ? await script(request) : script[request.url]) ?? { status: 404 };
  const { status = 200, headers = {}, body = "" } = typeof found === "string" ? { body: found } : found;
  const named = Object.entries(headers).map(([name, value]) => [name.toLowerCase(), value]);
  return { status, headers: { "content-type": "text/plain", ...Object.fromEntries(named) }, body: Buffer.from(body) };
}
