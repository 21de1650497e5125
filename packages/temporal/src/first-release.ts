// Collects a run that version 0.1 left on the server, which kept messages as signals and chunks as workflows' input.
import { CoveyError } from "@covey/contracts";
import type { RemoteRun } from "@covey/core";
import { deleteWorkflow, missingWork, RESTART, terminate, valuesIn } from "./executions.js";
import type { RunParts } from "./run.js";
import type { Envelope } from "./storage/blobs.js";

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
      if (!values) throw new CoveyError("An earlier Covey began this run.", RESTART);
      for (const envelope of values.slice(0, MESSAGES_PER_LOG) as ({ id: string } & Envelope)[]) {
        if (heard.has(envelope.id)) continue;
        heard.add(envelope.id);
        listener(await blobs.open(envelope, signal));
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
    discard: () => cleanUp((signal) => Promise.all(ids.map((each) => deleteWorkflow(server, each, signal)))),
  };
}
