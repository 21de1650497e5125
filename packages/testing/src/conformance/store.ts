import assert from "node:assert/strict";
import type { Entry, Lease, LogRecord, Metadata, Store } from "@covey/contracts";
import { type Check, type Checks, type Open, suite } from "./check.js";

const SESSION = "aaaaaaaa-0000-4000-8000-000000000001";
const OTHER = "bbbbbbbb-0000-4000-8000-000000000002";
const BUSY = { code: "session_busy" };

function create(store: Store, id = SESSION, cwd = "/project", at = 1000): Promise<Lease> {
  return store.create({ id, cwd, at });
}

function created(agentId: string, parentId: string | null = null): LogRecord {
  const spec = {
    type: "root",
    description: "",
    model: { provider: "scripted", id: "model" },
    prompt: { system: "Be brief.", tools: [{ name: "Look", description: "Looks", inputSchema: { type: "object" } }] },
    ceiling: { allow: [], deny: [], readOnly: false, plan: false, sandboxed: false },
    cwd: "/project",
    extras: {},
  };
  return { agentId, seq: 1, key: "created", at: 1000, entry: { type: "created", parentId, spec } };
}

function note(agentId: string, seq: number, value: unknown = seq, at = 1000): LogRecord {
  const entry: Entry = { type: "note", name: "n", value };
  return { agentId, seq, key: `note-${seq}`, at, entry };
}

const checks: Checks<Store> = {
  async "gives back what was committed, in order and up to an entry"(store) {
    const lease = await create(store);
    const records = [created("a"), ...Array.from({ length: 11 }, (_, index) => note("a", index + 2))];
    await lease.commit(records.slice(0, 5));
    await lease.commit(records.slice(5));
    assert.deepEqual(await store.read(SESSION, "a"), records);
    assert.deepEqual(await store.read(SESSION, "a", 3), records.slice(0, 3));
    const page = await store.read(SESSION, "a", undefined, { after: 4, limit: 3 });
    assert.deepEqual(page, page[0]?.seq === 1 ? records : records.slice(4, 7));
  },
  async "reads a whole session in the order of its commits, if it has readSession"(store) {
    if (!store.readSession) return;
    const [lease, other] = [await create(store), await create(store, OTHER)];
    // Neither the agents' names nor the clock give this order.
    const records = [created("m"), created("a", "m"), note("a", 2, 0, 900), note("m", 2, 0, 800), note("a", 3, 0, 700)];
    await lease.commit(records.slice(0, 3));
    await other.commit([created("m")]);
    await lease.commit([note("a", 2, "repeated"), ...records.slice(3)]);
    await other.release();
    await store.remove(OTHER);
    assert.deepEqual(await store.readSession(SESSION), records);
    assert.deepEqual(await store.readSession(SESSION, { after: 2, limit: 2 }), records.slice(2, 4));
    assert.deepEqual(await store.readSession(SESSION, { after: 5 }), []);
    assert.deepEqual(await store.readSession(OTHER), []);
  },
  async "gives an agent's last snapshot until it has a later entry, if it has readSnapshots"(store) {
    if (!store.readSnapshots) return;
    const read = async (id: string, ...agents: string[]) =>
      (await store.readSnapshots?.(id, agents))?.sort((a, b) => a.agentId.localeCompare(b.agentId));
    const [lease, other] = [await create(store), await create(store, OTHER)];
    const ids = ["a", 'b "\\', "c"];
    for (const each of [lease, other]) await each.commit(ids.map((id) => created(id)));
    const snapshots = ids.map((agentId) => ({ agentId, seq: 1, text: `${agentId}\n{"🦆":"\\n"}` }));
    await lease.saveSnapshots?.(snapshots);
    assert.deepEqual(await read(SESSION, ...ids.slice(0, 2), "absent"), snapshots.slice(0, 2));
    assert.deepEqual(await read(OTHER, ...ids), []);

    await lease.commit([note("a", 2)]);
    assert.deepEqual(await read(SESSION, ...ids), snapshots.slice(1));
    const later = { agentId: "a", seq: 2, text: "later" };
    await lease.saveSnapshots?.([later]);
    assert.deepEqual(await read(SESSION, "a"), [later]);

    await Promise.all([lease.release(), other.release()]);
    await assert.rejects(async () => lease.saveSnapshots?.([later]), BUSY);
    await Promise.all([store.remove(SESSION), store.remove(OTHER)]);
    await (await create(store)).commit(ids.map((id) => created(id)));
    assert.deepEqual(await read(SESSION, ...ids), []);
  },
  async "keeps any text as it is"(store) {
    const records = [created("a"), note("a", 2, ["nul \0 quote ' \" 🦆 half \ud83d \r\n", "x".repeat(1 << 20)])];
    await (await create(store)).commit(records);
    assert.deepEqual(await store.read(SESSION, "a"), records);
  },
  async "is not changed through a value that was committed"(store) {
    const value = { count: 1 };
    await (await create(store)).commit([created("a"), note("a", 2, value)]);
    value.count = 2;
    assert.deepEqual((await store.read(SESSION, "a"))[1], note("a", 2, { count: 1 }));
  },
  async "lists agents in order of creation"(store) {
    const lease = await create(store);
    await lease.commit([created("m"), created("z", "m")]);
    await lease.commit([created("a", "z"), note("m", 2)]);
    assert.deepEqual(await store.agentIds(SESSION), ["m", "z", "a"]);
  },
  async "skips a record whose key is already in the log"(store) {
    const lease = await create(store);
    await lease.commit([created("a"), note("a", 2, "first")]);
    await lease.commit([note("a", 2, "again"), note("a", 3)]);
    assert.deepEqual(await store.read(SESSION, "a"), [created("a"), note("a", 2, "first"), note("a", 3)]);
  },
  async "stores all of a commit or none"(store) {
    const lease = await create(store);
    await lease.commit([created("a"), note("a", 2)]);
    const clash = { ...note("a", 2), key: "another" };
    await assert.rejects(lease.commit([created("b", "a"), note("a", 3), clash]), { code: "store" });
    assert.deepEqual(await store.agentIds(SESSION), ["a"]);
    assert.equal((await store.read(SESSION, "a")).length, 2);
    if (store.readSession) assert.equal((await store.readSession(SESSION)).length, 2);
  },
  async "keeps sessions apart"(store) {
    await (await create(store)).commit([created("a"), note("a", 2, "mine")]);
    await (await create(store, OTHER)).commit([created("a"), note("a", 2, "theirs")]);
    assert.deepEqual((await store.read(SESSION, "a"))[1], note("a", 2, "mine"));
    assert.deepEqual((await store.read(OTHER, "a"))[1], note("a", 2, "theirs"));
  },
  async "refuses an id that is taken"(store) {
    await (await create(store)).release();
    await assert.rejects(create(store), { code: "session_exists" });
  },
  async "has one leaseholder at a time"(store) {
    const lease = await create(store);
    assert.equal((await store.find(SESSION))?.live, true);
    await assert.rejects(store.acquire(SESSION), BUSY);
    await lease.release();
    assert.equal((await store.find(SESSION))?.live, false);
    await (await store.acquire(SESSION)).commit([created("a")]);
  },
  async "lets a former holder neither write nor free the session"(store) {
    const former = await create(store);
    await former.release();
    await store.acquire(SESSION);
    await assert.rejects(former.commit([created("a")]), BUSY);
    await former.release();
    await assert.rejects(store.acquire(SESSION), BUSY);
    assert.deepEqual(await store.agentIds(SESSION), []);
  },
  async "describes a session, with its title and the time of its last entry"(store) {
    const lease = await create(store);
    await lease.setTitle("Survey");
    await lease.commit([created("a"), note("a", 2, 0, 5000)]);
    const info = { id: SESSION, cwd: "/project", title: "Survey", createdAt: 1000, updatedAt: 5000, live: true };
    assert.deepEqual(await store.find(SESSION), info);
  },
  async "lists the most recently updated first, and filters"(store) {
    const ids = async (filter?: Parameters<Store["list"]>[0]): Promise<string[]> =>
      (await store.list(filter)).map(({ id }) => id);
    const older = await create(store);
    await create(store, OTHER, "/elsewhere", 2000);
    assert.deepEqual(await ids(), [OTHER, SESSION]);
    await older.commit([created("a"), note("a", 2, 0, 3000)]);
    assert.deepEqual(await ids({ limit: 1 }), [SESSION]);
    assert.deepEqual(await ids({ cwd: "/elsewhere" }), [OTHER]);
    assert.deepEqual(await ids({ idPrefix: "aaa" }), [SESSION]);
    assert.deepEqual(await ids({ idPrefix: "%" }), []);
  },
  async "keeps a session's metadata as it was given, if it keeps any"(store) {
    const metadata = { user: "ann", "a.b' \"%": "nul \0 quote ' \" \\ 🦆 half \ud83d", empty: "" };
    const given = { ...metadata };
    await (await store.create({ id: SESSION, cwd: "/project", at: 1000, metadata: given })).release();
    if (!(await store.find(SESSION))?.metadata) return;
    given.user = "bob";
    assert.deepEqual((await store.find(SESSION))?.metadata, metadata);
    assert.deepEqual((await store.list({ metadata }))[0]?.metadata, metadata);
    await store.remove(SESSION);
    await store.create({ id: SESSION, cwd: "/project", at: 1000, metadata: {} });
    assert.equal((await store.find(SESSION))?.metadata, undefined);
    assert.deepEqual(await store.list({ metadata: { user: "ann" } }), []);
  },
  async "lists by metadata before it applies the limit, if it keeps any"(store) {
    const made: (Metadata | undefined)[] = [
      { user: "ann", app: "x" },
      { user: "ann", app: "y" },
      { user: "Ann" },
      undefined,
    ];
    for (const [at, metadata] of made.entries()) await store.create({ id: `s${at}`, cwd: "/project", at, metadata });
    if (!(await store.find("s0"))?.metadata) return;
    const ids = async (metadata: Metadata, limit?: number): Promise<string[]> =>
      (await store.list({ metadata, limit })).map(({ id }) => id);
    assert.deepEqual(await ids({ user: "ann" }), ["s1", "s0"]);
    assert.deepEqual(await ids({ user: "ann" }, 1), ["s1"]);
    assert.deepEqual(await ids({ user: "ann", app: "x" }), ["s0"]);
    assert.deepEqual(await ids({}), ["s3", "s2", "s1", "s0"]);
    for (const user of ["", "a%", "an", "x"]) assert.deepEqual(await ids({ user }), []);
  },
  async "removes a session, unless it is live"(store) {
    const lease = await create(store);
    await lease.commit([created("a")]);
    await assert.rejects(store.remove(SESSION), BUSY);
    await lease.release();
    await store.remove(SESSION);
    assert.equal(await store.find(SESSION), undefined);
    await create(store);
    assert.deepEqual(await store.read(SESSION, "a"), []);
  },
  async "lists a session that was released as unfinished until it is released again, if it has unfinished"(store) {
    const ids = async (): Promise<string[] | undefined> => (await store.unfinished?.())?.map(({ id }) => id);
    if (!store.unfinished) return;
    await (await create(store)).release({ unfinished: true });
    await (await create(store, OTHER)).release();
    assert.deepEqual(await ids(), [SESSION]);
    const lease = await store.acquire(SESSION);
    assert.deepEqual(await ids(), []);
    await lease.release();
    assert.deepEqual(await ids(), []);
  },
  async "carries messages to a session's subscribers, if it has channels"({ channels }) {
    if (!channels) return;
    const heard = new Promise((resolve, reject) => {
      const publish = () => channels.publish(OTHER, "theirs").then(() => channels.publish(SESSION, "🦆".repeat(9000)));
      channels.subscribe(SESSION, resolve).then(publish).catch(reject);
    });
    assert.equal(await heard, "🦆".repeat(9000));
  },
  async "has nothing for an unknown session"(store) {
    assert.equal(await store.find(SESSION), undefined);
    assert.deepEqual(await store.agentIds(SESSION), []);
    assert.deepEqual(await store.read(SESSION, "a"), []);
    await assert.rejects(store.acquire(SESSION), { code: "session_not_found" });
    await store.remove(SESSION);
  },
};

/** `open` gives an empty store, which each check closes. */
export function storeConformance(open: Open<Store>): Check[] {
  return suite(checks, open, (store) => store.close());
}
