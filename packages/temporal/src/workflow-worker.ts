import { fileURLToPath } from "node:url";
import { messageOf } from "@covey/contracts";
import { DefaultLogger, Runtime, Worker, type WorkerOptions } from "@temporalio/worker";

type Options = Pick<WorkerOptions, "connection" | "identity" | "namespace" | "taskQueue" | "activities">;

/** Once in a process, before its first worker. */
export function installRuntime(log: (line: string) => void): void {
  const logger = new DefaultLogger("ERROR", ({ message, meta }) =>
    log(`Temporal: ${message}${meta?.error ? `: ${messageOf(meta.error)}` : ""}`),
  );
  Runtime.install({ logger, shutdownSignals: [], telemetryOptions: { logging: { filter: "ERROR", forward: {} } } });
}

/** Runs the pool's workflows, of any child. One that is not among the `cached` is replayed when it is next needed. */
export function createWorkflowWorker(options: Options, cached: number): Promise<Worker> {
  return Worker.create({
    ...options,
    workflowsPath: fileURLToPath(new URL("./workflows.js", import.meta.url)),
    maxCachedWorkflows: cached,
    // So long does a child elsewhere wait, if the worker that had its log in memory has died.
    stickyQueueScheduleToStartTimeout: "2 seconds",
    // A frozen worker's open polls still take tasks, each of which must then time out.
    maxConcurrentWorkflowTaskPolls: 4,
    nonStickyToStickyPollRatio: 0.25,
    maxConcurrentActivityTaskPolls: 1,
  });
}
