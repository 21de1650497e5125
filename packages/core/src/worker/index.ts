import type { Assignment, AssignmentEnd } from "../plugins/remote/ports.js";
import type { Environment } from "../runtime/environment.js";
import type { WorkerLimits } from "./limits.js";

export type { WorkerLimits };

/** Runs a remote child on this worker, from its last step, until it ends or the worker lets go of it. */
export async function takeAssignment(
  environment: Environment,
  limits: WorkerLimits,
  assignment: Assignment,
): Promise<AssignmentEnd> {
  // Only a worker needs this code, so other runs do not read it at start-up.
  return (await import("./assignment.js")).runAssignment(environment, limits, assignment);
}
