// Workflow histories are all that a parent and its workers share, so they are where files and logs are kept.
import { CoveyError } from "@covey/contracts";
import { defaultPayloadConverter, WorkflowExecutionAlreadyStartedError } from "@temporalio/client";
import { isNotFound, REMOTE, retrying, type Server } from "../server.js";

const KEEP_FOR = "7 days";
const PAGE_EVENTS = 100;

export async function createStorage(server: Server, id: string, args: unknown[], signal: AbortSignal): Promise<void> {
  const options = { startDelay: KEEP_FOR, workflowExecutionTimeout: "1 day" } as const;
  await startOnce(server, "coveyStorage", { workflowId: id, args, ...options }, signal);
}

type StartOptions = Omit<Parameters<Server["client"]["workflow"]["start"]>[1], "taskQueue">;

export async function startOnce(
  server: Server,
  type: string,
  options: StartOptions,
  signal: AbortSignal,
): Promise<void> {
  const all = { ...options, taskQueue: server.queue, workflowIdReusePolicy: "REJECT_DUPLICATE" } as const;
  try {
    await retrying(server, signal, () => server.client.workflow.start(type, all));
  } catch (error) {
    if (!(error instanceof WorkflowExecutionAlreadyStartedError)) throw error;
  }
}

/** The workflow's input if it has one, then each signal's, as they arrive. Ends when the workflow has. */
export async function* storedValues(server: Server, id: string, signal: AbortSignal): AsyncGenerator<unknown> {
  const { connection, namespace } = server;
  const request = { namespace, execution: { workflowId: id }, waitNewEvent: true, maximumPageSize: PAGE_EVENTS };
  let nextPageToken: Uint8Array | undefined;
  do {
    const page = await retrying(server, signal, () =>
      connection.workflowService.getWorkflowExecutionHistory({ ...request, nextPageToken }),
    ).catch((error) => {
      throw isNotFound(error) ? missingWork(server) : error;
    });
    for (const event of page.history?.events ?? []) {
      const { input } =
        event.workflowExecutionSignaledEventAttributes ?? event.workflowExecutionStartedEventAttributes ?? {};
      for (const payload of input?.payloads ?? []) yield defaultPayloadConverter.fromPayload(payload);
    }
    nextPageToken = page.nextPageToken;
  } while (nextPageToken?.length);
}

export function missingWork({ address }: Server): CoveyError {
  const causes = `it was ended there, it is over ${KEEP_FOR} old, or the server lost its data`;
  return new CoveyError(`The Temporal server at ${address} no longer has this agent's work: ${causes}.`, REMOTE);
}
