import {
  CoveyError,
  codeOf,
  messageOf,
  type Ports,
  type Recovered,
  type RecoverOptions,
  type ResumeOptions,
  type RunResult,
  type Session,
  type SessionInfo,
} from "@covey/contracts";
import { readTree } from "@covey/core";

export type Resume = (sessionId: string, options: ResumeOptions | undefined) => Promise<Session>;

/** Sessions that one call of `recover` drives at a time. */
const AT_ONCE = 32;
const FIRST_DELAY_MS = 5000;
const MAX_DELAY_MS = 300_000;

/** Drives what is left of a session, and closes it. Gives nothing if nothing was left. */
export async function finish(session: Session): Promise<RunResult | undefined> {
  try {
    const isAtWork = session.agents().some(({ status }) => status === "running");
    return isAtWork ? await session.carryOn({ onlyRunning: true }) : undefined;
  } finally {
    await session.close();
  }
}

/** Finds the sessions that were cut short, and carries them on. */
export class Recovery {
  readonly #ports: Ports;
  readonly #resume: Resume;
  /** Set for a store that others use too, such as the home's. */
  readonly #onlyIn: string | undefined;
  /** Those that failed or paused, and when to try again. */
  readonly #delayed = new Map<string, { until: number; delayMs: number }>();
  /** For a store that cannot say what is unfinished: when each session that needs nothing was last changed. */
  readonly #settled = new Map<string, number>();
  readonly #underWay = new Set<string>();

  constructor(ports: Ports, resume: Resume, onlyIn: string | undefined) {
    this.#ports = ports;
    this.#resume = resume;
    this.#onlyIn = onlyIn;
  }

  async run(options: RecoverOptions, closed: AbortSignal): Promise<Recovered[]> {
    // A timer may still call this while the Covey closes.
    const candidates = await this.#candidates().catch((error) => (closed.aborted ? [] : Promise.reject(error)));
    const queue = candidates.values();
    const recovered: Recovered[] = [];
    const work = async (): Promise<void> => {
      for (const info of queue) {
        const { id } = info;
        const isDelayed = this.#ports.clock.now() < (this.#delayed.get(id)?.until ?? 0);
        if (isDelayed || this.#underWay.has(id) || closed.aborted) continue;
        this.#underWay.add(id);
        try {
          const result = await this.#carryOn(info, options);
          if (result) recovered.push({ id, result });
          if (result?.paused) this.#delay(id, result.paused.resetsAt);
          else this.#delayed.delete(id);
        } catch (cause) {
          // Another process was quicker, or this one is ending.
          if (["session_busy", "session_not_found", "closed"].includes(codeOf(cause) ?? "") || closed.aborted) continue;
          recovered.push({ id, error: new CoveyError(messageOf(cause), { code: codeOf(cause), cause }) });
          this.#delay(id);
        } finally {
          this.#underWay.delete(id);
        }
      }
    };
    await Promise.all(Array.from({ length: AT_ONCE }, work));
    return recovered;
  }

  async #candidates(): Promise<SessionInfo[]> {
    const { store } = this.#ports;
    const found = await (store.unfinished?.() ?? store.list({ cwd: this.#onlyIn }));
    const ids = new Set(found.map(({ id }) => id));
    for (const known of [this.#delayed, this.#settled])
      for (const id of known.keys()) if (!ids.has(id) && !this.#underWay.has(id)) known.delete(id);
    return found.filter(
      ({ id, cwd, live, updatedAt }) => !live && cwd === (this.#onlyIn ?? cwd) && this.#settled.get(id) !== updatedAt,
    );
  }

  async #carryOn(info: SessionInfo, { options }: RecoverOptions): Promise<RunResult | undefined> {
    const { store } = this.#ports;
    const given = await options?.(info);
    if (given === false) return undefined;
    const isAtWork = async () => (await readTree(store, info.id)).some(({ status }) => status === "running");
    if (await isAtWork()) {
      const result = await finish(await this.#resume(info.id, given));
      const needsNothing = !store.unfinished && (result?.paused?.code ?? "approval") === "approval";
      if (needsNothing) this.#settled.set(info.id, (await store.find(info.id))?.updatedAt ?? 0);
      return result;
    }
    // Its holder died with nothing to do. It is not opened, since that would run hooks and start servers.
    if (store.unfinished)
      await (await store.acquire(info.id)).release({ unfinished: await isAtWork().catch(() => true) });
    else this.#settled.set(info.id, info.updatedAt);
    return undefined;
  }

  #delay(id: string, until = 0): void {
    const delayMs = Math.min(2 * (this.#delayed.get(id)?.delayMs ?? FIRST_DELAY_MS / 2), MAX_DELAY_MS);
    this.#delayed.set(id, { until: Math.max(until, this.#ports.clock.now() + delayMs), delayMs });
  }
}
