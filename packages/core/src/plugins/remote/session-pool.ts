import type { Agent, Host } from "@covey/contracts";
import { abortController, diagnose, pause } from "@covey/internal";
import { openRunOf, remoteRunId } from "./notes.js";
import type { Pool } from "./ports.js";
import { Uploads } from "./uploads.js";

/** A wait for a worker that is shorter than this goes unmentioned. */
const QUIET_WAIT_MS = 5000;
const FIRST_MESSAGE_MS = 15_000;

export interface Connected {
  pool: Pool;
  uploads: Uploads;
}

/** A session's connection to the pool, made when a child first needs it. */
export class SessionPool {
  readonly #host: Host;
  readonly #connect: (host: Host) => Promise<Pool>;
  readonly #closed = abortController();
  #connecting: Promise<Connected> | undefined;
  #ready: Promise<void> | undefined;

  constructor(host: Host, connect: (host: Host) => Promise<Pool>) {
    this.#host = host;
    this.#connect = connect;
  }

  connect(): Promise<Connected> {
    this.#connecting ??= this.#connect(this.#host).then(
      (pool) => ({ pool, uploads: new Uploads(this.#host, pool) }),
      (error) => {
        // The user may start the server, and the model try again.
        this.#connecting = undefined;
        throw error;
      },
    );
    return this.#connecting;
  }

  /** Waits a while for a worker, and says so once for all the children that wait. */
  async ready(signal?: AbortSignal): Promise<void> {
    this.#ready ??= this.#waitForWorker().finally(() => {
      this.#ready = undefined;
    });
    // A closing session waits for its spawns before it closes its plugins, and `until` is what hears of that.
    const over = abortController();
    const interrupted = this.#host.root.until(() => false, AbortSignal.any([over.signal, ...(signal ? [signal] : [])]));
    await Promise.race([this.#ready, interrupted]).finally(() => over.abort());
  }

  /** A session has one address and one key, so one child's messages prove them. */
  async assertReadable(): Promise<void> {
    const host = this.#host;
    const agent = [...host.agents()].find((each) => each.active && openRunOf(each)?.commit !== undefined);
    const run = agent && openRunOf(agent);
    if (!agent || !run) return;
    const remoteRun = (await this.connect()).pool.errand(remoteRunId(host, agent, run), run.version ?? 1);
    const over = abortController();
    const heard = new Promise<void>((resolve, reject) => {
      remoteRun.openChannel(() => resolve(), over.signal).broken.catch(reject);
    });
    // A run with no message has done nothing yet.
    await Promise.race([heard, pause(host.ports.clock, FIRST_MESSAGE_MS, over.signal)]).finally(() => over.abort());
  }

  async close(): Promise<void> {
    this.#closed.abort();
    const connected = await this.#connecting?.catch(() => undefined);
    connected?.uploads.close();
    await connected?.pool.close();
  }

  async #waitForWorker(): Promise<void> {
    const answer = (await this.connect()).pool.ready();
    let isAnswered = false;
    const answered = answer.then(() => {
      isAnswered = true;
    });
    await pause(this.#host.ports.clock, QUIET_WAIT_MS, this.#closed.signal, answered);
    if (!isAnswered) diagnose(this.#host, "warning", "remote", "Waiting for a worker to start.");
    await answered;
  }
}

export function warn(host: Host, { id }: Agent, message: string): void {
  diagnose(host, "warning", `agent ${id}`, message);
}
