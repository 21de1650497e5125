// Workers that start early, come and go, or run another version.
import { setTimeout as sleep } from "node:timers/promises";
import { POOL_VERSION } from "@covey/internal";
import { expect, onTestFinished, test } from "vitest";
import { TestServer } from "../../postgres/test/server.js";
import { connectPool, runWorker } from "../../temporal/dist/index.js";
import { Log } from "../../temporal/src/log.js";
import { count, until, workspace } from "./harness.js";
import { remote, TestPool } from "./remote-pool.js";

const pool = new TestPool();
const postgres = TestServer.forFile();

test("a worker that starts before its server and its database waits for each, and says so once", async () => {
  const project = pool.project();
  const model = await project.model({ root: [remote("child"), "Done."], child: ["Finished."] });
  await Promise.all([pool.kill(), postgres.stop()]);
  const settings = { remote: { address: pool.address, queue: pool.server.queue, storageUrlEnv: "POOL_DATA" } };
  const site = workspace({ "~/.covey/settings.json": settings });
  const { output } = site.start(["worker"], { env: { ...model.env, POOL_DATA: postgres.url() } });
  await until(() => output.stderr.includes("No Temporal server answers"), "the wait for the server");
  await sleep(1500);
  await pool.start();
  await until(() => output.stderr.includes("database cannot be used"), "the wait for the database");
  await postgres.start();
  await until(() => output.stderr.includes("is ready"), "the worker");
  await project.start(project.headless()).done;
  expect(model.heardBy("root")).toContain("Finished.");
  expect(count(output.stderr, "Waiting to connect. No Temporal server")).toBe(1);
});

test.each([
  ["no such database", () => postgres.url({ database: "missing" }), '"missing" does not exist'],
  ["a malformed address", () => "postgres://localhost:port/data", "Invalid URL"],
])("a worker does not wait for %s", async (_, url, message) => {
  const site = pool.project({}, { remote: { storageUrlEnv: "POOL_DATA" } });
  const { done } = site.start(["worker"], { env: { POOL_DATA: url() } });
  expect(await done).toMatchObject({ code: 1, stderr: expect.stringContaining(message) });
});

test("a run is given up after five faults, and handovers are not among them", async () => {
  const { env, cwd } = pool.project();
  const { address, queue } = pool.server;
  const options = { settings: { address, queue }, env, commandEnv: env, secrets: () => [] };
  const draining = new AbortController();
  const worker = runWorker({
    ...options,
    ...{ folder: cwd, concurrency: 1, draining: draining.signal, drainMs: 1000, log() {} },
    async take({ epoch }) {
      if (epoch === 3 || epoch > 7) throw new Error(`Fault in attempt ${epoch}`);
      return "released";
    },
  });
  const side = await connectPool(options);
  onTestFinished(async () => {
    draining.abort();
    await Promise.all([worker, side.close()]);
  });
  const run = side.errand("moving");
  await run.start({}, draining.signal);
  await expect(run.failure(draining.signal)).rejects.toThrow("Fault in attempt 11 ");
});

test("a worker refuses the run or the update of an earlier or a later session, and names the cause", async () => {
  await pool.worker(await pool.project().model({}));
  const { client, queue, workflowQueue: taskQueue } = pool.server;
  const refusal = (id: string, version?: number) =>
    client.workflow
      .execute("coveyRun", { workflowId: id, taskQueue, args: [{ id, queue, version, order: "unreadable" }] })
      .catch((error) => error.cause.cause.message);
  expect(await Promise.all([refusal("earlier"), refusal("later", POOL_VERSION + 1)])).toEqual([
    expect.stringMatching(/runs a later Covey than the session .* Install the same version on both/),
    expect.stringContaining("runs an earlier Covey than the session"),
  ]);
  const log = new Log(pool.server, "later");
  const { signal } = new AbortController();
  await log.begin(0, signal);
  const unknown = log.unlessFull(0, signal, (workflow) => workflow.executeUpdate("of a later version"));
  await expect(unknown).rejects.toThrow("may run another version of Covey");
});

test.each([
  ["an earlier", undefined, "A worker runs an earlier Covey"],
  ["a later", { worker: "7@next", version: POOL_VERSION + 1 }, "The worker 7@next runs a later Covey"],
])("a spawn is refused if %s worker answers, before any file is sent", async (_, pong, message) => {
  const project = pool.project();
  const model = await project.model({ root: [remote("child"), "Done."] });
  const { client, connection, namespace, workflowQueue } = pool.server;
  const { workflowService } = connection;
  const parent = project.start(project.headless());
  // It ends the ping's workflow as that worker would.
  const task = await connection.withDeadline(Date.now() + 60_000, () =>
    workflowService.pollWorkflowTaskQueue({ namespace, taskQueue: { name: workflowQueue } }),
  );
  const result = { payloads: [client.options.loadedDataConverter.payloadConverter.toPayload(pong)] };
  const commands = [{ commandType: 4, completeWorkflowExecutionCommandAttributes: { result } }];
  await workflowService.respondWorkflowTaskCompleted({ namespace, taskToken: task.taskToken, commands });
  expect(JSON.parse((await parent.done).stdout).agents).toEqual([]);
  expect(model.heardBy("root")).toContain(message);
});
