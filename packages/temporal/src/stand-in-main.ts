// The process that `StandIn` starts. It runs workflows and no child, until its parent lets go of it or dies.
import { once } from "node:events";
import { NativeConnection } from "@temporalio/worker";
import type { StandInOrder } from "./stand-in.js";
import { createWorkflowWorker, installRuntime } from "./workflow-worker.js";

const CACHED_WORKFLOWS = 50;
/** A clean end tells the server not to wait for this worker, but the server may be away. */
const SHUTDOWN_LIMIT_MS = 3000;

// The parent may have let go while the imports loaded.
if (!process.connected) process.exit(0);
const released = once(process, "disconnect");
released.then(() => setTimeout(() => process.exit(0), SHUTDOWN_LIMIT_MS).unref());
const [{ connectionOptions, namespace, workflowQueue }] = (await once(process, "message")) as [StandInOrder];
installRuntime(() => {});
const connection = await NativeConnection.connect(connectionOptions);
const worker = await createWorkflowWorker({ connection, namespace, taskQueue: workflowQueue }, CACHED_WORKFLOWS);
await worker.runUntil(released);
await connection.close();
