import {
  CoveyError,
  entrySchema,
  type Lease,
  type LogRecord,
  type SessionInfo,
  type Snapshot,
  type Store,
} from "@covey/contracts";
import { hasMetadata } from "@covey/internal";

interface Log {
  keys: Set<string>;
  /** By `seq`, as JSON, so that only what would survive a real store survives this one. */
  records: Map<number, string>;
}

interface StoredSession extends Omit<SessionInfo, "live"> {
  logs: Map<string, Log>;
  /** The same records, in the order of their commits. */
  committed: string[];
  snapshots: Map<string, Snapshot>;
  holder: Lease | undefined;
}

/** A store that keeps its sessions in memory, with the leases and all-or-nothing commits of a real one. */
export function memoryStore(): Store {
  const stored = new Map<string, StoredSession>();
  let closed = false;

  function sessions(): Map<string, StoredSession> {
    if (closed) throw new CoveyError("The store is closed.", { code: "store" });
    return stored;
  }

  return {
    async create({ id, cwd, at, metadata = {} }) {
      if (sessions().has(id)) throw new CoveyError(`The session ${id} already exists.`, { code: "session_exists" });
      const info = {
        id,
        cwd,
        title: "",
        createdAt: at,
        updatedAt: at,
        ...(Object.keys(metadata).length > 0 && { metadata: { ...metadata } }),
      };
      const session = { ...info, logs: new Map(), committed: [], snapshots: new Map(), holder: undefined };
      stored.set(id, session);
      return lease(session);
    },
    async acquire(id) {
      const session = sessions().get(id);
      if (!session) throw new CoveyError(`There is no session ${id}.`, { code: "session_not_found" });
      refuseIfLive(session);
      return lease(session);
    },
    async find(id) {
      const session = sessions().get(id);
      return session && infoOf(session);
    },
    async list({ cwd, idPrefix = "", metadata, limit } = {}) {
      return [...sessions().values()]
        .filter((session) => session.id.startsWith(idPrefix) && (cwd === undefined || session.cwd === cwd))
        .filter((session) => hasMetadata(session, metadata))
        .reverse()
        .sort((a, b) => b.updatedAt - a.updatedAt)
        .slice(0, limit)
        .map(infoOf);
    },
    agentIds: async (id) => [...(sessions().get(id)?.logs.keys() ?? [])],
    async read(id, agentId, upTo = Infinity, { after, limit } = { after: 0, limit: Infinity }) {
      return [...(sessions().get(id)?.logs.get(agentId)?.records ?? [])]
        .filter(([seq]) => seq > after && seq <= upTo)
        .sort(([a], [b]) => a - b)
        .slice(0, limit)
        .map(([, json]) => decode(json));
    },
    async readSession(id, { after = 0, limit = Infinity } = {}) {
      return (sessions().get(id)?.committed ?? []).slice(after, after + limit).map(decode);
    },
    async readSnapshots(id, agentIds) {
      const session = sessions().get(id);
      return agentIds.flatMap((agentId) => {
        const snapshot = session?.snapshots.get(agentId);
        return snapshot && snapshot.seq === session?.logs.get(agentId)?.records.size ? { ...snapshot } : [];
      });
    },
    async remove(id) {
      refuseIfLive(sessions().get(id));
      stored.delete(id);
    },
    async close() {
      for (const session of stored.values()) session.holder = undefined;
      closed = true;
    },
  };
}

function infoOf({
  logs: _logs,
  committed: _committed,
  snapshots: _snapshots,
  holder,
  ...info
}: StoredSession): SessionInfo {
  return { ...structuredClone(info), live: holder !== undefined };
}

function refuseIfLive(session: StoredSession | undefined): void {
  if (session?.holder) throw new CoveyError(`The session ${session.id} is in use.`, { code: "session_busy" });
}

function decode(json: string): LogRecord {
  const record: LogRecord = JSON.parse(json);
  return { ...record, entry: entrySchema.parse(record.entry) };
}

function lease(session: StoredSession): Lease {
  function requireHeld(): void {
    if (session.holder === self) return;
    throw new CoveyError(`The lease on the session ${session.id} was lost.`, { code: "session_busy" });
  }
  const self: Lease = {
    async commit(records) {
      requireHeld();
      commit(session, records);
    },
    async saveSnapshots(snapshots) {
      requireHeld();
      for (const snapshot of snapshots) session.snapshots.set(snapshot.agentId, { ...snapshot });
    },
    async setTitle(title) {
      requireHeld();
      session.title = title;
    },
    async release() {
      if (session.holder === self) session.holder = undefined;
    },
  };
  session.holder = self;
  return self;
}

/** Checks every record before it adds any, so that a refused commit leaves nothing behind. */
function commit(session: StoredSession, records: readonly LogRecord[]): void {
  const staged = new Map<string, Log>();
  const added: [LogRecord, string][] = [];
  for (const record of records) {
    const { agentId, key, seq } = record;
    const logs = [session.logs.get(agentId), staged.get(agentId)];
    if (logs.some((log) => log?.keys.has(key))) continue;
    if (logs.some((log) => log?.records.has(seq))) {
      throw new CoveyError(`The log of ${agentId} already has an entry ${seq}.`, { code: "store" });
    }
    const json = JSON.stringify(record);
    add(staged, record, json);
    added.push([record, json]);
  }
  for (const [record, json] of added) {
    add(session.logs, record, json);
    session.committed.push(json);
  }
  for (const { at } of records) session.updatedAt = Math.max(session.updatedAt, at);
}

function add(logs: Map<string, Log>, { agentId, key, seq }: LogRecord, json: string): void {
  const log = logs.get(agentId) ?? { keys: new Set(), records: new Map() };
  logs.set(agentId, log);
  log.keys.add(key);
  log.records.set(seq, json);
}
