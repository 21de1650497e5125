import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { loadDriver } from "../src/driver.js";
import { MIGRATIONS, type Migration } from "../src/format.js";
import { openDatabase } from "../src/open.js";
import { fileIn, rawDatabase, record, runScript, storeIn, tempHome } from "./support.js";

const SESSION = { id: "s", cwd: "/work", at: 0 };
const NEXT = MIGRATIONS.length + 1;
const markTitles: Migration = (db) => db.exec("UPDATE sessions SET title = title || '!'");

/** Script that opens the store as a later Covey would, whose one further migration is `source`. */
function laterCovey(home: string, source: string): string {
  const module = (name: string): string => JSON.stringify(new URL(`../dist/${name}.js`, import.meta.url).href);
  return `
    const { loadDriver } = await import(${module("driver")});
    const { MIGRATIONS } = await import(${module("format")});
    const { openDatabase } = await import(${module("open")});
    const db = openDatabase(loadDriver(), ${JSON.stringify(fileIn(home))}, [...MIGRATIONS, ${source}]);`;
}

async function homeWithSession(): Promise<string> {
  const home = tempHome();
  await runScript(home, 'await store.create({ id: "s", cwd: "/", at: 0 }); await store.close();').done;
  return home;
}

function stateOf(home: string): unknown {
  return rawDatabase(home).row("SELECT user_version AS format, title FROM pragma_user_version, sessions");
}

test("pending migrations run in order, once", async () => {
  const home = await homeWithSession();
  const migrations = [...MIGRATIONS, markTitles, (db) => db.exec("UPDATE sessions SET title = title || '?'")];
  openDatabase(loadDriver(), fileIn(home), migrations).close();
  openDatabase(loadDriver(), fileIn(home), migrations).close();
  expect(stateOf(home)).toEqual({ format: NEXT + 1, title: "!?" });
});

test("if one migration fails, none has happened", async () => {
  const home = await homeWithSession();
  const migrations = [...MIGRATIONS, markTitles, (db) => db.exec("DROP TABLE absent")];
  expect(() => openDatabase(loadDriver(), fileIn(home), migrations)).toThrow(/absent/);
  expect(stateOf(home)).toEqual({ format: MIGRATIONS.length, title: "" });
});

test("if the process dies in a migration, it has not happened", async () => {
  const home = await homeWithSession();
  const dies = `(db) => { (${markTitles})(db); process.kill(process.pid, "SIGKILL"); }`;
  expect(await runScript(home, laterCovey(home, dies)).done).toMatchObject({ code: null });
  expect(stateOf(home)).toEqual({ format: MIGRATIONS.length, title: "" });
});

test("a process that arrives during a migration waits, and does not repeat it", async () => {
  const home = await homeWithSession();
  const slow = `(db) => { (${markTitles})(db); console.log("migrating"); Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 500); }`;
  const first = runScript(home, laterCovey(home, slow));
  await first.firstOutput;
  openDatabase(loadDriver(), fileIn(home), [...MIGRATIONS, markTitles]).close();
  expect(await first.done).toMatchObject({ code: 0 });
  expect(stateOf(home)).toEqual({ format: NEXT, title: "!" });
});

test("an older Covey that is still running stops writing once the store is migrated", async () => {
  const home = tempHome();
  const store = storeIn(home);
  const lease = await store.create(SESSION);
  await runScript(home, laterCovey(home, "() => {}")).done;
  await expect(lease.commit([record("root", 1)])).rejects.toThrow(/newer Covey/);
  await expect(store.create({ ...SESSION, id: "other" })).rejects.toThrow(/newer Covey/);
});

test.each([
  ["was closed", "db.close();", false],
  ["crashed with its format still in the write-ahead log", 'process.kill(process.pid, "SIGKILL");', true],
])("a newer store that %s is refused, and stays the same byte for byte", async (_, ending, hasLog) => {
  const home = await homeWithSession();
  await runScript(home, laterCovey(home, "() => {}") + ending).done;
  expect(existsSync(`${fileIn(home)}-wal`)).toBe(hasLog);
  const folder = join(home, "store");
  // The -shm file holds no data: it is an index of the log, which whoever reads builds anew.
  const files = (): string[][] =>
    readdirSync(folder)
      .filter((name) => name !== "locks" && !name.endsWith("-shm"))
      .map((name) => [name, readFileSync(join(folder, name), "base64")]);
  const before = files();

  const tries = `
    for (const use of [() => store.list(), () => store.create({ id: "t", cwd: "/", at: 0 }), () => store.remove("s")])
      await use().catch((error) => console.log(error.code, error.message));
    await store.close();`;
  const { stdout } = await runScript(home, tries).done;
  expect(stdout.match(new RegExp(`^store .*format ${NEXT}, from a newer Covey.*Update`, "gm"))).toHaveLength(3);
  expect(files()).toEqual(before);
});
