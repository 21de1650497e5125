// What the server and the storage hold of a child's work, and for how long.
import { randomBytes } from "node:crypto";
import { gzipSync } from "node:zlib";
import { bash } from "@covey/testing";
import { expect, onTestFinished, test } from "vitest";
import { TestServer } from "../../postgres/test/server.js";
import { LogChannel, startLog } from "../../temporal/src/channel.js";
import { loadCodec } from "../../temporal/src/codec.js";
import { connectPool } from "../../temporal/src/pool.js";
import { Blobs } from "../../temporal/src/storage/blobs.js";
import { WorkflowStorage } from "../../temporal/src/storage/workflow-storage.js";
import { BYPASS, range, until } from "./harness.js";
import { remote, revealed, TestPool } from "./remote-pool.js";
import { gate } from "./tui-harness.js";

const pool = new TestPool();
const postgres = TestServer.forFile();
const KEY = randomBytes(32).toString("base64");
/** The task, a reply, a command's output, and how any pack of files begins. */
const PLAIN = ["the heron task", "the heron reply", "HERON OUTPUT", "PACK\0\0\0\x02"];

/** Runs a child with small and large files and messages. `look` is called while it waits to give its answer. */
async function runChild<T>(settings: object, env: object, look: () => Promise<T>) {
  const project = pool.project({ "large.bin": randomBytes(1_200_000) }, { remote: settings });
  const end = gate();
  const text = `the heron reply ${randomBytes(50_000).toString("hex")}`;
  const model = await project.model({
    root: [remote("child", { prompt: "[[child]] the heron task" }), "Done."],
    child: [
      bash("echo heron output | tr a-z A-Z | tee small.txt; env"),
      { ...bash("tr a b < large.bin > other.bin"), text },
      end.before("Finished."),
    ],
  });
  await pool.worker(model, [], env, { remote: settings });
  const parent = project.start(project.headless(BYPASS), { env: { ...env } });
  await until(() => model.of("child").length === 3 || parent.child.exitCode !== null, "the last step");
  const seen = await look();
  end.open();
  const { agents } = JSON.parse((await parent.done).stdout);
  expect(project.git("cat-file", "-s", `covey/${agents[0].id}:other.bin`)).toBe("1200000\n");
  return { seen, model };
}

async function historiesWithChunks(): Promise<string> {
  // Two for the snapshot, two for the new file and one for the long reply.
  await until(async () => (await pool.workflows()).filter((id) => id.includes("/data/")).length >= 5, "the chunks");
  return pool.histories();
}

test("without a key the server can read a child's work, until the session has it", async () => {
  const { seen } = await runChild({}, {}, historiesWithChunks);
  expect(PLAIN.filter((text) => seen.includes(text))).toEqual(PLAIN);
  await until(async () => (await pool.workflows()).length === 0, "the server to hold nothing of the session");
});

test("with a key the server holds no plain text, and the child's commands do not get the key", async () => {
  const { seen, model } = await runChild({ keyEnv: "POOL_KEY" }, { POOL_KEY: KEY }, historiesWithChunks);
  expect(seen.length).toBeGreaterThan(2_400_000);
  expect([...PLAIN, KEY].filter((text) => seen.includes(text))).toEqual([]);
  expect(model.heardBy("child")).toContain("HOME=");
  expect(model.heardBy("child")).not.toContain("POOL_KEY");
});

test("with PostgreSQL the server holds no bulk data, and the rows are encrypted and then deleted", async () => {
  const rows = () => postgres.query("SELECT bytes FROM covey_remote_data");
  const { seen, model } = await runChild(
    { keyEnv: "POOL_KEY", storageUrlEnv: "POOL_DATA" },
    { POOL_KEY: KEY, POOL_DATA: postgres.url() },
    async () => ({ rows: await rows(), workflows: await pool.workflows() }),
  );
  expect(seen.rows.length).toBeGreaterThanOrEqual(5);
  expect(seen.workflows.filter((id) => id.includes("/data/"))).toEqual([]);
  const stored = seen.rows.map(({ bytes }) => revealed(bytes)).join();
  expect(PLAIN.filter((text) => stored.includes(text))).toEqual([]);
  expect(model.heardBy("child")).not.toContain("POOL_DATA");
  expect(await rows()).toEqual([]);
});

test("a worker that lacks the key or the storage runs nothing, and the session is told why", async () => {
  const project = pool.project();
  const model = await project.model({ root: [remote("child"), "Done."] });
  await pool.worker(model, [], { POOL_KEY: KEY }, { remote: { keyEnv: "POOL_KEY" } });
  const { remote: base } = JSON.parse(project.read("~/.covey/settings.json"));
  const env = { POOL_KEY: KEY, OTHER_KEY: "x".repeat(32), POOL_DATA: postgres.url() };
  for (const [settings, message] of [
    [{ keyEnv: "OTHER_KEY" }, "No key in POOL_KEY decrypts"],
    [{ keyEnv: "POOL_KEY", storageUrlEnv: "POOL_DATA" }, "Set remote.storageUrlEnv on both sides"],
  ] as const) {
    project.write("~/.covey/settings.json", { remote: { ...base, ...settings } });
    await project.start(project.headless(), { env }).done;
    expect(model.heardBy("root")).toContain(message);
  }
  expect(model.of("child")).toEqual([]);
});

test("all who write to a channel at once hear each message once and in one order, as does one who comes late", async () => {
  await pool.worker(await pool.project().model({}));
  const { server } = pool;
  const over = new AbortController();
  onTestFinished(() => over.abort());
  const codec = await loadCodec({ settings: {}, env: {} });
  const blobs = new Blobs(codec, { temporal: new WorkflowStorage(server) }, "temporal");
  await startLog(server, blobs, "many", over.signal);
  const open = () => {
    const heard: string[] = [];
    const channel = new LogChannel(server, blobs, "many", (text) => heard.push(String(text).trim()), over.signal);
    return { heard, channel };
  };
  const writers = range(3).map(open);
  await Promise.all(
    writers.map(async ({ heard, channel }, writer) => {
      for (const index of range(20)) {
        await channel.send(`${writer}:${index}`.padEnd(index === 7 ? 100_000 : 30_000));
        expect(heard).toContain(`${writer}:${index}`);
      }
    }),
  );
  const keyed = await loadCodec({ settings: { keyEnv: "KEY" }, env: { KEY } });
  const strange = new Blobs(keyed, { temporal: new WorkflowStorage(server) }, "temporal");
  const stranger = new LogChannel(server, strange, "many", () => {}, over.signal);
  await expect(stranger.send("unreadable")).rejects.toMatchObject({ code: "remote_mismatch" });
  const late = open();
  await late.channel.send("last");
  await until(() => writers.every(({ heard }) => heard.includes("last")), "the last message");
  expect([late.heard.length, new Set(late.heard).size, late.channel.part > 1]).toEqual([61, 61, true]);
  for (const { heard } of writers) expect(heard).toEqual(late.heard);
});

test("a run that version 0.1 left on the server is ended and read", async () => {
  const project = pool.project();
  const { client, address, queue } = pool.server;
  const store = (workflowId: string, ...args: unknown[]) =>
    client.workflow.start("coveyStorage", { workflowId, args, taskQueue: queue, startDelay: "7 days" });
  const [run, log] = [await store("covey/old"), await store("covey/old/log/0")];
  await store("covey/chunk/1", gzipSync('"long"'));
  const short = { id: "1", value: "short" };
  for (const each of [short, short, { id: "2", gzipped: { chunks: ["covey/chunk/1"] } }])
    await log.signal("message", each);

  const { env } = project;
  const connected = await connectPool({ settings: { address, queue }, env, commandEnv: env, secrets: () => [] });
  onTestFinished(connected.close);
  const heard: unknown[] = [];
  const channel = connected.errand("old", 1).openChannel((each) => heard.push(each), new AbortController().signal);
  await expect(channel.broken).rejects.toMatchObject({ code: "remote_restart" });
  expect([heard, (await run.describe()).status.name]).toEqual([["short", "long"], "TERMINATED"]);
});
