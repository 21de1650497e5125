import type { Socket } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { messageOf, type ServerMessage, type SessionClient } from "@covey/contracts";
import { type SessionConnection, serveSession } from "../serve.js";
import { linesOf } from "./lines.js";

const MAX_MESSAGE_BYTES = 64 * 2 ** 20;
/** One that is further behind reads the rest from the store. */
const LAST_EVENTS_MS = 1000;
/** A wide fan-out streams thousands of deltas a second, and each write would wake the other process. */
const GATHER_MS = 15;

/** One front end on a session's socket. Each line is a message in JSON. */
export class Guest {
  isPerson = false;
  readonly #socket: Socket;
  readonly #connection: SessionConnection;

  constructor(client: SessionClient, socket: Socket, isTask: boolean) {
    this.#socket = socket;
    const send = (message: ServerMessage): Promise<void> =>
      this.#send(message.type === "attached" ? { ...message, isTask } : message);
    this.#connection = serveSession(client, send, { isOwner: true });
  }

  async serve(): Promise<void> {
    try {
      for await (const line of linesOf(this.#socket, MAX_MESSAGE_BYTES)) if (line.trim()) this.#receive(line);
    } catch (error) {
      await Promise.race([this.#refuse(messageOf(error)), sleep(LAST_EVENTS_MS, undefined, { ref: false })]);
    }
    this.drop();
  }

  drop(): void {
    this.#connection.close();
    this.#socket.destroy();
  }

  async end(): Promise<void> {
    const flushed = this.#connection.drained().then(() => new Promise<void>((done) => this.#socket.end(done)));
    await Promise.race([flushed, sleep(LAST_EVENTS_MS, undefined, { ref: false })]);
    this.drop();
  }

  #receive(line: string): void {
    let message: { type?: unknown; fromNow?: unknown } | null;
    try {
      message = JSON.parse(line);
    } catch {
      return void this.#refuse("The message is not JSON.");
    }
    if (message?.type === "attach") this.isPerson = message.fromNow === true;
    void this.#connection.receive(message);
  }

  async #refuse(message: string): Promise<void> {
    await this.#send({ type: "error", code: "usage", message });
  }

  /** Waits only if the socket is full. The callback also comes when it has failed. */
  #send(message: ServerMessage): Promise<void> {
    const socket = this.#socket;
    const mayWait = message.type === "event" && message.event.type === "delta";
    if (mayWait && !socket.writableCorked) {
      socket.cork();
      setTimeout(() => socket.uncork(), GATHER_MS).unref();
    }
    return new Promise((resolve) => {
      const hasRoom = socket.write(`${JSON.stringify(message)}\n`, () => resolve());
      if (!mayWait || !hasRoom) socket.uncork();
      if (hasRoom) resolve();
    });
  }
}
