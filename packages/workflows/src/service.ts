import { defineService, type Outcome, type Paused, type Service } from "@covey/contracts";
import type { Counts } from "./notes.js";

export interface WorkflowOptions {
  /** A saved workflow's name, or the path of a script. */
  workflow: string;
  /** Any JSON value. In a resumed session, the run's own if absent. */
  args?: unknown;
  /** Starts a new run that reuses the children of earlier ones, where all that they read is the same. */
  changed?: boolean;
  /** The script's `budget.total`, in output tokens. */
  tokenBudget?: number;
}

export interface WorkflowResult extends Pick<Outcome, "status" | "cause" | "warnings" | "facts" | "receipt">, Paused {
  runId: string;
  /** What the script returned. Null if it did not. */
  result: unknown;
  /** Agents that a model worked for this time, and those whose earlier answer was used. */
  ran: number;
  reused: number;
  /** Calls that gave the script `null` or an error. */
  failed: number;
  /** What the reused agents cost when they ran. */
  savedUsd: number | null;
  savedTokens: number;
}

interface WorkflowService {
  /** Starts a run as the person's own act, or goes on with the session's earlier one. `key` is the one it was spawned with. */
  start(options: WorkflowOptions): Promise<{ key: string; title: string }>;
  counts(runId: string): Counts | undefined;
}

export const WORKFLOWS: Service<WorkflowService> = defineService("covey.workflows");
