import { mkdirSync, readFileSync, truncateSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { expect, test } from "vitest";
import { created, FILL, fileIn, rawDatabase, record, runScript, storeIn, tempHome } from "./support.js";

const SESSION = { id: "s", cwd: "/work", at: 0 };

function fault(pattern: RegExp): object {
  return { name: "CoveyError", code: "store", message: expect.stringMatching(pattern) };
}

/** A closed store with one session of 300 entries. */
async function filledHome(): Promise<string> {
  const home = tempHome();
  const fill = `
    const lease = await store.create({ id: "s", cwd: "/", at: 0 });
    for (let seq = 1; seq <= 300; seq++) await lease.commit([note(seq, "x".repeat(500))]);
    await store.close();`;
  expect(await runScript(home, fill).done).toMatchObject({ code: 0 });
  return home;
}

test("at a file size limit the commit fails plainly, and all before it can be read and carried on", async () => {
  const home = tempHome();
  const { stdout } = await runScript(home, FILL, ["sh", "-c", 'ulimit -f 1000; exec "$@"', "sh"]).done;
  const { stored, code, message } = JSON.parse(stdout);
  expect(code).toBe("store");
  expect(message).toMatch(/disk is full.*--resume/);
  expect(stored).toBeGreaterThan(3);
  const store = storeIn(home);
  await (await store.acquire("s")).commit([record("root", stored + 1)]);
  expect(await store.read("s", "root")).toHaveLength(stored + 1);
});

test("a file that is no database is named, and left as it is", async () => {
  const home = tempHome();
  const text = "These are someone's notes.\n".repeat(100);
  mkdirSync(dirname(fileIn(home)), { recursive: true });
  writeFileSync(fileIn(home), text);
  await expect(storeIn(home).list()).rejects.toMatchObject(fault(/sessions\.db is damaged.*move/));
  await expect(storeIn(home).create(SESSION)).rejects.toMatchObject(fault(/is damaged/));
  expect(readFileSync(fileIn(home), "utf8")).toBe(text);
});

test("another program's database is refused", async () => {
  const home = tempHome();
  mkdirSync(dirname(fileIn(home)), { recursive: true });
  rawDatabase(home).exec("CREATE TABLE recipes (name)");
  const before = readFileSync(fileIn(home));
  await expect(storeIn(home).create(SESSION)).rejects.toMatchObject(fault(/not Covey's/));
  expect(readFileSync(fileIn(home)).equals(before)).toBe(true);
});

test("a home that is a file is an error that names COVEY_HOME", async () => {
  const home = tempHome();
  writeFileSync(home, "");
  await expect(storeIn(home).create(SESSION)).rejects.toMatchObject(fault(/COVEY_HOME/));
});

test("a file that was cut short is reported as damaged", async () => {
  const home = await filledHome();
  truncateSync(fileIn(home), 70_000);
  await expect(storeIn(home).read("s", "root")).rejects.toMatchObject(fault(/is damaged/));
});

test("a page of noise in the middle of a log is reported as damage, not as a shorter log", async () => {
  const home = await filledHome();
  const bytes = readFileSync(fileIn(home));
  const page = Math.floor(bytes.lastIndexOf("xxxxxxxx", bytes.length * 0.8) / 4096) * 4096;
  writeFileSync(fileIn(home), bytes.fill(0xa5, page, page + 4096));
  const store = storeIn(home);
  await expect(store.read("s", "root")).rejects.toMatchObject(fault(/is damaged/));
  expect(await store.list()).toHaveLength(1);
});

test.each([
  ["is not JSON", "UPDATE entries SET entry = '{' WHERE seq = 2", /entry 2 of agent root/],
  ["is not UTF-8", "UPDATE entries SET entry = CAST(x'7bffc0' AS TEXT) WHERE seq = 2", /entry 2 of agent root/],
  ["breaks the schema", `UPDATE entries SET entry = '{"type":"intent"}' WHERE seq = 2`, /entry 2 .*callId/],
  ["has an altered prompt", "UPDATE prompts SET prompt = replace(prompt, 'kind', 'rude')", /entry 1 .*prompt/],
])("an entry that %s is named", async (_, damage, message) => {
  const home = tempHome();
  const lease = await storeIn(home).create(SESSION);
  await lease.commit([record("root", 1, created({ system: "Be kind.", tools: [] })), record("root", 2)]);
  rawDatabase(home).exec(damage);
  await expect(storeIn(home).read("s", "root")).rejects.toMatchObject(fault(message));
});
