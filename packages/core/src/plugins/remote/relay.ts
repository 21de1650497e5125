import { isDeepStrictEqual } from "node:util";
import { type AgentRun, BUDGET, codeOf, messageOf, type Outcome } from "@covey/contracts";
import { abortController, isClosing, onAbort, pause, within } from "@covey/internal";
import { policyOf } from "./manifest.js";
import { Mirror } from "./mirror.js";
import type { Bundle, Channel, Pool, RemoteRun } from "./ports.js";
import { EpochFence, type Frame, type FromParent, type FromWorker, type Policy, type Request } from "./protocol.js";
import { serve } from "./requests.js";
import { warn } from "./session-pool.js";

/** How long a worker has to end a stopped child by itself, and then the pool to take note that it is over. */
const STOP_GRACE_MS = 6000;
const REVOKE_LIMIT_MS = 14_000;
const SILENCE_MS = 30_000;

/** The parent's end of one remote run's channel. After a crash, a new one reads the channel from its start. */
export class Relay {
  readonly checkpoints: Bundle[] = [];
  readonly #number: number;
  readonly #run: AgentRun;
  readonly #mirror: Mirror;
  readonly #fence = new EpochFence();
  readonly #over = abortController();
  /** Requests with no answer in the channel, and the means to withdraw those that are being served. */
  readonly #requests = new Map<string, { request: Request; isOld: boolean; serving?: AbortController }>();
  readonly #sentMail = new Set<string>();
  #sentPolicy: Policy | undefined;
  #channel: Channel | undefined;
  #caughtUp = false;
  /** Whether the reading has passed what an earlier process had shown to observers. */
  #isNews = false;
  #heardAt = 0;
  #worker = "";
  #end: (outcome: Outcome) => void = () => {};

  constructor(runNumber: number, run: AgentRun) {
    this.#number = runNumber;
    this.#run = run;
    this.#mirror = new Mirror(runNumber, run);
  }

  get hasEnded(): boolean {
    return this.#fence.ended;
  }

  /** Whether it has read all that was in the channel when it began. */
  get isCaughtUp(): boolean {
    return this.#caughtUp;
  }

  /** Gives the child's outcome, or none if it was stopped and no worker answered. */
  async follow(remoteRun: RemoteRun, pool: Pool): Promise<Outcome | undefined> {
    const { signal } = this.#over;
    try {
      return await new Promise<Outcome | undefined>((resolve, reject) => {
        this.#end = resolve;
        this.#channel = remoteRun.openChannel((message) => this.#hear(this.#fence.admit(message)), signal);
        this.#channel.broken.catch(reject);
        // What the worker did before the pool gave up may still be on its way, its outcome included.
        const readToEnd = async (error: unknown): Promise<void> => {
          await this.#send([{ kind: "revoke" }]);
          throw error;
        };
        remoteRun.failure(signal).catch(readToEnd).catch(reject);
        this.#untilStopped().then(() => resolve(undefined), reject);
        this.#keepInformed().catch(reject);
        this.#watchForSilence(pool).catch(reject);
      });
    } finally {
      this.#over.abort();
    }
  }

  /** Deals with what a remote run left open, however it ended. */
  finish(): void {
    if (!this.hasEnded) this.#mirror.markOpenCallsStarted();
    this.#releaseLost(() => true);
  }

  #hear(frame: Frame | undefined): void {
    if (!frame || this.#over.signal.aborted) return;
    if (frame.by === "parent") {
      for (const item of frame.items) if (item.kind === "answer") this.#requests.delete(item.id);
      return;
    }
    this.#heardAt = this.#run.host.ports.clock.now();
    for (const item of frame.items) this.#take(item);
    if (this.#caughtUp) this.#serveRequests();
  }

  #take(item: FromWorker): void {
    const { agent, host } = this.#run;
    switch (item.kind) {
      case "claim":
        this.#worker = item.worker;
        for (const id of this.#requests.keys()) this.#withdraw(id);
        break;
      case "record":
        if (item.record.entry.type === "settled") this.#end(this.#attributed(item.record.entry.outcome));
        else if (this.#mirror.copy(item.record)) this.#isNews = true;
        break;
      case "checkpoint":
        this.checkpoints.push(item.parcel);
        break;
      case "report": {
        const content = [{ type: "text" as const, text: item.text }];
        agent.parent?.post({ id: `${agent.id}:${this.#number}:${item.id}`, kind: "report", from: agent.id, content });
        break;
      }
      case "event":
        if (this.#caughtUp || this.#isNews) this.#mirror.show(item.event);
        break;
      case "request":
        this.#requests.set(item.id, { request: item.request, isOld: !this.#caughtUp });
        break;
      case "withdraw":
        this.#withdraw(item.id);
        break;
      case "repay":
        host.use(BUDGET)?.release(agent, this.#fullId(item.id), item.end);
        break;
    }
  }

  #attributed(outcome: Outcome): Outcome {
    const { cause } = outcome;
    if (outcome.status !== "failed" || !cause) return outcome;
    return { ...outcome, cause: { ...cause, message: `${cause.message} (on the worker ${this.#worker})` } };
  }

  #serveRequests(): void {
    if (this.#fence.ended) return;
    this.#releaseLost((id) => !id.startsWith(this.#fullId(`${this.#fence.epoch}.`)));
    for (const [id, open] of this.#requests) {
      if (open.serving) continue;
      open.serving = abortController();
      const cancel = onAbort(this.#over.signal, () => this.#withdraw(id));
      this.#answer(id, open, open.serving.signal).finally(cancel);
    }
  }

  async #answer(
    id: string,
    { request, isOld }: { request: Request; isOld: boolean },
    signal: AbortSignal,
  ): Promise<void> {
    // A resume tries a usage limit again, so one that was met before it does not hold the child.
    const served =
      request.for === "pause" && isOld
        ? Promise.resolve(true)
        : serve(this.#fullId(id), request, { ...this.#run, signal });
    const answer = await served.then(
      (value) => ({ value }),
      (error) => ({ error: { code: codeOf(error), message: messageOf(error) } }),
    );
    // A channel that fails says so through `broken`.
    if (!signal.aborted) await this.#send([...this.#news(), { kind: "answer", id, ...answer }]).catch(() => {});
  }

  #withdraw(id: string): void {
    this.#requests.get(id)?.serving?.abort();
    this.#requests.delete(id);
  }

  #releaseLost(isLost: (id: string) => boolean): void {
    const { agent, host } = this.#run;
    const budget = host.use(BUDGET);
    for (const id of budget?.reservations(agent).filter(isLost) ?? []) budget?.release(agent, id, "lost");
  }

  #fullId(id: string): string {
    return `${this.#run.agent.id}:${this.#number}:${id}`;
  }

  /** Sends the worker new mail and policy. Once its first message comes back, the relay has read all earlier ones. */
  async #keepInformed(): Promise<void> {
    const { agent, host } = this.#run;
    const cancel = host.on((event) => {
      if (event.type !== "entry" || (event.agentId !== agent.id && event.agentId !== host.root.id)) return;
      if (!["mail", "note", "changed"].includes(event.entry.type)) return;
      const news = this.#news();
      if (news.length > 0) this.#send(news).catch(() => {});
    });
    onAbort(this.#over.signal, cancel);
    await this.#send(this.#news());
    this.#caughtUp = true;
    this.#serveRequests();
  }

  #news(): FromParent[] {
    const terms = policyOf(this.#run);
    const news: FromParent[] = isDeepStrictEqual(terms, this.#sentPolicy) ? [] : [{ kind: "terms", terms }];
    this.#sentPolicy = terms;
    for (const mail of this.#run.agent.state.inbox.values()) {
      if (!this.#sentMail.has(mail.id)) news.push({ kind: "mail", mail });
      this.#sentMail.add(mail.id);
    }
    return news;
  }

  async #untilStopped(): Promise<void> {
    const { signal, host } = this.#run;
    await new Promise<void>((resolve) => onAbort(this.#over.signal, onAbort(signal, resolve)));
    if (isClosing(signal)) throw signal.reason;
    const told = this.#send([{ kind: "stop", reason: messageOf(signal.reason) }]);
    const isUnheld = told.then(() => (this.#fence.epoch === 0 ? undefined : new Promise(() => {})));
    await pause(host.ports.clock, STOP_GRACE_MS, this.#over.signal, isUnheld);
    await this.#revoke();
  }

  async #revoke(): Promise<void> {
    if (this.#over.signal.aborted) return;
    const late = "The pool could not be told to end this agent, so a worker may still be running it.";
    const revoked = this.#send([{ kind: "revoke" }]);
    await within(this.#run.host.ports.clock, REVOKE_LIMIT_MS, revoked, late).catch(() => this.#warn(late));
  }

  async #watchForSilence(pool: Pool): Promise<void> {
    const { clock } = this.#run.host.ports;
    for (let warnedAt = -1; ; ) {
      await pause(clock, SILENCE_MS, this.#over.signal);
      if (clock.now() - this.#heardAt < SILENCE_MS || warnedAt === this.#heardAt) continue;
      await pool.ready().catch((error) => {
        warnedAt = this.#heardAt;
        this.#warn(`It waits for the pool. ${messageOf(error)}`);
      });
    }
  }

  #warn(message: string): void {
    if (!this.#over.signal.aborted) warn(this.#run.host, this.#run.agent, message);
  }

  async #send(items: FromParent[]): Promise<void> {
    // Nothing may leave that this side could forget in a crash.
    await this.#run.host.flush();
    await this.#channel?.send(this.#run.host.redact({ by: "parent", items } satisfies Frame));
  }
}
