import type { AgentSummary, LogRecord } from "@covey/contracts";
import { itemsOf, type LiveItem, type Tone } from "./items.js";

/** One agent's transcript, kept up to date from its entries. */
export class LiveTranscript {
  readonly #agentOf: (id: string) => AgentSummary | undefined;
  /** False until the stored part has been read. */
  #isLoaded = false;
  #records: LogRecord[] = [];
  #remarks: LiveItem[] = [];
  #items: LiveItem[] | undefined;

  constructor(agentOf: (id: string) => AgentSummary | undefined) {
    this.#agentOf = agentOf;
  }

  /** The same array until something changes. Prompts that the agent has yet to see come last. */
  get items(): readonly LiveItem[] {
    if (!this.#isLoaded) return [];
    const order = (item: LiveItem): number => (item.kind === "prompt" && item.waiting ? Number.MAX_VALUE : item.seq);
    this.#items ??= [...itemsOf(this.#records, this.#agentOf), ...this.#remarks].sort((a, b) => order(a) - order(b));
    return this.#items;
  }

  /** The agent's working folder, once the stored part has been read. */
  get cwd(): string | undefined {
    const entry = this.#records[0]?.entry;
    return entry?.type === "created" ? entry.spec.cwd : undefined;
  }

  /** What to call one of its background commands. */
  jobName(id: string): string | undefined {
    const found = this.#records.findLast(({ entry }) => entry.type === "job" && entry.job.id === id)?.entry;
    return found?.type === "job" ? found.job.description : undefined;
  }

  /** The last value of one of its notes. */
  note(name: string): unknown {
    const found = this.#records.findLast(({ entry }) => entry.type === "note" && entry.name === name)?.entry;
    return found?.type === "note" ? found.value : undefined;
  }

  /** Adds a line for the person alone, which is not stored and which no model sees. */
  remark(text: string, tone: Tone = "info", folded?: { heading: string; detail: string }): void {
    this.#remarks.push({
      key: `remark:${this.#remarks.length}`,
      seq: this.#seq,
      kind: "remark",
      tone,
      text,
      ...folded,
    });
    this.#items = undefined;
  }

  /** Entries that came while the stored ones were read may be among them, or after them. */
  load(stored: readonly LogRecord[]): void {
    const last = stored.at(-1)?.seq ?? 0;
    this.#records = [...stored, ...this.#records.filter(({ seq }) => seq > last)];
    // Such as a warning at a resume, which nobody would see above a long conversation.
    for (const remark of this.#remarks) remark.seq = Math.max(remark.seq, last);
    this.#items = undefined;
    this.#isLoaded = true;
  }

  add(record: LogRecord): void {
    if (record.seq <= this.#seq) return;
    this.#records.push(record);
    this.#items = undefined;
  }

  get #seq(): number {
    return this.#records.at(-1)?.seq ?? 0;
  }
}
