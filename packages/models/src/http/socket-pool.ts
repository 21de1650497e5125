import type { Socket } from "node:net";
import type { ConnectionOptions } from "node:tls";
import { connectTimeout, SOCKET_TIMEOUT_MS } from "./send.js";

/** All sockets read into this, since what is read is parsed at once. */
const READ_BUFFER = Buffer.allocUnsafeSlow(64 * 1024);
/** Probes keep a router from forgetting a connection while the model thinks. */
const PROBE_AFTER_MS = 1000;
const SWEEP_MS = 1000;

export interface SocketUser {
  /** The first `length` bytes are new. They are overwritten once this returns. */
  read(bytes: Buffer, length: number): void;
  /** With no error if the server closed the connection in good order. */
  closed(error?: Error): void;
}

export interface Connection {
  readonly socket: Socket;
  /** Undefined while it is idle, and once it is closed. */
  user: SocketUser | undefined;
  /** By the wall clock, which goes on while the machine sleeps. 0 until it has first been idle. */
  idleUntil: number;
}

/** The connections to one server. Every one is kept for a fan-out's next step, but none keeps the process alive when idle. */
export class SocketPool {
  readonly #url: URL;
  #idle: Connection[] = [];
  #sweeper: NodeJS.Timeout | undefined;
  #tlsSession: Buffer | undefined;

  constructor(url: URL) {
    this.#url = url;
  }

  /** `host` is the request's Host header, for which the certificate must be. */
  take(user: SocketUser, host: string): Connection {
    const now = Date.now();
    let connection = this.#idle.pop();
    while (connection && !keepIfFresh(connection, now)) connection = this.#idle.pop();
    connection?.socket.ref();
    connection ??= this.#connect(host);
    connection.user = user;
    return connection;
  }

  /** Keeps the connection for up to `idleMs`, or closes it. */
  release(connection: Connection, idleMs: number): void {
    connection.user = undefined;
    if (idleMs <= 0) {
      connection.socket.destroy();
      return;
    }
    connection.socket.unref();
    connection.idleUntil = Date.now() + Math.min(idleMs, SOCKET_TIMEOUT_MS);
    this.#idle.push(connection);
    this.#sweeper ??= setInterval(() => this.#sweep(), SWEEP_MS).unref();
  }

  #sweep(): void {
    const now = Date.now();
    this.#idle = this.#idle.filter((connection) => keepIfFresh(connection, now));
    if (this.#idle.length > 0) return;
    clearInterval(this.#sweeper);
    this.#sweeper = undefined;
  }

  #connect(host: string): Connection {
    const socket = this.#open(host, (length) => {
      // What comes unasked, such as a 408, must not be taken for the next response.
      if (connection.user) connection.user.read(READ_BUFFER, length);
      else socket.destroy();
      return true;
    });
    const connection: Connection = { socket, user: undefined, idleUntil: 0 };
    const timer = setTimeout(() => socket.destroy(connectTimeout()), SOCKET_TIMEOUT_MS).unref();
    const close = (error?: Error): void => {
      clearTimeout(timer);
      socket.destroy();
      connection.user?.closed(error);
    };
    socket.on("connect", () => {
      clearTimeout(timer);
      socket.setNoDelay(true).setKeepAlive(true, PROBE_AFTER_MS);
    });
    socket.on("end", close).on("error", close);
    return connection;
  }

  #open(hostHeader: string, callback: (length: number) => boolean): Socket {
    const net = process.getBuiltinModule("node:net");
    const { protocol, hostname, port } = this.#url;
    const secure = protocol === "https:";
    const options = {
      host: unbracketed(hostname),
      port: Number(port || (secure ? 443 : 80)),
      onread: { buffer: READ_BUFFER, callback },
    };
    if (!secure) return net.connect(options);
    const name = unbracketed(hostHeader.replace(/:\d*$/, ""));
    const tls: ConnectionOptions = { ...options, servername: net.isIP(name) ? "" : name, session: this.#tlsSession };
    return process
      .getBuiltinModule("node:tls")
      .connect(tls)
      .on("session", (session: Buffer) => {
        this.#tlsSession = session;
      })
      .on("error", () => {
        this.#tlsSession = undefined;
      });
  }
}

/** Closes a connection that has been idle too long. */
function keepIfFresh({ socket, idleUntil }: Connection, now: number): boolean {
  if (idleUntil <= now) socket.destroy();
  return !socket.destroyed;
}

function unbracketed(host: string): string {
  return host.replace(/^\[(.*)\]$/, "$1");
}
