import { randomUUID } from "node:crypto";
import { CoveyError, messageOf } from "@covey/contracts";
import { WorkflowFailedError } from "@temporalio/client";
import { firstCause, REMOTE, type Server } from "./server.js";

const ANSWER_MS = 4000;
const WORKFLOW_TASKS = 1;

/**
 * Waits for a worker, and throws if none comes. The server lists a worker for minutes after it has died, so only an
 * answer proves that one is there. `forget` gets the id of the workflow that asked.
 */
export async function ping(server: Server, waitSeconds: number, forget: (id: string) => void): Promise<void> {
  const { client, connection, namespace, address, queue, workflowQueue } = server;
  const workflowId = `covey/ping/${randomUUID()}`;
  const options = { taskQueue: workflowQueue, workflowId, workflowExecutionTimeout: waitSeconds * 1000 };
  try {
    const deadline = Date.now() + options.workflowExecutionTimeout + ANSWER_MS;
    await connection.withDeadline(deadline, () => client.workflow.execute("coveyPing", options));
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
      ? "Its workers run an earlier Covey: install this one there."
      : `Start one with \`covey worker ${flags}\`.`;
    throw new CoveyError(`No worker answers on the queue "${queue}". ${advice}`, REMOTE);
  }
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
