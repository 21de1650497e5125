import { randomUUID } from "node:crypto";
import { CoveyError, messageOf } from "@covey/contracts";
import { POOL_VERSION, versionMismatch } from "@covey/internal";
import { WorkflowFailedError } from "@temporalio/client";
import { firstCause, REMOTE, type Server } from "./server.js";
import type { Pong } from "./workflows.js";

const ANSWER_MS = 4000;
const WORKFLOW_TASKS = 1;

/**
 * Waits for a worker, and throws unless one of this version comes. The server lists a worker for minutes after it has
 * died, so only an answer proves that one is there. `forget` gets the id of the workflow that asked.
 */
export async function ping(server: Server, waitSeconds: number, forget: (id: string) => void): Promise<void> {
  const { client, connection, namespace, address, queue, workflowQueue } = server;
  const workflowId = `covey/ping/${randomUUID()}`;
  const options = { taskQueue: workflowQueue, workflowId, workflowExecutionTimeout: waitSeconds * 1000 };
  let pong: Pong | undefined;
  try {
    const deadline = Date.now() + options.workflowExecutionTimeout + ANSWER_MS;
    pong = await connection.withDeadline(deadline, () => client.workflow.execute("coveyPing", options));
    forget(workflowId);
  } catch (error) {
    if (!(error instanceof WorkflowFailedError)) {
      throw new CoveyError(
        `The Temporal server at ${address} does not answer: ${messageOf(firstCause(error))}`,
        REMOTE,
      );
    }
    forget(workflowId);
    const flags = `--address ${address} --queue ${queue}${namespace === "default" ? "" : ` --namespace ${namespace}`}`;
    const advice = (await hasOldWorkers(server))
      ? versionMismatch(POOL_VERSION, 1)
      : `Start one with \`covey worker ${flags}\`.`;
    throw new CoveyError(`No worker answers on the queue "${queue}". ${advice}`, REMOTE);
  }
  // Those of version 2 answer with nothing.
  const version = pong?.version ?? 2;
  if (version !== POOL_VERSION) throw new CoveyError(versionMismatch(POOL_VERSION, version, pong?.worker), REMOTE);
}

/** Those of version 0.1 poll for workflows on the queue itself. */
async function hasOldWorkers({ connection, namespace, queue }: Server): Promise<boolean> {
  const request = { namespace, taskQueue: { name: queue }, taskQueueType: WORKFLOW_TASKS };
  return connection
    .withDeadline(Date.now() + ANSWER_MS, () => connection.workflowService.describeTaskQueue(request))
    .then(
      ({ pollers }) => pollers.length > 0,
      () => false,
    );
}
