import { spawn } from "node:child_process";
import { once } from "node:events";
import { expect, onTestFinished, test, vi } from "vitest";
import { createPostgresStore } from "../src/index.js";
import { MIGRATIONS, migrate } from "../src/migrations.js";
import { newSchema, TestServer } from "./server.js";

const server = TestServer.forFile();
const SESSION = { id: "s", cwd: "/", at: 1 };
const BUSY = { code: "session_busy" };
const soon = (check) => vi.waitFor(check, 30_000);

function open(schema: string, more = {}) {
  const store = createPostgresStore({ url: server.url(), schema, ...more });
  onTestFinished(() => store.close());
  return store;
}

function note(seq: number, value: unknown = seq, key = `#${seq}`) {
  return { agentId: "a", seq, key, at: seq, entry: { type: "note" as const, name: "n", value } };
}

/** A process that holds the session, and commits when it is sent a line. */
async function holder(schema: string, timeoutMs = 30_000) {
  const code = `import { createPostgresStore } from ${JSON.stringify(new URL("../dist/index.js", import.meta.url).href)};
    const lease = await createPostgresStore(${JSON.stringify({ url: server.url(), schema, timeoutMs })}).create(${JSON.stringify(SESSION)});
    console.log("held");
    process.stdin.on("data", () => lease.commit([${JSON.stringify(note(1, "late"))}]).then(() => "stored", (e) => e.code).then(console.log));`;
  const child = spawn(process.execPath, ["--input-type=module", "-e", code], {
    env: {},
    stdio: ["pipe", "pipe", "inherit"],
  });
  onTestFinished(() => void child.kill("SIGKILL"));
  await once(child.stdout, "data");
  return child;
}

test("a killed process's session is unfinished, and is taken over without a wait for the time limit", async () => {
  const schema = newSchema();
  const [child, store] = [await holder(schema, 3_600_000), open(schema)];
  await expect(store.acquire("s")).rejects.toMatchObject(BUSY);
  expect(await store.unfinished()).toEqual([]);
  child.kill("SIGKILL");
  await soon(async () => expect(await store.unfinished()).toMatchObject([{ id: "s", live: false }]));
  await (await store.acquire("s")).release();
  expect(await store.unfinished()).toEqual([]);
  await (await store.acquire("s")).release({ unfinished: true });
  expect(await store.unfinished()).toHaveLength(1);
});

test("a frozen process loses its session, and can write nothing when it wakes", async () => {
  const schema = newSchema();
  const [child, store] = [await holder(schema, 1000), open(schema)];
  child.kill("SIGSTOP");
  const lease = await soon(() => store.acquire("s"));
  child.kill("SIGCONT");
  child.stdin.write("\n");
  expect(String(await once(child.stdout, "data"))).toBe("session_busy\n");
  await lease.commit([note(1)]);
  expect(await store.read("s", "a")).toEqual([note(1)]);
});

test("a process that leaves its store open still ends", async () => {
  const child = await holder(newSchema());
  child.stdin.end();
  expect(await once(child, "exit")).toEqual([0, null]);
});

test("of replicas that start together, each can migrate and one gets a session", async () => {
  const schema = newSchema();
  const stores = Array.from({ length: 6 }, () => open(schema));
  const outcomes = async (take) => {
    const all = await Promise.allSettled(stores.map(take));
    await Promise.all(all.map((each) => each.value?.release()));
    return all.map((each) => each.reason?.code ?? "held").sort();
  };
  expect(await outcomes((store) => store.create(SESSION))).toEqual(["held", ...Array(5).fill("session_exists")]);
  for (let round = 0; round < 10; round++)
    expect(await outcomes((store) => store.acquire("s"))).toEqual(["held", ...Array(5).fill("session_busy")]);
});

test("a database with unusual defaults works", async () => {
  await server.query("CREATE DATABASE odd");
  const defaults = [
    "default_transaction_isolation = serializable",
    "standard_conforming_strings = off",
    "search_path = ''",
  ];
  for (const each of defaults) await server.query(`ALTER DATABASE odd SET ${each}`);
  const write = async (id: string) => {
    const store = open("covey", { url: server.url({ database: "odd" }) });
    const [lease, notes] = [await store.create({ ...SESSION, id }), [1, 2, 3, 4, 5].map((seq) => note(seq, "\\ \0 '"))];
    for (const each of notes) await lease.commit([each]);
    expect(await store.read(id, "a")).toEqual(notes);
  };
  await Promise.all(["a", "b", "c", "d", "e"].map(write));
});

test("a commit, a lease and a subscription outlast a crash of the server", async () => {
  const schema = newSchema();
  const [store, other] = [open(schema), open(schema)];
  const lease = await store.create(SESSION);
  const heard = [];
  await store.channels.subscribe("s", (message) => heard.push(message));
  await lease.commit([note(1)]);
  await server.stop();
  const committed = lease.commit([note(2)]);
  await server.start();
  await committed;
  expect(await other.readSession("s")).toEqual([note(1), note(2)]);
  await soon(async () => {
    await other.channels.publish("s", "back");
    expect(heard).toContain("back");
  });
  await expect(other.acquire("s")).rejects.toMatchObject(BUSY);
});

test("connections that are cut again and again lose and repeat no entry", async () => {
  const store = open(newSchema());
  const lease = await store.create(SESSION);
  const notes = Array.from({ length: 150 }, (_, index) => note(index + 1));
  const cuts = [];
  for (const each of notes) {
    if (each.seq % 10 === 0)
      cuts.push(
        server.query("SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE application_name = 'covey'"),
      );
    await lease.commit([each]);
  }
  await Promise.all(cuts);
  expect(await store.readSession("s")).toEqual(notes);
});

test("a session that was released during a long outage is free afterwards", async () => {
  const store = open(newSchema(), { timeoutMs: 300 });
  const lease = await store.create(SESSION);
  await server.stop();
  await expect(lease.commit([note(1)])).rejects.toMatchObject({
    code: "store",
    message: expect.stringMatching(/server is running/),
  });
  await expect(lease.release()).rejects.toMatchObject({ code: "store" });
  await server.start();
  await soon(() => store.acquire("s"));
});

test("messages of any size and text arrive whole, in their own session and schema alone", async () => {
  const schema = newSchema();
  const [one, two, apart] = [open(schema), open(schema), open(newSchema())];
  const heard = [];
  const cancel = await one.channels.subscribe("s", (message) => heard.push(message));
  const messages = ["", "abc".repeat(50_000), "🦆 \0 '".repeat(5000)];
  await apart.channels.publish("s", "another schema");
  await two.channels.publish("t", "another session");
  for (const message of messages) await two.channels.publish("s", message);
  await soon(() => expect(heard).toEqual(messages));
  cancel();
});

test("a long key, and metadata with any text, are kept", async () => {
  const store = open(newSchema());
  const metadata = { 'nul \0 "': "half \ud83d {a,b}" };
  const long = note(1, 1, Array.from({ length: 3000 }, (_, index) => index * 7919).join());
  await (await store.create({ ...SESSION, metadata })).commit([long, { ...long, seq: 2 }]);
  expect(await store.read("s", "a")).toEqual([long]);
  expect(await store.list({ metadata })).toMatchObject([{ metadata }]);
});

test("siblings' prompt is stored once and read by another process, and a damaged entry is named", async () => {
  const schema = newSchema();
  const prompt = { system: "Be brief.", tools: [] };
  const changed = (agentId) => ({ ...note(1), agentId, entry: { type: "changed", spec: { prompt } } });
  await (await open(schema).create(SESSION)).commit([changed("a"), changed("b")]);
  expect(await server.query(`SELECT hash FROM ${schema}.prompts`)).toHaveLength(1);
  expect(await open(schema).readSession("s")).toEqual([changed("a"), changed("b")]);
  await server.query(`DELETE FROM ${schema}.prompts`);
  await expect(open(schema).read("s", "b")).rejects.toThrow(
    /entry 1 of agent b cannot be read \(its prompt is missing/,
  );
});

test("migrations apply in order, whole or not at all, and a newer schema is refused", async () => {
  const schema = newSchema();
  await (await open(schema).create(SESSION)).release();
  const applied = () => "SELECT 1 / 0";
  const add = (name) => () => `ALTER TABLE ${schema}.sessions ADD ${name} text`;
  const run = (...later) =>
    server.connected((client) => migrate(client, `"${schema}"`, [...MIGRATIONS.map(() => applied), ...later]));
  await expect(run(add("x"), add("x"))).rejects.toThrow(/already exists/);
  expect(await open(schema).find("s")).toBeDefined();
  await run(add("x"), add("y"));
  expect(await server.query(`SELECT id, x, y FROM ${schema}.sessions`)).toEqual([{ id: "s", x: null, y: null }]);
  await expect(open(schema).find("s")).rejects.toThrow(`version ${MIGRATIONS.length + 2}, from a newer Covey`);
});

test("a schema of the first version keeps its sessions, and a role that had its tables can use snapshots", async () => {
  const schema = newSchema();
  await server.connected((client) => migrate(client, `"${schema}"`, MIGRATIONS.slice(0, 1)));
  const { entry } = note(1);
  await server.query(`
    INSERT INTO ${schema}.sessions (id, cwd, labels, created_at, updated_at, entries, unfinished) VALUES ('s', '/', '{}', 0, 0, 1, false);
    INSERT INTO ${schema}.entries VALUES (1, 1, 'a', 1, 'k', '', 0, '${JSON.stringify(entry)}');
    CREATE ROLE "Earlier app" LOGIN;
    GRANT USAGE ON SCHEMA ${schema} TO "Earlier app";
    GRANT SELECT, INSERT, UPDATE, DELETE ON ALL TABLES IN SCHEMA ${schema} TO "Earlier app"`);
  await open(schema).list();

  const store = open(schema, { url: server.url({ user: "Earlier app" }) });
  expect(await store.read("s", "a")).toEqual([{ agentId: "a", seq: 1, key: "k", at: 0, entry }]);
  const snapshot = { agentId: "a", seq: 1, text: "text" };
  await (await store.acquire("s")).saveSnapshots([snapshot]);
  expect(await store.readSnapshots("s", ["a"])).toEqual([snapshot]);
});

test("a user needs only a schema of their own, or rights to the tables of one that is up to date", async () => {
  await server.query("CREATE ROLE owner LOGIN; CREATE ROLE app LOGIN; CREATE SCHEMA mine AUTHORIZATION owner");
  const as = (user, schema) => open(schema, { url: server.url({ user }) });
  await expect(as("owner", "other").list()).rejects.toThrow(/right to create a schema/);
  await as("owner", "mine").list();
  await server.query(
    "GRANT USAGE ON SCHEMA mine TO app; GRANT SELECT, INSERT, UPDATE, DELETE ON ALL TABLES IN SCHEMA mine TO app",
  );
  await (await as("app", "mine").create(SESSION)).commit([note(1)]);
});

test("what cannot be used is named, without the password, and another program's tables are left alone", async () => {
  await server.query("CREATE DATABASE latin ENCODING 'LATIN1' TEMPLATE template0");
  await server.query("CREATE SCHEMA taken; CREATE TABLE taken.sessions (theirs text)");
  const fault = (url, schema = "covey") =>
    open(schema, { url })
      .list()
      .catch((error) => error.message);
  expect(await fault(server.url({ database: "latin" }))).toMatch(/encoding is LATIN1/);
  expect(await fault(server.url(), "taken")).toMatch(/a schema of its own/);
  expect(await server.query("SELECT tablename FROM pg_tables WHERE schemaname = 'taken'")).toHaveLength(1);
  const absent = await fault(server.url({ user: "covey:hunter2", database: "absent" }));
  expect(absent).toMatch(/Create that database/);
  expect(absent).not.toContain("hunter2");
});
