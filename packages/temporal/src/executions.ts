// Starting, asking and deleting the pool's workflows.
import { CoveyError } from "@covey/contracts";
import { WorkflowExecutionAlreadyStartedError, type WorkflowHandle } from "@temporalio/client";
import { isNotFound, REMOTE, retrying, type Server } from "./server.js";

/** What no parent comes back to delete is ended after this long. */
export const KEEP_DAYS = 30;
/** A worker that has frozen may have taken the query, and the server does not try another. */
const QUERY_LIMIT_MS = 15_000;
const DELETIONS_AT_ONCE = 8;

export async function startOnce(
  server: Server,
  type: string,
  workflowId: string,
  args: unknown[],
  signal: AbortSignal,
): Promise<void> {
  const options = {
    workflowId,
    args,
    taskQueue: server.workflowQueue,
    workflowExecutionTimeout: `${KEEP_DAYS} days`,
    workflowIdReusePolicy: "REJECT_DUPLICATE",
  } as const;
  try {
    await retrying(server, signal, () => server.client.workflow.start(type, options));
  } catch (error) {
    if (!(error instanceof WorkflowExecutionAlreadyStartedError)) throw error;
  }
}

export async function query<T>(
  server: Server,
  workflowId: string,
  signal: AbortSignal,
  ask: (workflow: WorkflowHandle) => Promise<T>,
): Promise<T> {
  const workflow = server.client.workflow.getHandle(workflowId);
  const once = (): Promise<T> => server.connection.withDeadline(Date.now() + QUERY_LIMIT_MS, () => ask(workflow));
  return server.needingWorker(retrying(server, signal, once)).catch((error) => {
    throw isNotFound(error) ? missingWork(server) : error;
  });
}

/** The server's list may lag behind, so the newest may be missing from it. */
export function idsUnder(server: Server, prefix: string, signal: AbortSignal): Promise<string[]> {
  return retrying(server, signal, async () => {
    const ids: string[] = [];
    const query = `WorkflowId STARTS_WITH ${JSON.stringify(prefix)}`;
    for await (const { workflowId } of server.client.workflow.list({ query })) ids.push(workflowId);
    return ids.filter((id) => id.startsWith(prefix));
  });
}

export async function terminate(server: Server, workflowId: string, signal: AbortSignal): Promise<void> {
  await retrying(server, signal, () => server.client.workflow.getHandle(workflowId).terminate()).catch(unlessNotFound);
}

/** Ends workflows and deletes their histories. One that this client may not delete is left to the retention period. */
export async function deleteWorkflows(server: Server, ids: Iterable<string>, signal: AbortSignal): Promise<void> {
  const { connection, namespace } = server;
  const left = new Set(ids).values();
  async function deleteSome(): Promise<void> {
    for (const workflowId of left) {
      const request = { namespace, workflowExecution: { workflowId } };
      await retrying(server, signal, () => connection.workflowService.deleteWorkflowExecution(request))
        .catch(unlessNotFound)
        .catch(() => terminate(server, workflowId, signal));
    }
  }
  await Promise.all(Array.from({ length: DELETIONS_AT_ONCE }, deleteSome));
}

export function missingWork({ address }: Server): CoveyError {
  const causes = `it was ended there, it is over ${KEEP_DAYS} days old, or the server lost its data`;
  return new CoveyError(`The Temporal server at ${address} no longer has this agent's work: ${causes}.`, REMOTE);
}

function unlessNotFound(error: unknown): void {
  if (!isNotFound(error)) throw error;
}
