// Finds the revision that a server speaks. The SDK's own way starts each stdio server twice, and waits out those that
// ignore a method they do not know.
import { codeOf } from "@covey/contracts";
import { type Client, ProtocolError, type Transport } from "@modelcontextprotocol/client";
import { HttpRefusal, type ServerTransport } from "./transport.js";

const CURRENT_REVISION = "2026-07-28";
const PROBE_MS = 5000;

/**
 * Over streamable HTTP the current revision is tried first. Elsewhere `initialize` is, since some older servers exit at
 * any other first message, and one that speaks only the current revision refuses it at once.
 */
export async function handshake(transport: ServerTransport, newClient: () => Client, timeout: number): Promise<Client> {
  await transport.start();
  const attempt = async (isCurrent: boolean, ms = timeout): Promise<Client> => {
    const client = newClient();
    client.setVersionNegotiation({ mode: isCurrent ? { pin: CURRENT_REVISION } : "legacy" });
    await client.connect(borrowed(transport), { timeout: ms });
    return client;
  };
  if (transport.hasPerRequestStream) {
    try {
      return await attempt(true, Math.min(timeout / 2, PROBE_MS));
    } catch (error) {
      if (error instanceof Error && codeOf(error.cause) === "needs_login") throw error.cause;
    }
  }
  try {
    return await attempt(false);
  } catch (error) {
    const isRefusal = error instanceof ProtocolError || (error instanceof HttpRefusal && error.status === 400);
    if (!isRefusal || transport.endReason) throw error;
    return attempt(true, Math.min(timeout / 2, PROBE_MS)).catch(() => Promise.reject(error));
  }
}

/** The transport, for a client that would start it again and close it when its handshake fails. */
function borrowed(transport: ServerTransport): Transport {
  const loan: Transport = {
    start: async () => {},
    close: async () => {},
    send: (message, options) => transport.send(message, options),
    setProtocolVersion: (version) => transport.setProtocolVersion?.(version),
    hasPerRequestStream: transport.hasPerRequestStream,
  };
  transport.onmessage = (message) => loan.onmessage?.(message);
  transport.onerror = (error) => loan.onerror?.(error);
  transport.onclose = () => loan.onclose?.();
  return loan;
}
