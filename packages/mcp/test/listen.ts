import { once } from "node:events";
import { createServer, type RequestListener, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { Readable } from "node:stream";
import { onTestFinished } from "vitest";

/** Serves on loopback until the test ends. */
export async function listen(
  listener: RequestListener,
): Promise<{ server: Server; url: string; stop(): Promise<void> }> {
  const server = createServer(listener).listen(0, "127.0.0.1");
  await once(server, "listening");
  const stop = (): Promise<void> =>
    new Promise((resolve) => {
      server.close(() => resolve());
      server.closeAllConnections();
    });
  onTestFinished(stop);
  return { server, url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/mcp`, stop };
}

/** For the 2.x SDK's handlers, which take a web `Request`. */
export function fromFetch(handler: { fetch(request: Request): Promise<Response> }): RequestListener {
  return async (request, response) => {
    const { method, headers, url } = request;
    const body = method === "POST" ? Buffer.concat(await request.toArray()) : undefined;
    const answer = await handler.fetch(new Request(`http://${headers.host}${url}`, { method, headers, body }));
    response.writeHead(answer.status, Object.fromEntries(answer.headers)).flushHeaders();
    if (answer.body) Readable.fromWeb(answer.body).pipe(response);
    else response.end();
  };
}
