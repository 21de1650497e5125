// What the server and the storage hold of a child's work, and for how long.
import { randomBytes } from "node:crypto";
import { gzipSync } from "node:zlib";
import { POOL_VERSION } from "@covey/internal";
import { bash } from "@covey/testing";
import { expect, onTestFinished, test } from "vitest";
import { TestServer } from "../../postgres/test/server.js";
import { LogChannel, startLog } from "../../temporal/src/channel.js";
import { loadCodec } from "../../temporal/src/codec.js";
import { deleteWorkflow } from "../../temporal/src/executions.js";
import { Log } from "../../temporal/src/log.js";
import { connectPool } from "../../temporal/src/pool.js";
import { Blobs } from "../../temporal/src/storage/blobs.js";
import { BYPASS, range, until, type Workspace } from "./harness.js";
import { remote, revealed, sessionIn, TestPool } from "./remote-pool.js";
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

/** The session's side of the latest project's pool. */
async function connected({ env }: Workspace, secrets: string[] = []) {
  const { address, queue } = pool.server;
  const side = await connectPool({ settings: { address, queue }, env, commandEnv: env, secrets: () => secrets });
  onTestFinished(side.close);
  return side;
}

function worktreeIn(project: Workspace) {
  return { path: project.cwd, origin: project.cwd, branch: "main", base: project.git("rev-parse", "HEAD").trim() };
}

async function historiesWithChunks(): Promise<string> {
  await until(async () => (await pool.chunks("Completed")).length === 2, "the snapshot's workflows to end");
  expect((await pool.workflows("Running")).filter((id) => !/\/(run|messages\/\d+)$/.test(id))).toEqual([]);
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
    async () => ({ rows: await rows(), size: (await pool.histories()).length }),
  );
  expect(seen.rows.length).toBeGreaterThanOrEqual(5);
  expect(seen.size).toBeLessThan(1_000_000);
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
  const blobs = new Blobs({ server, codec, postgres: undefined });
  await startLog(new Log(server, "many"), blobs, over.signal);
  const open = () => {
    const heard: string[] = [];
    const channel = new LogChannel(
      server,
      blobs,
      new Log(server, "many"),
      (text) => heard.push(String(text).split(" ", 1).join()),
      over.signal,
    );
    return { heard, channel };
  };
  const writers = range(3).map(open);
  await Promise.all(
    writers.map(async ({ heard, channel }, writer) => {
      for (const index of range(20)) {
        await channel.send(`${writer}:${index} ${randomBytes(index === 7 ? 1_200_000 : 22_000).toString("base64")}`);
        expect(heard).toContain(`${writer}:${index}`);
      }
    }),
  );
  const keyed = await loadCodec({ settings: { keyEnv: "KEY" }, env: { KEY } });
  const strange = new Blobs({ server, codec: keyed, postgres: undefined });
  const stranger = new LogChannel(server, strange, new Log(server, "many"), () => {}, over.signal);
  await expect(stranger.send("unreadable")).rejects.toMatchObject({ code: "remote_mismatch" });
  const late = open();
  await late.channel.send("last");
  await until(() => writers.every(({ heard }) => heard.includes("last")), "the last message");
  expect([late.heard.length, new Set(late.heard).size, late.channel.part > 1]).toEqual([61, 61, true]);
  for (const { heard } of writers) expect(heard).toEqual(late.heard);
});

test("a child whose snapshot has expired goes on from a new one, with its work", async () => {
  const project = pool.project({ "large.bin": randomBytes(100_000) });
  const moved = gate();
  const model = await project.model({
    child: [bash("tr a b < large.bin > other.bin"), moved.before(bash("true")), bash("cat *.bin | wc -c"), "Finished."],
  });
  const first = await pool.worker(model);
  const { session } = await sessionIn(project, { permissionMode: "bypassPermissions" });
  const child = session.delegate({ prompt: "[[child]]", isolation: "remote" });
  await until(async () => model.of("child").length === 2 && (await pool.chunks()).length > 0, "the second step");
  // The end of the retention period deletes it in the same way.
  for (const id of await pool.chunks()) await deleteWorkflow(pool.server, id, new AbortController().signal);
  await until(async () => (await pool.chunks()).length === 0, "the snapshot to go");
  first.child.kill("SIGTERM");
  await until(() => first.output.stderr.includes("Draining"), "the worker to drain");
  moved.open();
  const second = await pool.worker(model);
  expect(await child).toMatchObject({ status: "completed", text: "Finished." });
  expect(second.output.stderr).toContain("no longer has the files");
  expect(model.resultsOf("child", 2)[0]?.text.trim()).toBe("200000");
});

test("the shared files are deleted when a child's own cannot be sent, unless a sibling has them", async () => {
  const project = pool.project({ "large.bin": randomBytes(100_000) });
  const unshared = worktreeIn(project);
  project.write("other.txt", "other files");
  project.git("add", "other.txt");
  project.git("commit", "-m", "Other files");
  const worktree = worktreeIn(project);
  project.write("key.txt", "a provider key");
  const side = await connected(project, ["a provider key"]);
  await expect(side.pack(unshared, false)).rejects.toThrow("key.txt holds a provider key");
  const { uploads = [] } = await side.pack(worktree, true);
  await expect(side.pack(worktree, false)).rejects.toThrow("key.txt holds a provider key");
  await until(async () => (await pool.chunks()).join() === `${uploads[0]}0`, "only the sibling's files to be left");
  expect((await side.pack(worktree, true)).uploads).toEqual(uploads);
});

test("an upload is deleted if its session closes before it is done", async () => {
  const project = pool.project({ "large.bin": randomBytes(40_000_000) });
  const side = await connected(project);
  const packing = side.pack(worktreeIn(project), true).catch(() => "cut short");
  await until(async () => (await pool.chunks()).length > 0, "the first chunk");
  await side.close();
  expect(await packing).toBe("cut short");
  await until(async () => (await pool.chunks()).length === 0, "the chunks to go");
});

test("a run of protocol 2 is ended and read, and one of a later protocol is left alone", async () => {
  const project = pool.project();
  await pool.worker(await project.model({}));
  const { client, workflowQueue } = pool.server;
  const store = (type: string, workflowId: string, taskQueue: string, ...args: unknown[]) =>
    client.workflow.start(type, { workflowId, args, taskQueue });
  const encoded = (bytes: Buffer) => Buffer.concat([Buffer.of(0), bytes]);
  const messages = [{ value: "temporal" }, { gzipped: { storage: "temporal", prefix: "covey/two/data/", count: 1 } }];
  const texts = messages.map((each) => encoded(Buffer.from(JSON.stringify(each))).toString("base64"));
  await store("coveyChunk", "covey/two/data/0", "unserved", encoded(gzipSync('"long"')));
  await store("coveyLog", "covey/two/messages/0", workflowQueue, ...texts);
  const run = await store("coveyRun", "covey/two/run", "unserved");

  const side = await connected(project);
  const over = new AbortController();
  onTestFinished(() => over.abort());
  const heard: unknown[] = [];
  const earlier = side.errand("two", 2);
  await expect(earlier.failure(over.signal)).rejects.toMatchObject({ code: "remote_restart" });
  await earlier.openChannel((each) => heard.push(each), over.signal).send("last");
  expect([heard, (await run.describe()).status.name]).toEqual([["long", "last"], "TERMINATED"]);
  expect(() => side.errand("later", POOL_VERSION + 1)).toThrow(expect.objectContaining({ code: "remote_mismatch" }));
});

test("a run that version 0.1 left on the server is ended and read", async () => {
  const project = pool.project();
  const { client, queue } = pool.server;
  const store = (workflowId: string, ...args: unknown[]) =>
    client.workflow.start("coveyStorage", { workflowId, args, taskQueue: queue, startDelay: "7 days" });
  const [run, log] = [await store("covey/old"), await store("covey/old/log/0")];
  await store("covey/chunk/1", gzipSync('"long"'));
  const short = { id: "1", value: "short" };
  for (const each of [short, short, { id: "2", gzipped: { chunks: ["covey/chunk/1"] } }])
    await log.signal("message", each);

  const side = await connected(project);
  const heard: unknown[] = [];
  const channel = side.errand("old", 1).openChannel((each) => heard.push(each), new AbortController().signal);
  await expect(channel.broken).rejects.toMatchObject({ code: "remote_restart" });
  expect([heard, (await run.describe()).status.name]).toEqual([["short", "long"], "TERMINATED"]);
});
