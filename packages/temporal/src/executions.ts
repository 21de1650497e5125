// Starting, asking and deleting the pool's workflows.
import { CoveyError } from "@covey/contracts";
import { defaultPayloadConverter, WorkflowExecutionAlreadyStartedError, type WorkflowHandle } from "@temporalio/client";
import { isNotFound, REMOTE, retrying, type Server } from "./server.js";

/** What no parent comes back to delete is ended after this long. */
export const KEEP_DAYS = 30;
/** A worker that has frozen may have taken the query, and the server does not try another. */
const QUERY_LIMIT_MS = 15_000;

/** With this code the session collects what a run did, and the child goes on in a new one. */
export const RESTART = { code: "remote_restart" };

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

/** A workflow's input and signals, in which earlier versions kept data. Undefined if there is no such workflow. */
export async function valuesIn(server: Server, id: string, signal: AbortSignal): Promise<unknown[] | undefined> {
  try {
    const { events } = await retrying(server, signal, () => server.client.workflow.getHandle(id).fetchHistory());
    return (events ?? [])
      .map((event) => event.workflowExecutionSignaledEventAttributes ?? event.workflowExecutionStartedEventAttributes)
      .flatMap((attributes) => attributes?.input?.payloads ?? [])
      .map((payload) => defaultPayloadConverter.fromPayload(payload));
  } catch (error) {
    if (isNotFound(error)) return undefined;
    throw error;
  }
}

/** Says whether it was running. */
export function terminate(server: Server, workflowId: string, signal: AbortSignal): Promise<boolean> {
  return isFound(retrying(server, signal, () => server.client.workflow.getHandle(workflowId).terminate()));
}

/** Says whether it was there. One that this client may not delete is ended, and left to the retention period. */
export function deleteWorkflow(server: Server, workflowId: string, signal: AbortSignal): Promise<boolean> {
  const request = { namespace: server.namespace, workflowExecution: { workflowId } };
  const deleted = retrying(server, signal, () => server.connection.workflowService.deleteWorkflowExecution(request));
  return isFound(deleted).catch(() => terminate(server, workflowId, signal));
}

/** Deletes workflows that are numbered from 0, and of which each was started only after the one `width` before it. */
export async function deleteSeries(
  server: Server,
  idOf: (index: number) => string,
  width: number,
  signal: AbortSignal,
): Promise<void> {
  async function deleteFrom(first: number): Promise<void> {
    for (let index = first; await deleteWorkflow(server, idOf(index), signal); ) index += width;
  }
  await Promise.all(Array.from({ length: width }, (_, first) => deleteFrom(first)));
}

export function missingWork({ address }: Server): CoveyError {
  const causes = `it was ended there, it is over ${KEEP_DAYS} days old, or the server lost its data`;
  return new CoveyError(`The Temporal server at ${address} no longer has this agent's work: ${causes}.`, REMOTE);
}

async function isFound(call: Promise<unknown>): Promise<boolean> {
  try {
    await call;
    return true;
  } catch (error) {
    if (isNotFound(error)) return false;
    throw error;
  }
}
