// Says whose a change in a shared folder is. The folder is looked at before and after each command of a child, and what
// changed between two looks belongs to the calls that ran between them.
import { type FileChange, type FolderWatch, messageOf } from "@covey/contracts";
import { isWithin } from "@covey/internal";

/** A call that may change files. */
export interface Writer {
  agentId: string;
  /** It can change only what lies in these. Absent if that is not known. */
  reach?: readonly string[];
  /** The paths that it is known to change. */
  named?: readonly string[];
}

export interface Findings {
  /** `among` lists the agents that may have made the change, if there are several. */
  changes: (FileChange & { among?: string[] })[];
  /** Why some may be missing. */
  gap?: string;
}

/** A folder that cannot be read this often is not tried again, since each try may be slow. */
const MAX_FAILURES = 3;

export class SharedFolder {
  readonly #openWatch: () => FolderWatch;
  /** With findings, if they are wanted. */
  readonly #writers = new Map<Writer, Findings | undefined>();
  /** Unobserved writers that have ended, and whose changes the next look may still find. */
  readonly #ended = new Set<Writer>();
  readonly #faults: string[] = [];
  #watch: FolderWatch | undefined;
  #observed = 0;
  #latestLook: Promise<unknown> = Promise.resolve();
  #nextLook: Promise<string | undefined> | undefined;

  constructor(openWatch: () => FolderWatch) {
    this.#openWatch = openWatch;
  }

  /** For a call whose changes need not be found, but must not be taken for another's. Gives the means to end it. */
  admit(writer: Writer): () => void {
    this.#writers.set(writer, undefined);
    return () => void (this.#observed > 0 ? this.#ended.add(writer) : this.#writers.delete(writer));
  }

  /** Resolves when the call may begin, with the means to end it. Neither rejects. */
  async observe(writer: Writer): Promise<() => Promise<Findings>> {
    this.#observed++;
    const findings: Findings = { changes: [], gap: await this.#look() };
    this.#writers.set(writer, findings);
    return async () => {
      await this.#look();
      this.#writers.delete(writer);
      if (--this.#observed === 0) this.#forget([...this.#ended]);
      return findings;
    };
  }

  /** A look that begins after this call. All who ask while one is under way share the next. Gives the fault, if it fails. */
  #look(): Promise<string | undefined> {
    if (this.#nextLook) return this.#nextLook;
    this.#nextLook = this.#latestLook.then(() => {
      this.#nextLook = undefined;
      return this.#lookNow();
    });
    this.#latestLook = this.#nextLook;
    return this.#nextLook;
  }

  async #lookNow(): Promise<string | undefined> {
    const ended = [...this.#ended];
    let fault = this.#faults[MAX_FAILURES - 1];
    try {
      this.#watch ??= this.#openWatch();
      if (fault === undefined) for (const change of await this.#watch.changes()) this.#attribute(change);
    } catch (error) {
      fault = `What its commands changed could not be seen: ${messageOf(error)}`;
      this.#faults.push(fault);
      this.#watch = undefined;
    }
    if (fault !== undefined) for (const findings of this.#writers.values()) if (findings) findings.gap = fault;
    this.#forget(ended);
    return fault;
  }

  #attribute(change: FileChange): void {
    const { path } = change;
    const able = [...this.#writers.keys()].filter(({ reach }) => reach?.some((place) => isWithin(path, place)) ?? true);
    const naming = able.filter(({ named }) => named?.includes(path));
    const writers = naming.length > 0 ? naming : able;
    const among = [...new Set(writers.map(({ agentId }) => agentId))];
    for (const agentId of among) {
      const findings = writers.flatMap((writer) => (writer.agentId === agentId && this.#writers.get(writer)) || []);
      findings[0]?.changes.push(among.length > 1 ? { ...change, among } : change);
    }
  }

  #forget(writers: readonly Writer[]): void {
    for (const writer of writers) {
      this.#writers.delete(writer);
      this.#ended.delete(writer);
    }
  }
}
