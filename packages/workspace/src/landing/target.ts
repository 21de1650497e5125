import type { LandingStep, Merge } from "@covey/contracts";
import type { Receipt } from "./ledger.js";
import type { Difference } from "./trees.js";

export type Obstacle = Extract<Merge, { obstacle: string }>;

export interface Written {
  /** A commit of what the target now holds. */
  tip: string;
  commits: string[];
  warnings: string[];
}

/** What differs between landing in files and landing on a branch. */
export interface Target {
  /** Finishes or takes back a write that was cut short. */
  recover(): Promise<void>;
  /** Whether what landed here is still here, as far as that can be known. */
  holds(receipt: Receipt): Promise<boolean>;
  /** A commit of what it holds now. `touched` is what the children changed. */
  read(touched: readonly Difference[]): Promise<string>;
  /** Why these differences cannot be written, if that is so. `onto` is the tree that they start from. */
  obstacle(differences: readonly Difference[], onto: string): Promise<Obstacle | undefined>;
  /** Undefined if it has changed since `read`. There is one receipt for each step. */
  write(steps: readonly LandingStep[], receipts: Receipt[]): Promise<Written | undefined>;
}
