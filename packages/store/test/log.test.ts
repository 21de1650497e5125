import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import type { LogRecord, Prompt } from "@covey/contracts";
import fc from "fast-check";
import { describe, expect, test, vi } from "vitest";
import { Connection } from "../src/connection.js";
import { created, fileIn, rawDatabase, record, storeIn, tempHome } from "./support.js";

const SESSION = { id: "s", cwd: "/work", at: 0 };

function promptOf([first]: LogRecord[]): Prompt | undefined {
  return first && "spec" in first.entry ? first.entry.spec.prompt : undefined;
}

test("reading a home with no store creates nothing", async () => {
  const home = tempHome();
  const store = storeIn(home);
  expect([await store.list(), await store.agentIds("s"), await store.read("s", "root")]).toEqual([[], [], []]);
  expect(await store.find("s")).toBeUndefined();
  await store.remove("s");
  await expect(store.acquire("s")).rejects.toMatchObject({ code: "session_not_found" });
  expect(existsSync(home)).toBe(false);
});

test("only its owner can read any of its files", async () => {
  const home = tempHome();
  await (await storeIn(home).create(SESSION)).commit([record("root", 1)]);
  const names = readdirSync(home, { recursive: true, encoding: "utf8" });
  expect(names).toContain(join("store", "sessions.db-wal"));
  expect(names.filter((name) => statSync(join(home, name)).mode & 0o077)).toEqual([]);
});

test("any text comes back exactly, wherever it is put", async () => {
  const home = tempHome();
  const [writer, reader] = [storeIn(home), storeIn(home)];
  const unit = fc.constantFrom("\0", "\ud800", "\udfff", "😀", "\\", '"', "'", "%", "_", "\n", "\ufeff", "é", "1", "u");
  const check = async (text: string): Promise<void> => {
    const lease = await writer.create({ id: text, cwd: text, at: 0 });
    const value = JSON.parse(`{"z":1,"__proto__":${JSON.stringify(text)},"a":2}`);
    const records = [
      { ...record(text, 1, created({ system: text, tools: [] })), key: text },
      record(text, 2, { type: "changed", spec: { extras: value } }),
    ];
    await lease.commit(records);
    await lease.setTitle(text);
    await lease.release();
    expect(await reader.list({ cwd: text, idPrefix: text })).toMatchObject([{ id: text, cwd: text, title: text }]);
    expect(await reader.agentIds(text)).toEqual([text]);
    const entries = (log: LogRecord[]): string => JSON.stringify(log.map(({ key, entry }) => [key, entry]));
    expect(entries(await reader.read(text, text))).toBe(entries(records));
    await writer.remove(text);
  };
  await fc.assert(fc.asyncProperty(fc.string({ unit }), check), { seed: 1, numRuns: 40 });
});

test("an undefined value, which JSON leaves out, is not taken for damage", async () => {
  const store = storeIn(tempHome());
  const records = [record("root", 1, { type: "note", name: "n", value: undefined })];
  await (await store.create(SESSION)).commit(records);
  expect(await store.read("s", "root")).toEqual(records);
});

test("a commit that fails leaves nothing behind, and can be made again", async () => {
  const home = tempHome();
  const lease = await storeIn(home).create(SESSION);
  const child = record("child", 1, created({ system: "new", tools: [] }));
  await lease.commit([record("root", 1)]);
  await expect(lease.commit([child, { ...record("root", 1), key: "other" }])).rejects.toMatchObject({ code: "store" });
  expect(await storeIn(home).agentIds("s")).toEqual(["root"]);
  await lease.commit([child]);
  expect(await storeIn(home).read("s", "child")).toEqual([child]);
});

test("only a commit with an intent waits for the disk", async () => {
  const lease = await storeIn(tempHome()).create(SESSION);
  const flushed = vi.spyOn(Connection.prototype, "flushed");
  await lease.commit([record("root", 1)]);
  expect(flushed).not.toHaveBeenCalled();
  await lease.commit([record("root", 2), record("root", 3, { type: "intent", callId: "c" })]);
  expect(flushed).toHaveBeenCalledOnce();
  flushed.mockRestore();
});

test("sessions are listed newest first, to the millisecond", async () => {
  const store = storeIn(tempHome());
  for (const [id, at] of Object.entries({ a: 5002, b: 5001, c: 9000, d: 4999 })) {
    await (await store.create({ ...SESSION, id })).commit([{ ...record("root", 1), at }]);
  }
  expect((await store.list({ limit: 3 })).map(({ id }) => id)).toEqual(["c", "a", "b"]);
});

describe("a prompt that siblings share", () => {
  const system = "a long system prompt ".repeat(5000);
  const siblings = Array.from({ length: 200 }, (_, index) => `child-${index}`);

  test("is serialised once, stored once, and read as one object", async () => {
    const home = tempHome();
    const serialised = vi.fn(() => []);
    const prompt = { system, tools: Object.assign([], { toJSON: serialised }) };
    const lease = await storeIn(home).create(SESSION);
    for (const id of siblings) await lease.commit([record(id, 1, created(prompt))]);
    await lease.commit([record("equal", 1, { type: "changed", spec: { prompt: { system, tools: [] } } })]);
    expect(serialised).toHaveBeenCalledOnce();
    expect(rawDatabase(home).rows("SELECT hash FROM prompts")).toHaveLength(1);

    const reader = storeIn(home);
    const logs = await Promise.all([...siblings, "equal"].map((id) => reader.read("s", id)));
    expect([...new Set(logs.map(promptOf))]).toEqual([{ system, tools: [] }]);
  });

  test("outlives the removal of another session that used it", async () => {
    const home = tempHome();
    const store = storeIn(home);
    const entry = created({ system, tools: [] });
    for (const id of ["a", "b"]) {
      const lease = await store.create({ ...SESSION, id });
      await lease.commit([record("root", 1, entry)]);
      await lease.release();
    }
    await store.remove("a");
    expect(promptOf(await storeIn(home).read("b", "root"))?.system).toBe(system);
  });
});

test("removing a session gives back its space and leaves none of its text", async () => {
  const home = tempHome();
  const store = storeIn(home);
  const lease = await store.create(SESSION);
  await lease.commit([record("root", 1, { type: "note", name: "private", value: "private ".repeat(200_000) })]);
  await lease.release();
  await store.remove("s");
  await store.close();
  const bytes = Buffer.concat([fileIn(home), `${fileIn(home)}-wal`].filter(existsSync).map((f) => readFileSync(f)));
  expect(bytes.length).toBeLessThan(100_000);
  expect(bytes.includes("private")).toBe(false);
});

test("no query scans the rows of other sessions", async () => {
  const home = tempHome();
  const store = storeIn(home);
  await (await store.create({ ...SESSION, id: "other" })).release();
  const spies = [vi.spyOn(Connection.prototype, "rows"), vi.spyOn(Connection.prototype, "run")];
  const lease = await store.create(SESSION);
  await lease.commit([record("root", 1, created({ system: "", tools: [] }))]);
  await lease.release();
  await (await store.acquire("s")).commit([record("root", 2)]);
  await Promise.all([store.list({ cwd: "/work", limit: 1 }), store.list({ idPrefix: "s" }), store.agentIds("s")]);
  await storeIn(home).read("s", "root");
  await store.remove("other");
  const queries = spies.flatMap((spy) => spy.mock.calls).filter(([sql]) => !sql.includes("pragma_"));
  await store.list({ limit: 1 });
  const [newest] = spies[0]?.mock.calls.slice(-1) ?? [];
  vi.restoreAllMocks();

  const db = rawDatabase(home);
  const plan = ([sql, ...values]: (typeof queries)[number]): string[] =>
    db.rows<{ detail: string }>(`EXPLAIN QUERY PLAN ${sql}`, ...values).map(({ detail }) => detail);
  expect(queries.length).toBeGreaterThan(15);
  expect(queries.flatMap(plan).filter((step) => step.startsWith("SCAN"))).toEqual([]);
  expect(newest && plan(newest)[0]).toContain("USING INDEX sessions_by_time");
});
