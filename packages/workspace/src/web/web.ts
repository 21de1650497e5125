import { pipeline, type Readable, type Transform } from "node:stream";
import { CoveyError, codeOf, messageOf, type Web, type WebRequest, type WebResponse } from "@covey/contracts";
import type { Dispatcher } from "@covey/internal/dispatcher";
import type { Environment } from "../environment.js";

/** For the whole exchange, so that a server cannot hold a request by dripping bytes. */
const TIMEOUT_MS = 60_000;

const CAUSES: Readonly<Record<string, string>> = {
  ECONNREFUSED: "the connection was refused",
  ECONNRESET: "the connection was dropped",
  UND_ERR_SOCKET: "the connection was dropped",
  UND_ERR_CONNECT_TIMEOUT: "the connection timed out",
  ENOTFOUND: "there is no such host",
  EAI_AGAIN: "its name could not be looked up; check the network",
  Z_DATA_ERROR: "its compressed content is damaged",
};

/** HTTP from this machine, through the proxy that `env` names, if any. */
export function createWeb({ env, timeoutMs = TIMEOUT_MS }: { env: Environment; timeoutMs?: number }): Web {
  return {
    async request(request) {
      const url = URL.canParse(request.url) ? new URL(request.url) : undefined;
      if (url?.protocol !== "http:" && url?.protocol !== "https:") {
        throw new CoveyError(`${request.url} is not an http or https address.`);
      }
      const { createDispatcher } = await import("@covey/internal/dispatcher");
      const dispatcher = createDispatcher(env, { fallbacks: ["HTTP_PROXY", "ALL_PROXY"], proxyTunnel: false });
      const limitMs = request.timeoutMs ?? timeoutMs;
      const timeout = AbortSignal.timeout(limitMs);
      try {
        return await exchange(dispatcher, url, { ...request, signal: AbortSignal.any([request.signal, timeout]) });
      } catch (error) {
        request.signal.throwIfAborted();
        const code = codeOf(error);
        const cause = timeout.aborted
          ? `it took over ${limitMs / 1000} seconds`
          : (CAUSES[code ?? ""] ?? messageOf(error));
        throw new CoveyError(`The request to ${url.host} failed: ${cause}.`, { code, cause: error });
      } finally {
        // Requests are few and far apart, and the port has no `close` at which to end a pool.
        await dispatcher.destroy();
      }
    },
  };
}

async function exchange(dispatcher: Dispatcher, url: URL, request: WebRequest): Promise<WebResponse> {
  const response = await dispatcher.request({
    origin: url.origin,
    path: url.pathname + url.search,
    method: request.body === undefined ? "GET" : "POST",
    headers: { "user-agent": "Covey", "accept-encoding": "gzip, deflate, br", ...request.headers },
    body: request.body,
    signal: request.signal,
  });
  const headers = Object.fromEntries(
    Object.entries(response.headers).map(([name, value]) => [name, [value].flat().join(", ")]),
  );
  const decompressor = await decompressorFor(headers["content-encoding"]);
  const content = decompressor ? pipeline(response.body, decompressor, () => {}) : response.body;
  return { status: response.statusCode, headers, ...(await readUpTo(content, request.maxBytes)) };
}

async function decompressorFor(encoding = ""): Promise<Transform | undefined> {
  if (!/^(x-gzip|gzip|deflate|br)$/i.test(encoding)) return undefined;
  const { constants, createBrotliDecompress, createUnzip } = await import("node:zlib");
  // These accept an empty body, as redirects often have.
  return encoding.toLowerCase() === "br"
    ? createBrotliDecompress({ finishFlush: constants.BROTLI_OPERATION_FLUSH })
    : createUnzip({ finishFlush: constants.Z_SYNC_FLUSH });
}

/** The limit counts decompressed bytes. */
async function readUpTo(content: Readable, maxBytes: number): Promise<Pick<WebResponse, "body" | "truncated">> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of content) {
    chunks.push(chunk);
    size += chunk.length;
    if (size > maxBytes) break;
  }
  return { body: Buffer.concat(chunks, Math.min(size, maxBytes)), truncated: size > maxBytes };
}
