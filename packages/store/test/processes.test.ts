import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { record, runScript, storeIn, tempHome } from "./support.js";

const SESSION = { id: "s", cwd: "/work", at: 0 };
const READY = 'console.log("ready"); await new Promise((go) => process.stdin.once("data", go));';

/** Starts them all, and lets them go at one instant. */
async function race(home: string, bodies: string[]): Promise<ReturnType<typeof runScript>[]> {
  const runs = bodies.map((body) => runScript(home, READY + body));
  await Promise.all(runs.map((run) => run.firstOutput));
  for (const run of runs) run.child.stdin?.end("go");
  return runs;
}

test("eight processes make the store at one instant, write at once, and print nothing", async () => {
  const home = tempHome();
  const ids = [..."abcdefgh"];
  const write = (id: string): string => `
    const lease = await store.create({ id: "${id}", cwd: "/", at: 0 });
    for (let seq = 1; seq <= 50; seq++) await lease.commit([note(seq, "${id}")]), await store.list();
    await store.close();`;
  for (const run of await race(home, ids.map(write))) expect(await run.done).toMatchObject({ code: 0, stderr: "" });
  const store = storeIn(home);
  for (const id of ids) {
    const entries = (await store.read(id, "root")).map(({ entry }) => entry);
    expect(entries).toEqual(Array(50).fill({ type: "note", name: "n", value: id }));
  }
});

test("processes that contend for a session hold it one at a time", async () => {
  const home = tempHome();
  const store = storeIn(home);
  await (await store.create(SESSION)).release();
  const contend = `
    for (let turns = 0; turns < 15; ) {
      await store.find("s");
      const lease = await store.acquire("s").catch((error) => { if (error.code !== "session_busy") throw error; });
      await new Promise((resume) => setTimeout(resume, 1));
      if (!lease) continue;
      await lease.commit([note((await store.read("s", "root")).length + 1, turns++)]);
      await lease.release();
    }`;
  for (const run of await race(home, Array(4).fill(contend))) expect(await run.done).toMatchObject({ stderr: "" });
  expect(await store.read("s", "root")).toHaveLength(60);
});

test("a holder refuses others until it is killed, whatever its children do; its commits are whole", async () => {
  const home = tempHome();
  const holder = runScript(
    home,
    `const lease = await store.create({ id: "s", cwd: "/", at: 0 });
     const { spawn } = await import("node:child_process");
     const orphan = spawn(process.execPath, ["-e", "setTimeout(() => {}, 60000)"], { stdio: "ignore" });
     for (let seq = 1; ; seq += 3) {
       await lease.commit([note(seq, 0), note(seq + 1, 0), note(seq + 2, 0)]);
       if (seq === 31) console.log(orphan.pid);
       await new Promise((resume) => setTimeout(resume, 1));
     }`,
  );
  const orphan = Number(String(await holder.firstOutput));
  onTestFinished(() => void process.kill(orphan));
  const store = storeIn(home);
  const refused = async (): Promise<void> => {
    expect(await store.find("s")).toMatchObject({ live: true });
    await expect(store.acquire("s")).rejects.toMatchObject({ code: "session_busy" });
    await expect(store.remove("s")).rejects.toMatchObject({ code: "session_busy" });
  };
  await refused();

  holder.child.kill("SIGKILL");
  await holder.done;
  expect(await store.find("s")).toMatchObject({ live: false });
  await store.acquire("s");
  const { length } = await store.read("s", "root");
  expect(length).toBeGreaterThanOrEqual(33);
  expect(length % 3).toBe(0);
});

test("another store in the holder's process is refused, and does not shake the lock loose", async () => {
  const home = tempHome();
  await storeIn(home).create(SESSION);
  const other = storeIn(home);
  await expect(other.acquire("s")).rejects.toMatchObject({ code: "session_busy" });
  await other.close();
  const { stdout } = await runScript(home, 'await store.acquire("s").catch((error) => console.log(error.code));').done;
  expect(stdout).toBe("session_busy\n");
});

test("closing a store ends its leases", async () => {
  const home = tempHome();
  const store = storeIn(home);
  const lease = await store.create(SESSION);
  await store.close();
  await storeIn(home).acquire("s");
  await lease.release();
  expect(await storeIn(home).find("s")).toMatchObject({ live: true });
});

test("if the lock's file is deleted and another takes over, the epoch stops the first holder", async () => {
  const home = tempHome();
  const store = storeIn(home);
  const first = await store.create(SESSION);
  rmSync(join(home, "store", "locks"), { recursive: true });
  const second = await storeIn(home).acquire("s");
  await expect(first.commit([record("first", 1)])).rejects.toMatchObject({ code: "session_busy" });
  await expect(first.setTitle("late")).rejects.toMatchObject({ code: "session_busy" });
  await first.release();
  await second.commit([record("second", 1)]);
  expect(await store.agentIds("s")).toEqual(["second"]);
  expect(await store.find("s")).toMatchObject({ live: true, title: "" });
});
