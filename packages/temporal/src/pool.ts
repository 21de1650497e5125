import { randomUUID } from "node:crypto";
import { setMaxListeners } from "node:events";
import { CoveyError, messageOf } from "@covey/contracts";
import type { Pool, PoolOptions, RemoteRun } from "@covey/core";
import type { Checkpoint } from "./git/packs.js";
import { WorktreeTransfer } from "./git/transfer.js";
import { toPayload } from "./history/blobs.js";
import { HistoryChannel, segmentId } from "./history/channel.js";
import { createStorage, startOnce } from "./history/storage.js";
import { connect, isNotFound, REMOTE, retrying, type Server } from "./server.js";
import type { RunInput } from "./workflows.js";

/** How long to wait for a worker if the server has seen none lately, and if it has. */
const PING_MS = { unseen: 3000, seen: 12_000 };
const READY_FOR_MS = 20_000;
/** Long enough for the rest of a batch to fail at once. */
const UNREADY_FOR_MS = 2000;
const DISCARD_LIMIT_MS = 5000;
const WORKFLOW_TASKS = 1;

/** Connects a session to the pool. Throws, saying what to do, if there is no server. */
export async function connectPool(options: PoolOptions): Promise<Pool> {
  const server = await connect(options);
  const closed = new AbortController();
  setMaxListeners(0, closed.signal);
  const transfer = new WorktreeTransfer(
    { server, secrets: options.secrets, signal: closed.signal },
    options.commandEnv,
  );
  const discarding = new Set<Promise<void>>();
  let ready: { until: number; answer: Promise<void> } | undefined;

  return {
    ready() {
      if (ready && Date.now() < ready.until) return ready.answer;
      const answer = ping(server);
      ready = { until: Date.now() + READY_FOR_MS, answer };
      answer.catch(() => {
        ready = { until: Date.now() + UNREADY_FOR_MS, answer };
      });
      return answer;
    },
    errand: (id) => remoteRunOn(server, id, discarding),
    async pack(worktree, pristine, isDenied) {
      const snapshot = await transfer.pack(worktree, pristine, isDenied);
      return { commit: snapshot.commit, parcel: snapshot };
    },
    unpack: (worktree, commit, checkpoints) => transfer.unpack(worktree, commit, checkpoints as Checkpoint[]),
    async close() {
      await Promise.allSettled(discarding);
      closed.abort();
      await server.connection.close();
    },
  };
}

function remoteRunOn(server: Server, id: string, discarding: Set<Promise<void>>): RemoteRun {
  const { workflow } = server.client;
  const workflowId = `covey/${id}`;
  let channel: HistoryChannel | undefined;
  return {
    async start(manifest, signal) {
      const [payload] = await Promise.all([
        toPayload(server, manifest, signal),
        createStorage(server, segmentId(id, 0), [], signal),
      ]);
      const input: RunInput = { id, order: payload };
      await startOnce(server, "coveyChild", { workflowId, args: [input] }, signal);
    },
    openChannel(listener, signal) {
      channel = new HistoryChannel(server, id, listener, signal);
      return channel;
    },
    async failure(signal) {
      await retrying(server, signal, () => workflow.getHandle(workflowId).result()).catch((error) => {
        // If the workflow is gone, its channel reports that.
        if (!isNotFound(error)) throw new CoveyError(`The pool gave up on it: ${firstCause(error)}`, REMOTE);
      });
      return new Promise(() => {});
    },
    discard(hasEnded) {
      const segments = Array.from({ length: (channel?.segment ?? 0) + 1 }, (_, segment) => segmentId(id, segment));
      const ids = hasEnded ? segments : [workflowId, ...segments];
      const done = server.connection
        .withDeadline(Date.now() + DISCARD_LIMIT_MS, () =>
          Promise.allSettled(ids.map((each) => workflow.getHandle(each).terminate("The session has its outcome."))),
        )
        .then(() => void discarding.delete(done));
      discarding.add(done);
      return done;
    },
  };
}

/** The server lists a worker for minutes after it has died, so only an answer proves that one is there. */
async function ping({ client, connection, namespace, address, queue }: Server): Promise<void> {
  try {
    await connection.withDeadline(Date.now() + PING_MS.seen + PING_MS.unseen, async () => {
      const request = { namespace, taskQueue: { name: queue }, taskQueueType: WORKFLOW_TASKS };
      const { pollers } = await connection.workflowService.describeTaskQueue(request);
      const workflowExecutionTimeout = pollers.length > 0 ? PING_MS.seen : PING_MS.unseen;
      const workflowId = `covey/ping/${randomUUID()}`;
      await client.workflow.execute("coveyPing", { taskQueue: queue, workflowId, workflowExecutionTimeout });
    });
  } catch (error) {
    if (!(error instanceof Error) || error.name !== "WorkflowFailedError") {
      throw new CoveyError(`The Temporal server at ${address} does not answer: ${firstCause(error)}`, REMOTE);
    }
    const flags = `--address ${address} --queue ${queue}${namespace === "default" ? "" : ` --namespace ${namespace}`}`;
    throw new CoveyError(
      `No worker answers on the queue "${queue}". Start one with \`covey worker ${flags}\`.`,
      REMOTE,
    );
  }
}

function firstCause(error: unknown): string {
  return error instanceof Error && error.cause ? firstCause(error.cause) : messageOf(error);
}
