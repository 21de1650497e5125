import { CoveyError, codeOf, type McpServerConfig, messageOf } from "@covey/contracts";
import { createDispatcher } from "@covey/internal/dispatcher";
import type { FetchLike } from "@modelcontextprotocol/client";
import { fetch, type RequestInit } from "undici";
import type { Environment } from "../limits.js";

export type HttpConfig = Extract<McpServerConfig, { url: string }>;

export interface HttpClient {
  fetch: FetchLike;
  close(): Promise<void>;
}

/** Obeys the proxy settings, and says which host could not be reached. With no `timeoutMs` it waits without end. */
export function httpClient(env: Environment, timeoutMs = 0): HttpClient {
  const dispatcher = createDispatcher(env, { headersTimeout: timeoutMs, bodyTimeout: timeoutMs });
  return {
    async fetch(url, init = {}) {
      const options = { ...init, headers: [...new Headers(init.headers)], dispatcher } as RequestInit;
      const response = await fetch(url, options).catch((error: Error) => {
        if (init.signal?.aborted) throw error;
        const cause = codeOf(error.cause) ?? messageOf(error.cause ?? error);
        throw new CoveyError(`the connection to ${new URL(url).origin} failed (${cause})`, { code: "unreachable" });
      });
      // The SDK reads an OAuth error only from Node's own class.
      const { body, status, statusText, headers } = response;
      return new Response(body as ReadableStream | null, { status, statusText, headers: [...headers] });
    },
    close: () => dispatcher.destroy(),
  };
}

// Neither of these quotes the value, which may hold a secret.
export function parseUrl(text: string): URL {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (!url || !/^https?:$/.test(url.protocol)) throw new CoveyError('its "url" is not an http:// or https:// address');
  if (url.username || url.password) throw new CoveyError('its "url" holds credentials: put them in "headers"');
  return url;
}

export function parseHeaders(values: Record<string, string>): Headers {
  const headers = new Headers();
  for (const [name, value] of Object.entries(values)) {
    try {
      headers.set(name, value);
    } catch {
      throw new CoveyError(`its header ${JSON.stringify(name)} holds a character that HTTP does not allow`);
    }
  }
  return headers;
}

/** Whether the user gave it a credential, which a sign-in must not replace. A variable that was not set leaves none. */
export function hasOwnToken({ headers }: HttpConfig): boolean {
  return !/^(bearer)?$/i.test(parseHeaders(headers).get("authorization")?.trim() ?? "");
}
