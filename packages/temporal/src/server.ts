import { setTimeout as sleep } from "node:timers/promises";
import { CoveyError, messageOf } from "@covey/contracts";
import type { PoolOptions } from "@covey/core";
import { onAbort } from "@covey/internal";
import { Client, Connection, isGrpcServiceError } from "@temporalio/client";
import { type ClientConnectConfig, loadClientConnectConfig } from "@temporalio/envconfig";

const CONNECT_LIMIT_MS = 4000;
const DEFAULT_QUEUE = "covey";
const GRPC = { notFound: 5, denied: 7, unknownUser: 16 };
/** 9 is a workflow that no worker has answered for lately; 2 and 13 are how a proxy's broken stream may look. */
const TRANSIENT = new Set([1, 2, 4, 8, 9, 10, 13, 14]);
const RETRY_MS = 1000;
/** By default gRPC waits up to two minutes between attempts, long after the server is back. */
const CHANNEL_ARGS = { "grpc.max_reconnect_backoff_ms": 3000 };

export const REMOTE = { code: "remote" };

/** The server or the database does not answer, and may yet. */
export class Unreachable extends CoveyError {}

/** A connection to a Temporal server, with the pool's namespace and queue. */
export interface Server {
  client: Client;
  connection: Connection;
  connectionOptions: ClientConnectConfig["connectionOptions"];
  address: string;
  namespace: string;
  /** Where children wait for a worker. */
  queue: string;
  /** Where the workflows run. They go on while a worker is full or draining. */
  workflowQueue: string;
  /** Wraps a call that the server can answer only with the help of a worker. */
  needingWorker<T>(answer: Promise<T>): Promise<T>;
}

/** TLS, the API key and headers come from Temporal's own variables and profile file. */
export async function connect({ settings, env }: Pick<PoolOptions, "settings" | "env">): Promise<Server> {
  const configured = temporalSettings(env);
  const address = settings.address ?? configured.connectionOptions.address;
  if (!address) {
    const advice = 'Put {"remote": {"address": "HOST:PORT"}} in ~/.covey/settings.json; a worker also takes --address.';
    throw new CoveyError(`Remote agents need the address of a Temporal server. ${advice}`, REMOTE);
  }
  const namespace = settings.namespace ?? configured.namespace ?? "default";
  const connectionOptions = { ...configured.connectionOptions, address };
  const { tls, apiKey, metadata } = connectionOptions;
  const connection = Connection.lazy({ address, tls, apiKey, metadata, interceptors: [], channelArgs: CHANNEL_ARGS });
  try {
    await connection.withDeadline(Date.now() + CONNECT_LIMIT_MS, () =>
      connection.workflowService.describeNamespace({ namespace }),
    );
  } catch (error) {
    await connection.close();
    throw connectFailure(error, address, namespace);
  }
  const client = new Client({ connection, namespace });
  const queue = settings.queue ?? DEFAULT_QUEUE;
  const queues = { queue, workflowQueue: `${queue}-workflows` };
  return { client, connection, connectionOptions, address, namespace, ...queues, needingWorker: (answer) => answer };
}

/** Repeats a call for as long as the server is down or busy. The call must be safe to repeat. */
export function retrying<T>({ connection }: Server, signal: AbortSignal, call: () => Promise<T>): Promise<T> {
  const isTransient = (error: unknown): boolean => TRANSIENT.has(statusOf(error) ?? 0);
  return retryWhile(isTransient, signal, () => withOwnSignal(signal, (own) => connection.withAbortSignal(own, call)));
}

/** The SDK leaves a listener on the signal for each call, which on a signal that lives long is a leak. */
async function withOwnSignal<T>(signal: AbortSignal, call: (own: AbortSignal) => Promise<T>): Promise<T> {
  const own = new AbortController();
  const cancel = onAbort(signal, () => own.abort(signal.reason));
  return call(own.signal).finally(cancel);
}

export async function retryWhile<T>(
  isTransient: (error: unknown) => boolean,
  signal: AbortSignal,
  call: () => Promise<T>,
): Promise<T> {
  for (;;) {
    signal.throwIfAborted();
    try {
      return await call();
    } catch (error) {
      signal.throwIfAborted();
      if (!isTransient(error)) throw error;
      await sleep(RETRY_MS * (0.5 + Math.random()), undefined, { signal });
    }
  }
}

export function isNotFound(error: unknown): boolean {
  return statusOf(error) === GRPC.notFound || (error instanceof Error && error.name === "WorkflowNotFoundError");
}

export function firstCause(error: unknown): unknown {
  return error instanceof Error && error.cause ? firstCause(error.cause) : error;
}

function statusOf(error: unknown): number | undefined {
  if (isGrpcServiceError(error)) return error.code;
  return error instanceof Error ? statusOf(error.cause) : undefined;
}

function temporalSettings(env: PoolOptions["env"]): ClientConnectConfig {
  const set = Object.entries(env).flatMap(([name, value]) => (value ? [[name, value]] : []));
  try {
    return loadClientConnectConfig({ overrideEnvVars: Object.fromEntries(set) });
  } catch (cause) {
    throw new CoveyError(`Temporal's settings cannot be read: ${messageOf(cause)}`, { ...REMOTE, cause });
  }
}

function connectFailure(cause: unknown, address: string, namespace: string): CoveyError {
  const status = statusOf(cause);
  const said = isGrpcServiceError(cause) ? cause.details : messageOf(cause);
  const detail = said.replace(/Resolution note:\s*$/, "").trim();
  const server = `The Temporal server at ${address}`;
  const options = { ...REMOTE, cause };
  if (status === GRPC.notFound) {
    return new CoveyError(`${server} has no namespace "${namespace}". Create it, or set remote.namespace.`, options);
  }
  if (status === GRPC.denied || status === GRPC.unknownUser) {
    const advice = "Check TEMPORAL_API_KEY and the namespace.";
    return new CoveyError(`${server} refused this client (${detail}). ${advice}`, options);
  }
  const advice = "Start one with `temporal server start-dev`, or check the address and the TEMPORAL_TLS settings.";
  return new Unreachable(`No Temporal server answers at ${address}. ${advice} (${detail})`, options);
}
