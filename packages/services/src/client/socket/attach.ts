import { once } from "node:events";
import { connect } from "node:net";
import { type ClientEvent, CoveyError, codeOf, messageOf, type SessionClient } from "@covey/contracts";
import { onAbort } from "@covey/internal";
import { runFiles } from "@covey/internal/run-files";
import { openSpillFile } from "@covey/internal/spill-file";
import { RemoteSession, type Start } from "../remote-client.js";
import { withAddress } from "./address.js";
import { linesOf } from "./lines.js";

const PATIENCE_MS = 10_000;

export interface AttachedSession extends SessionClient {
  /** Leaves the session, which goes on. `request("close")` would end it for everyone. */
  leave(): void;
}

/**
 * A live session of another process, from now on. Nothing if no process listens for it. The last event is `closed`,
 * also when that process dies. Events wait for the first listener. `agents: "running"` leaves the ended children out of
 * the state, for a quick look.
 */
export async function attachToSession(
  coveyHome: string,
  sessionId: string,
  { timeoutMs, agents }: { timeoutMs?: number; agents?: "running" } = {},
): Promise<AttachedSession | undefined> {
  const remote = await dial(coveyHome, sessionId, { fromNow: true, ...(agents && { agents }) }, timeoutMs);
  if (!remote) return undefined;
  const listeners = new Set<(event: ClientEvent) => void>();
  let early: ClientEvent[] | undefined = [];
  let hasClosed = false;
  const emit = (event: ClientEvent): void => {
    if (hasClosed) return;
    hasClosed = event.type === "closed";
    early?.push(event);
    for (const listener of listeners) listener(event);
  };
  const pump = async (): Promise<void> => {
    for await (const event of remote.events()) emit(event);
  };
  pump()
    .catch((error) => emit({ type: "fatal", message: messageOf(error) }))
    .finally(() => emit({ type: "closed" }));

  return {
    state: remote.state,
    agent: remote.agent,
    request: (method, params) => remote.request(method, params),
    leave: () => remote.close(),
    on(listener) {
      const missed = early ?? [];
      early = undefined;
      listeners.add(listener);
      for (const event of missed) listener(event);
      return () => void listeners.delete(listener);
    },
    async *follow({ after, signal } = {}) {
      const reader = await dial(coveyHome, sessionId, { after });
      if (!reader) throw new CoveyError("The session's process has ended.", { code: "closed" });
      const cancel = signal && onAbort(signal, () => reader.close());
      try {
        yield* reader.events();
      } finally {
        cancel?.();
      }
    },
  };
}

export async function dial(
  coveyHome: string,
  sessionId: string,
  start: Start,
  timeoutMs = PATIENCE_MS,
): Promise<RemoteSession | undefined> {
  const socket = await withAddress(runFiles(coveyHome, sessionId).socket, async (address) => {
    const opened = connect(address).on("error", () => {});
    return once(opened, "connect").then(
      () => opened,
      (error) => (["ENOENT", "ECONNREFUSED"].includes(error.code) ? undefined : Promise.reject(error)),
    );
  });
  if (!socket) return undefined;
  async function* parsed(lines: AsyncIterable<string>): AsyncGenerator<unknown> {
    for await (const line of lines) {
      timer.refresh();
      yield JSON.parse(line);
    }
  }
  let isSilent = false;
  const timer = setTimeout(() => {
    isSilent = true;
    socket.destroy();
  }, timeoutMs);
  const send = (message: unknown): void => void socket.write(`${JSON.stringify(message)}\n`);
  try {
    return await RemoteSession.attach(
      { send, messages: parsed(linesOf(socket)), close: () => socket.destroy() },
      start,
      openSpillFile(),
    );
  } catch (error) {
    const advice = "It may be suspended, as by Ctrl-Z.";
    if (isSilent)
      throw new CoveyError(`The process of session ${sessionId} does not answer. ${advice}`, { code: "silent" });
    if (codeOf(error) === "closed") return undefined;
    throw error;
  } finally {
    clearTimeout(timer);
  }
}
