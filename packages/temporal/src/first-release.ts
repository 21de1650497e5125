// Collects a run that version 0.1 left on the server, which kept messages as signals and chunks as workflows' input.
import { CoveyError } from "@covey/contracts";
import type { RemoteRun } from "@covey/core";
import { defaultPayloadConverter } from "@temporalio/client";
import { deleteWorkflows, missingWork, terminate } from "./executions.js";
import type { RunParts } from "./run.js";
import { isNotFound, retrying, type Server } from "./server.js";
import { type Blob, type Envelope, unzipJson } from "./storage/blobs.js";

/** Any after these were sent again, to the next workflow. */
const MESSAGES_PER_LOG = 1000;

/** Ends the run and reads what it did. If that holds no outcome, the channel breaks with the code `remote_restart`. */
export function firstReleaseRun({ server, blobs, cleanUp }: RunParts, id: string): RemoteRun {
  const ids = [`covey/${id}`];

  async function read(listener: (message: unknown) => void, signal: AbortSignal): Promise<never> {
    await terminate(server, `covey/${id}`, signal);
    const heard = new Set<string>();
    for (let part = 0; ; part++) {
      const log = `covey/${id}/log/${part}`;
      ids.push(log);
      // From here on its worker can commit nothing, and so runs nothing that changes files.
      await terminate(server, log, signal);
      const values = await valuesIn(server, log, signal);
      if (!values && part === 0) throw missingWork(server);
      if (!values) throw new CoveyError("An earlier Covey began this run.", { code: "remote_restart" });
      for (const envelope of values.slice(0, MESSAGES_PER_LOG) as ({ id: string } & Envelope)[]) {
        if (heard.has(envelope.id)) continue;
        heard.add(envelope.id);
        if ("value" in envelope) listener(envelope.value);
        else {
          const { gzipped } = envelope;
          listener(await unzipJson(firstReleaseChunks(server, gzipped, signal) ?? blobs.download(gzipped, signal)));
        }
      }
    }
  }

  return {
    async start() {},
    openChannel(listener, signal) {
      const broken = read(listener, signal);
      return { broken, send: () => broken };
    },
    failure: () => new Promise(() => {}),
    // Its chunks may be other sessions' too, and expire by themselves.
    discard: () => cleanUp((signal) => deleteWorkflows(server, ids, signal)),
  };
}

/** The bytes of a blob, if it is in that version's form. */
export function firstReleaseChunks(
  server: Server,
  blob: Blob | { chunks: string[] },
  signal: AbortSignal,
): AsyncIterable<Uint8Array> | undefined {
  async function* bytesOf(ids: readonly string[]): AsyncGenerator<Uint8Array> {
    for (const id of ids) {
      const [bytes] = (await valuesIn(server, id, signal)) ?? [];
      if (!(bytes instanceof Uint8Array)) throw missingWork(server);
      yield bytes;
    }
  }
  return "chunks" in blob ? bytesOf(blob.chunks) : undefined;
}

/** A workflow's input and signals, or undefined if there is no such workflow. */
async function valuesIn(server: Server, id: string, signal: AbortSignal): Promise<unknown[] | undefined> {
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
