import {
  type AgentSpec,
  CoveyError,
  type Entry,
  type LogRecord,
  type Plugin,
  type Store,
  textOf,
} from "@covey/contracts";
import { apply, fold } from "../kernel/fold.js";
import type { State } from "../kernel/state.js";
import { replacing } from "../plugins/remote/paths.js";
import type { Checkout } from "../plugins/remote/ports.js";
import type { FromWorker, RunManifest } from "../plugins/remote/protocol.js";
import { ROOT_ID } from "../runtime/drafts.js";
import type { Link } from "./link.js";
import { copiesIn, type PathMap } from "./path-map.js";

/** The logs of a session of two: the child as it is on this worker, and a root that stands in for its parent. */
export function logsHere(
  manifest: RunManifest,
  link: Link,
  spec: AgentSpec,
  pathMap: PathMap,
  plugins: readonly Plugin[],
): [LogRecord[], LogRecord[]] {
  const unmirrored = plugins.flatMap(({ notes = [] }) => notes).filter(({ mirror }) => !mirror);
  const child = [...manifest.log, ...link.records].flatMap((record): LogRecord[] => {
    const { entry } = record;
    if (entry.type === "changed" || (entry.type === "note" && unmirrored.some((note) => note.covers(entry.name))))
      return [];
    if (entry.type !== "created") return [{ ...record, entry: pathMap.entryHere(entry) }];
    const notes = Object.entries(entry.notes ?? {}).map(([name, value]) => [pathMap.noteHere(name), value]);
    return [{ ...record, entry: { ...entry, parentId: ROOT_ID, spec, notes: Object.fromEntries(notes) } }];
  });
  const rootSpec = { ...spec, type: "root", mode: manifest.terms.mode, maxTurns: undefined, extras: {} };
  const created: Entry = { type: "created", parentId: null, spec: rootSpec };
  const conversation = manifest.inherited.filter(({ entry }) => !["created", "job", "stop"].includes(entry.type));
  const root = [{ seq: 1, key: "#1", at: 0, entry: created }, ...conversation.map(withoutSpec)];
  return [root.map((record) => ({ ...record, agentId: ROOT_ID })), child];
}

/** The log of the child whose answer may be reused, as if that one had worked in this copy. */
export function earlierHere(
  { earlier = [] }: RunManifest,
  { root }: Checkout,
  specHere: (spec: AgentSpec) => AgentSpec,
): LogRecord[] {
  return replacing(earlier, copiesIn(earlier), root).map((record) => {
    const { entry } = record;
    return entry.type === "created" ? { ...record, entry: { ...entry, spec: specHere(entry.spec) } } : record;
  });
}

/** Of a change to the parent, a fork inherits only that a new prompt dropped the reasoning before it. */
function withoutSpec(record: LogRecord): LogRecord {
  const { entry } = record;
  return entry.type === "changed"
    ? { ...record, entry: { ...entry, spec: entry.spec.prompt ? { prompt: entry.spec.prompt } : {} } }
    : record;
}

/** A store whose commits go to the remote run's channel, each with the files as they are after it. */
export function channelStore(
  [root, child]: [LogRecord[], LogRecord[]],
  earlier: LogRecord[],
  link: Link,
  copy: Checkout,
): Store {
  const childId = child[0]?.agentId ?? "";
  const outbox = new Outbox(fold(child), copy);
  const nothing = async (): Promise<void> => {};
  async function commit(records: readonly LogRecord[]): Promise<void> {
    const own = records.filter(({ agentId }) => agentId === childId);
    const reports = records.flatMap(reportIn);
    if (own.length + reports.length > 0) await link.commit(async () => [...reports, ...(await outbox.itemsFor(own))]);
    for (const record of records) (record.agentId === childId ? child : root).push(record);
  }
  return {
    acquire: async () => ({ commit, setTitle: nothing, release: nothing }),
    agentIds: async () => [ROOT_ID, childId],
    read: async (_sessionId, agentId, upTo = Number.POSITIVE_INFINITY) =>
      ([child, earlier].find((log) => log[0]?.agentId === agentId) ?? root).filter(({ seq }) => seq <= upTo),
    create: () => Promise.reject(new CoveyError("A worker starts no sessions.")),
    find: async () => undefined,
    list: async () => [],
    remove: nothing,
    close: nothing,
  };
}

function reportIn({ agentId, entry }: LogRecord): FromWorker[] {
  const isReport = agentId === ROOT_ID && entry.type === "mail" && entry.mail.kind === "report";
  return isReport ? [{ kind: "report", id: entry.mail.id, text: textOf(entry.mail.content) }] : [];
}

class Outbox {
  /** The child as of the last commit. */
  readonly #state: State;
  readonly #copy: Checkout;
  #hasWritten = false;

  constructor(state: State, copy: Checkout) {
    this.#state = state;
    this.#copy = copy;
  }

  async itemsFor(records: readonly LogRecord[]): Promise<FromWorker[]> {
    const items: FromWorker[] = [];
    let mayHaveChanged = false;
    for (const record of records) {
      mayHaveChanged ||= this.#endsWriting(record.entry);
      // The parent's copy of the inbox may hold mail that has not come here yet.
      const only = record.entry.type === "delivered" ? [...this.#state.inbox.keys()] : undefined;
      items.push({ kind: "record", record: only ? { ...record, entry: { type: "delivered", only } } : record });
      apply(this.#state, record);
    }
    const parcel = mayHaveChanged ? await this.#copy.checkpoint() : undefined;
    return parcel === undefined ? items : [{ kind: "checkpoint", parcel }, ...items];
  }

  #endsWriting(entry: Entry): boolean {
    this.#hasWritten ||= entry.type === "intent";
    if (entry.type === "result") return this.#state.open.get(entry.callId)?.started === true;
    return this.#hasWritten && (entry.type === "settled" || (entry.type === "mail" && entry.mail.kind === "notice"));
  }
}
