import type { Agent, AgentOptions, IncomingMessage } from "node:http";
import { urlToHttpOptions } from "node:url";
import { ProviderError } from "@covey/contracts";
import { connectTimeout, lengthOf, type Send, SOCKET_TIMEOUT_MS } from "./send.js";

/** Every socket of a fan-out is kept for its next step. Idle sockets do not keep the process alive. */
const POOL: AgentOptions = { keepAlive: true, maxFreeSockets: Infinity, timeout: SOCKET_TIMEOUT_MS };

interface HttpProxy {
  address: string;
  variable: string;
}

/** Sends with Node's own client. */
export async function nodeSender(url: URL, method: string, proxy?: HttpProxy): Promise<Send> {
  const secure = url.protocol === "https:";
  // `import` would touch the module's lazy exports, and so load all of undici on newer versions of Node.
  const client = secure ? process.getBuiltinModule("node:https") : process.getBuiltinModule("node:http");
  const agent = proxy ? await proxyAgent(proxy, secure) : new client.Agent(POOL);
  const { protocol, hostname, port, path, auth } = urlToHttpOptions(url);
  // Unless told, a proxy agent guesses the protocol from a stack trace, and then never uses a tunnel twice.
  Object.assign(agent, { protocol });

  return (given, body, receiver) => {
    const headers = body.length > 0 ? { ...given, "content-length": lengthOf(body) } : given;
    const request = client.request({ method, protocol, hostname, port, path, auth, agent, headers });
    let response: IncomingMessage | undefined;
    let isCancelled = false;
    for (const piece of body) request.write(piece);
    request.end();
    request.on("timeout", () => {
      if (request.socket?.connecting) request.destroy(connectTimeout());
    });
    // Once there is a response, its own `close` tells how it ended.
    request.on("error", (cause) => isCancelled || response || receiver.failed(cause, request.reusedSocket));
    request.on("response", (incoming) => {
      response = incoming.setEncoding("utf8");
      incoming.on("data", (text: string) => isCancelled || receiver.text(text, incoming.complete));
      incoming.on("close", () => isCancelled || receiver.ended(incoming.complete));
      receiver.response(incoming.statusCode ?? 0, incoming.headers);
    });
    return () => {
      isCancelled = true;
      if (!response?.complete) request.destroy();
    };
  };
}

async function proxyAgent({ address, variable }: HttpProxy, secure: boolean): Promise<Agent> {
  if (!/^https?:/i.test(address) || !URL.canParse(address)) {
    throw new ProviderError("rejected", `${variable} is not the address of an HTTP proxy. Set it to http://host:port.`);
  }
  if (secure) return new (await import("https-proxy-agent")).HttpsProxyAgent(address, POOL);
  return new (await import("http-proxy-agent")).HttpProxyAgent(address, POOL);
}
