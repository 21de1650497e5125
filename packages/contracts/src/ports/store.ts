import type { LogRecord } from "../log.js";

/** A stored session, without its logs. */
export interface SessionInfo {
  id: string;
  cwd: string;
  title: string;
  createdAt: number;
  updatedAt: number;
  /** Whether a process holds its lease. */
  live: boolean;
  /** What the app gave it when it was made. It never changes. */
  metadata?: Record<string, string>;
}

/** What an ended child's log added up to at its entry `seq`. It saves reading the log, and may be dropped at any time. */
export interface Snapshot {
  agentId: string;
  seq: number;
  /** Well-formed, with no NUL. Only Covey reads it. It holds the child's answer, so guard it as the log. */
  text: string;
}

/** The sole right to write to a session. Its epoch is checked on each write. */
export interface Lease {
  /** Stores all the records or none. Rejects with code `store` on a fault, or `session_busy` if the lease was lost. */
  commit(records: readonly LogRecord[]): Promise<void>;
  /** Each replaces its agent's earlier one. Its entries are committed already. See `Store.readSnapshots`. */
  saveSnapshots?(snapshots: readonly Snapshot[]): Promise<void>;
  setTitle(title: string): Promise<void>;
  /** `unfinished`: agents were cut short, and could go on with no word from a person. */
  release(options?: { unfinished?: boolean }): Promise<void>;
}

/** Messages about a session, between the processes that share a store. None is stored, and one may be lost or repeated. */
export interface Channels {
  publish(sessionId: string, message: string): Promise<void>;
  /** Resolves, once it hears what is published, with the function that ends this. */
  subscribe(sessionId: string, listener: (message: string) => void): Promise<() => void>;
}

/** Where sessions' logs are kept. `storeConformance` of `@covey/testing` checks one. */
export interface Store {
  /** Rejects with code `session_exists` if the id is taken. */
  create(session: { id: string; cwd: string; at: number; metadata?: Record<string, string> }): Promise<Lease>;
  /** Rejects with code `session_busy` while a live process holds it; a dead one's lease is taken over at once. */
  acquire(sessionId: string): Promise<Lease>;
  find(sessionId: string): Promise<SessionInfo | undefined>;
  /** Most recently updated first. Each pair in `metadata` must match. */
  list(filter?: {
    cwd?: string;
    idPrefix?: string;
    metadata?: Record<string, string>;
    limit?: number;
  }): Promise<SessionInfo[]>;
  /** In order of creation, so a parent comes before its children. */
  agentIds(sessionId: string): Promise<string[]>;
  /**
   * In order, up to and with the entry `upTo`. `page` asks for only the first `limit` that follow the entry `after`.
   * A store may ignore `page`. A long log is then read whole.
   */
  read(
    sessionId: string,
    agentId: string,
    upTo?: number,
    page?: { after: number; limit: number },
  ): Promise<LogRecord[]>;
  /**
   * The entries of all the session's agents in the order of their commits, skipping the first `after`.
   * A store may leave this out. Front ends then read agent by agent, and their cursors grow with the number of agents.
   */
  readSession?(sessionId: string, range?: { after?: number; limit?: number }): Promise<LogRecord[]>;
  /**
   * The snapshots of those of these agents that have one, and no entry after it, in any order.
   * A store may leave this out, with `Lease.saveSnapshots`. A resume then reads every ended child's log.
   */
  readSnapshots?(sessionId: string, agentIds: readonly string[]): Promise<Snapshot[]>;
  /**
   * The sessions that no process holds, and whose last holder died or released them as `unfinished`.
   * Without it, `recover` reads the logs of all the sessions of its folder.
   */
  unfinished?(): Promise<SessionInfo[]>;
  /** Without these, other processes follow a live session by polling, get no deltas, and cannot answer it. */
  readonly channels?: Channels;
  /** Rejects with code `session_busy` if it is live. */
  remove(sessionId: string): Promise<void>;
  close(): Promise<void>;
}
