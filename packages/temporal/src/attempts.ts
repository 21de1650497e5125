import type { Info } from "@temporalio/activity";

/** A fault may be one worker's own, such as a full disk, so a few others get to try. */
const MAX_FAULTS = 5;
/** A child may be what kills its workers. */
export const MAX_LOST = 50;

/** How a run's earlier attempts ended. Temporal counts them all alike, so each heartbeat carries this to the next. */
export class Attempts {
  readonly counts: { handovers: number; faults: number };
  /** Whether too many ended without a word from their worker. */
  readonly areLost: boolean;

  constructor({ attempt, heartbeatDetails }: Pick<Info, "attempt" | "heartbeatDetails">) {
    this.counts = { handovers: 0, faults: 0, ...heartbeatDetails };
    this.areLost = attempt - 1 - this.counts.handovers - this.counts.faults >= MAX_LOST;
  }

  handOver(): void {
    this.counts.handovers++;
  }

  /** Says whether that was the last fault allowed. */
  fail(): boolean {
    return ++this.counts.faults >= MAX_FAULTS;
  }
}
