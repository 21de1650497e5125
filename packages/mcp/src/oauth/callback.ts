import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { CoveyError, codeOf, messageOf } from "@covey/contracts";

/** Where the browser comes back to, on this machine alone. */
export interface Callback {
  url: string;
  /** Only an answer that carries this is taken. */
  state: string;
  answer: Promise<URLSearchParams>;
  /** Takes the address that a browser elsewhere ended at. False if it is not this sign-in's. */
  take(address: string): boolean;
  close(): void;
}

export async function listenForCallback(fixedPort: number | undefined): Promise<Callback> {
  const state = randomUUID();
  let resolve = (_: URLSearchParams): void => {};
  const answer = new Promise<URLSearchParams>((done) => {
    resolve = done;
  });
  const paramsOf = (address: string): URLSearchParams | undefined => {
    const params = new URLSearchParams(/\?([^#]*)/.exec(address.trim())?.[1]);
    return params.get("state") === state ? params : undefined;
  };
  const server = createServer((request, response) => {
    const params = paramsOf(request.url ?? "");
    response.writeHead(params ? 200 : 400, { "content-type": "text/plain; charset=utf-8", connection: "close" });
    if (!params) return void response.end("This is not the sign-in that Covey waits for.\n");
    response.once("close", () => resolve(params));
    response.end("Covey has the answer. You can close this page, and go back to your terminal.\n");
  });
  await once(server.listen(fixedPort ?? 0, "127.0.0.1"), "listening").catch((cause) => {
    const why = codeOf(cause) === "EADDRINUSE" ? "another program uses it" : messageOf(cause);
    throw new CoveyError(`the browser cannot come back to port ${fixedPort ?? 0}: ${why}`, { cause });
  });
  const { port } = server.address() as AddressInfo;
  return {
    // Clients that were registered by hand for Claude Code have this name in their address.
    url: `http://${fixedPort ? "localhost" : "127.0.0.1"}:${port}/callback`,
    state,
    answer,
    take(address) {
      const params = paramsOf(address);
      if (params) resolve(params);
      return params !== undefined;
    },
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
}
