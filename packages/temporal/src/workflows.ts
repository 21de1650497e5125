// This file runs in Temporal's sandbox, and may import nothing else of the package.
import { proxyActivities } from "@temporalio/workflow";

export interface RunInput {
  id: string;
  /** The run's manifest, as a `Payload`. Stored histories fix the field's name. */
  order: unknown;
}

export interface Activities {
  coveyRunChild(input: RunInput): Promise<void>;
}

const { coveyRunChild } = proxyActivities<Activities>({
  startToCloseTimeout: "7 days",
  heartbeatTimeout: "15 seconds",
  retry: { initialInterval: "200 ms", maximumInterval: "5 seconds", maximumAttempts: 50 },
});

/** Temporal gives the child to a worker, and to another whenever that one dies or drains. */
export async function coveyChild(input: RunInput): Promise<void> {
  await coveyRunChild(input);
}

/** Ends as soon as any worker is there. */
export async function coveyPing(): Promise<void> {}

/**
 * Does nothing: its history is used as storage. Its start is delayed, so no worker runs it until it is due to expire.
 */
export async function coveyStorage(): Promise<void> {}
