import { setMaxListeners } from "node:events";
import { hostname } from "node:os";
import { fileURLToPath } from "node:url";
import type { WorkerOptions } from "@covey/core";
import { DefaultLogger, NativeConnection, Runtime, Worker } from "@temporalio/worker";
import { childActivities } from "./activities.js";
import { Checkouts } from "./git/checkouts.js";
import { connect } from "./server.js";
import { claimFolder, removeFolder } from "./worker-folder.js";

/** Serves the queue until `options.draining` aborts, and then until each child has ended or been handed over. */
export async function runWorker(options: WorkerOptions): Promise<void> {
  const { concurrency, draining, log, secrets } = options;
  const server = await connect(options);
  const name = `${process.pid}@${hostname()}`;
  const ended = new AbortController();
  setMaxListeners(0, ended.signal, draining);
  const logger = new DefaultLogger("ERROR", ({ message }) => log(`Temporal: ${message}`));
  Runtime.install({ logger, shutdownSignals: [], telemetryOptions: { logging: { filter: "ERROR", forward: {} } } });
  const connection = await NativeConnection.connect(server.connectionOptions);
  const folder = await claimFolder(options.folder);
  try {
    const checkouts = new Checkouts(folder, { server, secrets, signal: ended.signal }, options.commandEnv);
    const worker = await Worker.create({
      connection,
      identity: name,
      namespace: server.namespace,
      taskQueue: server.queue,
      workflowsPath: fileURLToPath(new URL("./workflows.js", import.meta.url)),
      activities: childActivities({ server, checkouts, folder, name, options }),
      maxConcurrentActivityTaskExecutions: concurrency,
      // The workflows are a few events long. Caching one would only tie it to a worker that may die.
      maxCachedWorkflows: 0,
      // A frozen worker's open polls still take tasks, each of which must then time out.
      maxConcurrentActivityTaskPolls: 2,
      maxConcurrentWorkflowTaskPolls: 2,
      maxHeartbeatThrottleInterval: "3 seconds",
      shutdownGraceTime: options.drainMs,
    });
    if (draining.aborted) return;
    const running = worker.run();
    draining.addEventListener("abort", () => worker.getState() === "RUNNING" && worker.shutdown());
    log(`Worker ${name} is ready: queue "${server.queue}" at ${server.address}, ${concurrency} children at once.`);
    await running;
  } finally {
    ended.abort();
    await Promise.allSettled([connection.close(), server.connection.close(), removeFolder(folder)]);
  }
}
