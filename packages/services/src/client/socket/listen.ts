import { once } from "node:events";
import { chmodSync, mkdirSync, rmSync } from "node:fs";
import { createServer } from "node:net";
import { dirname } from "node:path";
import type { SessionClient } from "@covey/contracts";
import { runFiles } from "@covey/internal/run-files";
import { withAddress } from "./address.js";
import type { Guest } from "./guest.js";

export interface SessionSocket {
  /** Whether a front end that shows the session to a person is attached. One that reads its history does not count. */
  readonly isAttended: boolean;
  /** Ends the connections that read its history, since the task is done. */
  endTask(): void;
  /** Takes no more connections, and gives those that it has a moment to hear the last events. */
  close(): Promise<void>;
}

/** Lets the user's other processes attach to an open session. With `isTask`, readers wait for `endTask` or `close`. */
export async function listenForClients(
  client: SessionClient,
  { coveyHome, isTask = false }: { coveyHome: string; isTask?: boolean },
): Promise<SessionSocket> {
  const path = runFiles(coveyHome, client.state.id).socket;
  const guests = new Set<Guest>();
  let closing: Promise<unknown> | undefined;
  const server = createServer(async (socket) => {
    socket.on("error", () => {});
    const guest = new (await import("./guest.js")).Guest(client, socket, isTask);
    // `close` has passed it over, and it would wait for ever.
    if (closing) return guest.drop();
    guests.add(guest);
    await guest.serve();
    guests.delete(guest);
  });
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  chmodSync(dirname(path), 0o700);
  // This process holds the session's lease, so a socket that is there is a dead one's.
  rmSync(path, { force: true });
  await withAddress(path, (address) => once(server.listen(address), "listening"));
  chmodSync(path, 0o600);
  // Accepting can fail for want of file descriptors. The front end then sees that, and the session goes on.
  server.on("error", () => {});

  return {
    get isAttended() {
      return [...guests].some((guest) => guest.isPerson);
    },
    endTask() {
      isTask = false;
      for (const guest of guests) if (!guest.isPerson) guest.drop();
    },
    async close() {
      if (!closing) {
        rmSync(path, { force: true });
        server.close();
        closing = Promise.all([...guests].map((guest) => guest.end()));
      }
      await closing;
    },
  };
}
