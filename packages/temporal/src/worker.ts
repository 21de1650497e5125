import { setMaxListeners } from "node:events";
import { hostname } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "@covey/contracts";
import type { WorkerOptions } from "@covey/core";
import { untilAborted } from "@covey/internal";
import { NativeConnection, Worker } from "@temporalio/worker";
import { answerPing, workOnChild } from "./activities.js";
import { type Connections, openConnections } from "./connections.js";
import { Checkouts } from "./git/checkouts.js";
import { isNotFound, Unreachable } from "./server.js";
import { claimFolder, removeFolder } from "./worker-folder.js";
import { createWorkflowWorker, installRuntime } from "./workflow-worker.js";

/** A worker may get the workflows of more children than its own. */
const CACHED_WORKFLOWS = { least: 50, perChild: 4 };
const RECONNECT_MS = 1000;

/** Serves the queue until `options.draining` aborts, and then until each child has ended or been handed over. */
export async function runWorker(options: WorkerOptions): Promise<void> {
  const connections = await waitForConnections(options);
  if (!connections) return;
  const ended = new AbortController();
  setMaxListeners(0, ended.signal, options.draining);
  let connection: NativeConnection | undefined;
  let folder: string | undefined;
  try {
    installRuntime(options.log);
    connection = await NativeConnection.connect(connections.server.connectionOptions);
    folder = await claimFolder(options.folder);
    await serve(options, connections, connection, folder, ended.signal);
  } finally {
    ended.abort();
    await Promise.allSettled([connection?.close(), connections.close(), folder && removeFolder(folder)]);
  }
}

/** A worker may start before its server or database. Gives nothing if it is told to end first. */
async function waitForConnections(options: WorkerOptions): Promise<Connections | undefined> {
  const said = new Set<string>();
  while (!options.draining.aborted) {
    try {
      return await openConnections(options);
    } catch (error) {
      // A new server is up before its namespace has been made.
      if (!(error instanceof Unreachable || (said.size > 0 && isNotFound(error)))) throw error;
      // What follows in brackets may differ each time.
      const [problem = ""] = messageOf(error).split(" (");
      if (!said.has(problem)) options.log(`Waiting to connect. ${messageOf(error)}`);
      said.add(problem);
      await sleep(RECONNECT_MS, undefined, { signal: options.draining }).catch(() => {});
    }
  }
  return undefined;
}

async function serve(
  options: WorkerOptions,
  connections: Connections,
  connection: NativeConnection,
  folder: string,
  ended: AbortSignal,
): Promise<void> {
  const { concurrency, draining, log } = options;
  const { address, namespace, queue, workflowQueue } = connections.server;
  const name = `${process.pid}@${hostname()}`;
  const common = { connection, identity: name, namespace };
  const workflows = await createWorkflowWorker(
    { ...common, taskQueue: workflowQueue, activities: { coveyAnswer: answerPing(name, draining) } },
    Math.max(CACHED_WORKFLOWS.least, CACHED_WORKFLOWS.perChild * concurrency),
  );
  // A child that is being handed over still commits, so the workflows are served until the last has gone.
  await workflows.runUntil(async () => {
    const checkouts = new Checkouts(folder, options.commandEnv, ended);
    const children = await Worker.create({
      ...common,
      taskQueue: queue,
      activities: { coveyWork: workOnChild({ connections, checkouts, folder, name, options }) },
      maxConcurrentActivityTaskExecutions: concurrency,
      maxConcurrentActivityTaskPolls: 2,
      maxHeartbeatThrottleInterval: "3 seconds",
      shutdownGraceTime: options.drainMs,
    });
    if (!draining.aborted)
      log(`Worker ${name} is ready: queue "${queue}" at ${address}, ${concurrency} children at once.`);
    await children.runUntil(untilAborted(draining).catch(() => {}));
  });
}
