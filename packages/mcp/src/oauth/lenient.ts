import type { FetchLike } from "@modelcontextprotocol/client";

/** Many authorisation servers write null for a field that they leave out, which the SDK refuses. */
export function withoutNulls(fetch: FetchLike): FetchLike {
  return async (url, init) => {
    const response = await fetch(url, init);
    if (!response.body || !response.headers.get("content-type")?.includes("json")) return response;
    return new Response(stripped(await response.text()), response);
  };
}

function stripped(text: string): string {
  try {
    return JSON.stringify(JSON.parse(text), (_key, value) => value ?? undefined) ?? text;
  } catch {
    return text;
  }
}
